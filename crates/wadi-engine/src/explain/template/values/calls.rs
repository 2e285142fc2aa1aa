//! Functions that fail.

use bstr::ByteSlice;
use wadi_scenario::PatchOperation;
use wadi_template::strconv::quote;
use wadi_template::{CallError, ExecError, Fault, Function, Span, Value, types};

use super::wrapped::ARITHMETIC;
use super::{fields, key_lists};
use crate::dialect::{client, reads_store};
use crate::explain::problem::words::{code, counted, listed};
use crate::explain::problem::{Finding, Repair, limits, problems};
use crate::explain::template::absent_data::{empty_results, environment, files, stored_names};
use crate::explain::template::view::conversions::conversions;
use crate::explain::template::view::placeholder;
use crate::explain::template::view::values::{field_names, plain_type, shown};
use crate::explain::template::view::{PassView, Site};
use crate::source::loose::grouped;

problems! {
    /// `eq`, `lt` and the others compare only values of the same type. They cannot compare text with a number, or an integer with a float.
    INCOMPARABLE = "incomparable-types", template(r#"{{ if eq (key "app/port") 8080 }}default{{ end }}"#);

    /// Keys and environment variables are always text. Arithmetic needs `parseInt` or `parseFloat` first.
    TEXT_AS_NUMBER = "text-as-number", template(r#"{{ key "app/port" | add 1 }}"#);

    /// Text is not in the form that `parseInt`, `parseJSON`, `base64Decode` or the like reads.
    UNPARSABLE = "unparsable-text", template(r#"{{ key "app/workers" | parseInt }}"#);

    /// `index` or `slice` is given a position that the list lacks, or something that is no list or map.
    BAD_INDEX = "bad-index", template(r#"{{ index (split ":" "host") 1 }}"#);

    /// `divide` and `modulo` take the divisor first, and it is zero.
    DIVISION_BY_ZERO = "division-by-zero", template("{{ divide 0 10 }}");

    /// The client's `function_denylist` holds this function. By default that is `executeTemplate`, `plugin` and `writeToFile`.
    DENIED = "denied-function", template(r#"{{ "a" | writeToFile "local/note" "" "" "0644" }}"#);

    /// A function fails, for a reason that has no more particular code.
    FAILED = "function-failed", template(r#"{{ regexMatch "*.example" "a" }}"#);
}

const PARSERS: [&str; 9] = [
    "parseInt",
    "parseUint",
    "parseFloat",
    "parseBool",
    "parseJSON",
    "parseYAML",
    "base64Decode",
    "base64URLDecode",
    "mustFromJson",
];

pub(crate) fn explain(view: PassView<'_>, error: &ExecError) -> Finding {
    let span = error.span;
    match &error.fault {
        Fault::Call { name, function, arguments, error: CallError::Failed(reason) } => {
            let failure = |head| Failure { view, head, inputs: view.outline.inputs(head), name, function, arguments };
            view.outline.command_at(span).and_then(|head| failure(head).explain(reason)).unwrap_or_else(|| {
                let (says, signature) = (quoted_reason(reason), function.signature(name));
                FAILED.at(
                    span,
                    format!("{} fails", code(name)),
                    format!("{says}. The function is `{signature}`. {}", view.template.dialect.help_of(function)),
                )
            })
        }
        Fault::Call { error: CallError::MockMissing { what, pointer }, .. } => {
            let value = match view.outline.command_at(span) {
                _ if pointer == "/sockaddr" => "192.0.2.10/24".to_owned(),
                Some(head) => placeholder::text(view, head, "text"),
                None => String::new(),
            };
            let blank = PatchOperation::Add { path: pointer.clone(), value: value.into() };
            // Where the pointer names a whole map, there is no entry to make up.
            limits::mock_missing(
                span,
                what,
                pointer.clone(),
                Vec::from_iter(Some(blank).filter(|_| pointer != "/files")),
            )
        }
        _ => FAILED.at(span, "This function fails", format!("{}.", quoted_reason(&error.reason()))),
    }
}

fn quoted_reason(reason: &str) -> String {
    let line = reason.lines().next().unwrap_or_default();
    format!("It says: {}", &line[..line.floor_char_boundary(200)])
}

struct Failure<'a, 'e> {
    view: PassView<'a>,
    head: Site<'a>,
    inputs: Vec<Site<'a>>,
    name: &'e str,
    function: &'static Function,
    arguments: &'e [Value],
}

impl<'a> Failure<'a, '_> {
    fn argument(&self, index: usize) -> Option<(Site<'a>, &Value)> {
        Some((*self.inputs.get(index)?, self.arguments.get(index)?))
    }

    fn span(&self) -> Span {
        self.head.command().span
    }

    fn explain(&self, reason: &str) -> Option<Finding> {
        match self.name {
            _ if std::ptr::eq(self.function, client::denied()) => Some(self.denied()),
            "eq" | "ne" | "lt" | "le" | "gt" | "ge" => self.comparison(),
            "index" | "slice" => self.index(),
            "file" => self
                .argument(0)
                .map(|(site, path)| files::unreachable(self.view, self.head, site, &path.bytes().to_str_lossy())),
            _ if reads_store(self.function) => {
                self.inputs.iter().find_map(|name| stored_names::explain(self.view, *name))
            }
            "mustEnv" => environment::unset_variable(self.view, self.head),
            name if ARITHMETIC.contains(&name) || name == "loop" => self.arithmetic(),
            _ if PARSERS.contains(&self.function.name) => self.unparsable(reason),
            _ => None,
        }
    }

    fn denied(&self) -> Finding {
        let instead = match self.name {
            "writeToFile" => " Give each file a `template` block of its own instead.",
            "executeTemplate" => " The `template` action does the same, and is always allowed.",
            _ => "",
        };
        let help = format!(
            "It is on the client's `template.function_denylist`, which only the cluster's operator can change.{instead}"
        );
        let allowed = self.view.template.dialect.denylist.without(self.name);
        let allow = PatchOperation::Add { path: "/options/function_denylist".into(), value: allowed.into() };
        let name = Span::new(self.span().start, self.span().start + self.name.len());
        let action = (self.name == "executeTemplate")
            .then(|| Repair::new("Use the `template` action").replace(name, "template"));
        let finding = DENIED
            .at(name, format!("The client denies {}", code(self.name)), help)
            .pointer("/options/function_denylist".to_owned());
        finding.repair(action).repair(Repair::new("Allow it on this client").patch([allow]))
    }

    fn comparison(&self) -> Option<Finding> {
        let (left, first) = self.argument(0)?;
        let (right, second) = (1..self.arguments.len())
            .filter_map(|index| self.argument(index))
            .find(|(_, other)| other.ty() != first.ty())
            .or(self.argument(1))?;
        let title =
            format!("{} cannot compare {} with {}", code(self.name), plain_type(first.ty()), plain_type(second.ty()));
        let help = format!("Both sides need the same basic type. {}", self.view.template.dialect.words.number_types);
        let convert = |site, value, other: &Value| conversions(self.view, site, value, other.ty(), true);
        // Text is turned into the other type, and a literal is changed before a computed value is.
        let left_first = first.as_str().is_some() && !left.operand.is_literal()
            || left.operand.is_literal() && second.as_str().is_none();
        let (one, other) = (convert(left, first, second), convert(right, second, first));
        let repairs = if left_first { one.into_iter().chain(other) } else { other.into_iter().chain(one) };
        Some(
            INCOMPARABLE
                .at(self.head.span(), title, help)
                .types(first.type_name(), second.type_name())
                .repairs(repairs),
        )
    }

    fn arithmetic(&self) -> Option<Finding> {
        let is_usable = |value: &Value| {
            matches!(value, Value::Int(..) | Value::Uint(..))
                || value.as_float().is_some() && !["modulo", "loop"].contains(&self.name)
        };
        if let Some((site, value)) =
            (0..self.arguments.len()).filter_map(|index| self.argument(index)).find(|(_, value)| !is_usable(value))
        {
            let wanted = value.as_float().map(|_| &types::INT64);
            let title = format!(
                "{} is {}, not {}",
                self.view.named(site),
                plain_type(value.ty()),
                if wanted.is_some() { "an integer" } else { "a number" }
            );
            let [int, float, json, whole] =
                ["parseInt", "parseFloat", "parseJSON", "sprig_int64"].map(|name| self.view.function(name));
            let help = format!(
                "{} are always text. {int} or {float} turns text into a number. Numbers from {json} are floats, and {whole} \
                 turns a float into an integer.",
                self.view.template.dialect.words.text_sources
            );
            let finding = TEXT_AS_NUMBER.at(site.span(), title, help).types("a number", value.type_name());
            return Some(finding.repairs(conversions(self.view, site, value, wanted, true)));
        }
        let (site, _) =
            self.argument(0).filter(|(_, divisor)| !divisor.is_true() && ["divide", "modulo"].contains(&self.name))?;
        let help =
            format!("The divisor is the first argument. `{0} 2 10` and `10 | {0} 2` both divide 10 by 2.", self.name);
        Some(DIVISION_BY_ZERO.at(site.span(), format!("{} divides by zero", code(self.name)), help))
    }

    fn unparsable(&self, reason: &str) -> Option<Finding> {
        let (site, value) = self.argument(0)?;
        let (cause, repairs) = self.cause_of_unparsable(site, value.bytes());
        let title = format!("{} cannot read {}", code(self.name), shown(value));
        let finding = UNPARSABLE.at(self.span(), title, format!("{}. {cause}", quoted_reason(reason)).trim_end());
        Some(finding.pointer(self.view.pointer(site)).repairs(repairs))
    }

    fn cause_of_unparsable(&self, site: Site<'a>, text: &[u8]) -> (&'static str, Vec<Repair>) {
        let renamed = |other: &str| Repair::using(self.head.operand.span, other);
        match self.name {
            _ if text.trim_ascii() != text => {
                ("The text has white space at its start or end.", vec![self.view.piped(site, "trimSpace")])
            }
            "base64Decode" | "base64URLDecode" => {
                let other = renamed(if self.name == "base64Decode" { "base64URLDecode" } else { "base64Decode" });
                let stage = Span::new(site.span().end, self.span().end);
                let removal = Repair::new(format!("Remove {}", code(self.name))).replace(stage, "");
                let repairs = if site.argument.is_none() { vec![other, removal] } else { vec![other] };
                ("Consul's API wraps values in base64, but a template gets them unwrapped.", repairs)
            }
            "parseInt" | "parseUint" => (
                "This function takes only decimal digits, with no decimal point and no unit.",
                vec![renamed("parseFloat")],
            ),
            "parseBool" => (
                "It takes only `true`, `false`, `1`, `0`, `t` and `f`.",
                Vec::from_iter(matches!(text, b"yes" | b"on").then(|| renamed(&format!("eq {}", quote(text))))),
            ),
            "parseJSON" if text.contains(&b':') => {
                ("JSON needs double quotes around names and text.", vec![renamed("parseYAML")])
            }
            _ => ("", Vec::new()),
        }
    }

    fn index(&self) -> Option<Finding> {
        let ((site, collection), (key_site, key)) = (self.argument(0)?, self.argument(1)?);
        if let Some(finding) = fields::unparsed_json(self.view, site, collection).filter(|_| key.as_str().is_some()) {
            return Some(finding);
        }
        if let Some(finding) = key_lists::used_as_map(self.view, site, collection).filter(|_| key.as_str().is_some()) {
            return Some(finding);
        }
        let (named, length) =
            (self.view.named(site), collection.as_list().map_or(collection.bytes().len(), |list| list.len()));
        let problem = |title: String, help: &str| BAD_INDEX.at(self.span(), title, help);
        Some(match (collection.indirect(), key) {
            (Value::List(_) | Value::String(..), Value::Int(..) | Value::Uint(..)) if length == 0 => {
                // A read that found something is not the cause of an empty list inside what it found.
                let source =
                    self.view.source(site).filter(|(_, read)| empty_results::found_nothing(self.view.template, read));
                let cause = source.and_then(|(_, read)| empty_results::read(self.view, read));
                cause.unwrap_or_else(|| {
                    let help = "It has no element to take. Test it with `with` or `if` first.";
                    let tags = placeholder::tags(self.view, site)
                        .map(|add| Repair::new("Give the instance a tag").patch([add]));
                    problem(format!("{named} is empty"), help).pointer(self.view.pointer(site)).repair(tags)
                })
            }
            (Value::List(_) | Value::String(..), Value::Int(..) | Value::Uint(..)) => {
                let unit = if collection.as_list().is_some() { "element" } else { "byte" };
                problem(
                    format!("{named} has only {}", counted(length, unit)),
                    "Positions count from 0. Test the length with `len` first.",
                )
            }
            (Value::List(_) | Value::String(..), _) => problem(
                format!("A position is an integer, not {}", plain_type(key.ty())),
                "The elements of a list are numbered from 0. Only a map can be indexed by a name.",
            )
            .repairs(conversions(self.view, key_site, key, Some(&types::INT64), true)),
            (Value::Map(_), _) if key.as_str().is_none() => {
                let help = format!("Its keys are {}.", listed(field_names(collection)));
                let repairs = conversions(self.view, key_site, key, Some(&types::STRING), true);
                problem(format!("{named} is a map, whose keys are text"), &help).repairs(repairs)
            }
            (Value::Map(_), _) => problem(
                "One of the keys leads to nothing that can be indexed".into(),
                &format!("Test each level with `with`, or use {}.", self.view.function("sprig_dig")),
            ),
            (other, _) => {
                let help = "The list or map comes first, so it cannot be piped in: write `index (list) 0`.";
                let (list, position) = (grouped(self.view.of(key_site.span())), self.view.of(site.span()));
                let swapped = Repair::using(self.head.span(), format!("{} {list} {position}", self.name));
                let piped = key_site.argument.is_none().then_some(swapped);
                problem(format!("{named} is {}, not a list or map", plain_type(other.ty())), help).repair(piped)
            }
        })
    }
}
