use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wadi_template::format::sprintf;
use wadi_template::strconv::{format_float, parse_float, parse_int, quote, unquote};
use wadi_template::syntax::tokens;
use wadi_template::{Budget, Delimiters, Options, States, Str, Templates, Value, types};

const FRAGMENTS: &[&str] = &[
    "{{",
    "}}",
    "{{- ",
    " -}}",
    " ",
    "\n",
    "é",
    "if ",
    "else ",
    "end",
    "range ",
    "with ",
    "break",
    "define ",
    "template ",
    "block ",
    "\"a\"",
    "`",
    "\"",
    "'",
    "(",
    ")",
    "|",
    ",",
    ":=",
    "=",
    "$",
    "$x",
    ".",
    ".a",
    "3",
    "-1.5",
    "1i",
    "nil",
    "/*",
    "*/",
    "len ",
    "index ",
    "slice ",
    "printf ",
    "eq ",
    "and ",
    "\"%[2]*.3q\"",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(FRAGMENTS), 0..24).prop_map(|parts| parts.concat())
}

fn run(text: &str) -> Result<Vec<u8>, String> {
    let mut templates = Templates::default();
    templates.parse("", text, Delimiters::default(), &|_| None).map_err(|error| error.to_string())?;
    let data = Value::map(&types::DICT, [("a", Value::strings(["x", "y"]))]);
    let execution = templates.execute("", data, Options::default(), &mut States::default(), &mut Budget::new(100_000));
    execution.error.map_or(Ok(execution.output), |error| Err(error.to_string()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_renders_or_gives_an_error_in_gos_form(inside in soup(), after in soup()) {
        if let Err(message) = run(&format!("{{{{{inside}}}}}{after}")) {
            prop_assert!(message.starts_with("template: :"), "{message}");
        }
    }

    #[test]
    fn tokens_are_in_order_and_on_characters(text in soup()) {
        let (tokens, _) = tokens(&text, Delimiters::default());
        prop_assert!(tokens.iter().all(|token| text.get(token.span.range()).is_some()));
        prop_assert!(tokens.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
    }

    #[test]
    fn text_without_a_delimiter_is_copied(text in "[^{]*") {
        prop_assert_eq!(run(&text), Ok(text.into_bytes()));
    }

    #[test]
    fn a_string_of_any_length_keeps_its_bytes(bytes in prop::collection::vec(any::<u8>(), 0..24)) {
        prop_assert_eq!(&*Str::from(bytes.as_slice()), &bytes);
        prop_assert_eq!(&*Str::from(bytes.clone()), &bytes);
    }

    #[test]
    fn quoted_bytes_come_back_from_a_template(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        prop_assert_eq!(unquote(&quote(&bytes)), Some(bytes.clone().into()));
        prop_assert_eq!(run(&format!("{{{{ {} }}}}", quote(&bytes))), Ok(bytes));
    }

    #[test]
    fn the_shortest_form_of_a_float_reads_back_exactly(bits: u64, verb in prop::sample::select(&['e', 'f', 'g', 'x'][..])) {
        let number = f64::from_bits(bits);
        prop_assume!(!number.is_nan());
        prop_assert_eq!(parse_float(format_float(number, verb, None).as_bytes()).map(f64::to_bits), Ok(bits));
    }

    #[test]
    fn an_integer_reads_back_from_each_base(number: i64, format in prop::sample::select(&["%d", "%#x", "%#b", "%O", "%#o"][..])) {
        prop_assert_eq!(parse_int(&sprintf(format.as_bytes(), &[Value::int64(number)]).unwrap(), 0), Ok(number));
    }

    #[test]
    fn a_width_is_a_least_length(width in 0usize..40, flags in "[-+ 0#]{0,3}", verb in "[dxqv]", number: i32) {
        let text = sprintf(format!("%{flags}{width}{verb}").as_bytes(), &[Value::int(number.into())]).unwrap();
        prop_assert!(String::from_utf8(text).unwrap().chars().count() >= width);
    }
}

#[test]
fn a_list_nested_a_million_deep_is_freed() {
    let deep = (0..1_000_000).fold(Value::Nil, |inner, _| Value::list(&types::LIST, [inner]));
    assert_eq!(sprintf(b"%v", &[deep]), Err(wadi_template::Limit::Nesting));
    assert_eq!(wadi_template::limits::check_memory(), Ok(()));
}
