//! Arguments that do not fit a function, in number or in type.

use wadi_template::syntax::{Operand, Term};
use wadi_template::{ExecError, Fault, Function, Span, Ty, Value};

use crate::explain::problem::words::{code, counted};
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::syntax::operators;
use crate::explain::template::view::conversions::conversions;
use crate::explain::template::view::values::plain_type;
use crate::explain::template::view::{PassView, Site};

problems! {
    /// A function is given a value of another type than it takes. A template never converts a value by itself.
    WRONG_TYPE = "wrong-argument-type", template(r#"{{ parseJSON `["a", "b"]` | join "," }}"#);

    /// A function is given too many or too few arguments. A piped value counts as the last one.
    WRONG_COUNT = "wrong-argument-count", template(r#"{{ " a " | trim }}"#);

    /// A call that is an argument of another needs parentheses, or its own arguments go to the outer function.
    MISSING_PARENTHESES = "missing-parentheses", template(r#"{{ if eq env "TIER" "prod" }}live{{ end }}"#);

    /// Arguments follow something that is not a function, often because a `|` is missing.
    NOT_A_FUNCTION = "not-a-function", template(r#"{{ $name := "a" }}{{ $name toUpper }}"#);

    /// A literal has no use where it stands: `nil` as a command, or an integer too large for `int`.
    UNUSABLE_LITERAL = "unusable-literal", template("{{ nil }}");
}

pub(crate) fn explain(view: PassView<'_>, error: &ExecError) -> Finding {
    let span = error.span;
    match &error.fault {
        Fault::WrongType { expected, actual, value } => {
            wrong_type(view, span, expected, value).types(expected.name, actual)
        }
        Fault::WrongLiteral { expected, .. } | Fault::NoValue { expected } | Fault::NilPointerArgument { expected } => {
            let value = view.outline.site_of(span).and_then(|site| view.value(site)).unwrap_or_default();
            wrong_type(view, span, expected, &value).types(expected.name, value.type_name())
        }
        Fault::ArgumentCount { name, function, given, .. } => wrong_count(view, span, name, function, *given),
        Fault::NotAFunction { .. } | Fault::FieldWithArguments { .. } => not_a_function(view, span),
        Fault::NilCommand => UNUSABLE_LITERAL.at(
            span,
            "`nil` cannot stand by itself",
            "It can only be a function's argument. For no output, write `\"\"`.",
        ),
        _ => UNUSABLE_LITERAL.at(
            span,
            format!("{} is too large for an integer", code(view.of(span))),
            "Put it in quotes if it is text.",
        ),
    }
}

fn wrong_type(view: PassView<'_>, span: Span, expected: Ty, value: &Value) -> Finding {
    let (have, want) = match (plain_type(value.ty()), plain_type(expected)) {
        (have, want) if have == want => {
            (format!("a {}", code(value.type_name())), format!("a {}", code(expected.name)))
        }
        (have, want) => (have.into(), want.into()),
    };
    let title = format!("{} is {have}, not {want}", code(view.of(span)));
    let site = view.outline.site_of(span);
    let head = site.and_then(|site| view.outline.consuming_command(site)).map(|(head, _)| head);
    let signature = head.and_then(|head| Some(head.command().callee()?.function.signature(view.callee(head)?)));
    let takes =
        signature.map(|signature| format!(" The function is `{signature}`, and a piped value is its last argument."));
    let finding = WRONG_TYPE.at(
        span,
        title,
        format!("A template never converts a value to another type by itself.{}", takes.unwrap_or_default()),
    );
    let Some(site) = site else { return finding };
    let swapped = head.and_then(|head| swap(view, head));
    finding.pointer(view.pointer(site)).repair(swapped).repairs(conversions(view, site, value, Some(expected), false))
}

/// Exchanges a call's two arguments, where each fits the other's place.
fn swap(view: PassView<'_>, head: Site<'_>) -> Option<Repair> {
    let ([first, second], [one, other]) = (&head.command().arguments[..], head.command().callee()?.function.params)
    else {
        return None;
    };
    let fits = |operand: &Operand, ty: Ty| {
        view.pass.record.value(operand).is_none_or(|value| value.ty().is_some_and(|own| own.is_assignable_to(ty)))
    };
    (one.ty != other.ty && fits(first, other.ty) && fits(second, one.ty)).then(|| {
        Repair::new("Swap the arguments")
            .replace(first.span, view.of(second.span))
            .replace(second.span, view.of(first.span))
    })
}

/// Puts each bare call among a command's arguments in parentheses, with as many of those after it as it takes.
fn parenthesize(arguments: &[Operand]) -> Option<(Span, Repair)> {
    let (mut repair, mut first, mut index) = (Repair::new("Add parentheses"), None, 0);
    while let Some(operand) = arguments.get(index) {
        if let Term::Function(callee) = &operand.term {
            let wanted = match callee.function {
                Function { variadic: Some(_), name: "eq", .. } => 2,
                Function { variadic: Some(_), .. } => arguments.len(),
                function => function.params.len(),
            };
            let last = (index + wanted).min(arguments.len() - 1);
            if last > index && operand.fields.is_empty() {
                let call = operand.span.to(arguments[last].span);
                (repair, first, index) = (repair.wrap(call, "(", ")"), first.or(Some(call)), last);
            }
        }
        index += 1;
    }
    Some((first?, repair))
}

fn wrong_count(view: PassView<'_>, span: Span, name: &str, function: &Function, given: usize) -> Finding {
    let site = view.outline.command_at(span);
    // In `not eq 1 2`, the `eq` is a call that lacks its parentheses.
    let has_left_operand = |site: &Site<'_>| {
        site.command().arguments.first().is_some_and(|first| !matches!(first.term, Term::Function(_)))
    };
    if let Some(infix) =
        site.filter(has_left_operand).and_then(|site| operators::infix(view.template, site.command().span))
    {
        return infix;
    }
    if let Some((call, repair)) = site.and_then(|site| parenthesize(&site.command().arguments)) {
        let help = "Without parentheses, each word is an argument of the outer function, and the inner function is called with no arguments.";
        return MISSING_PARENTHESES.at(call, format!("{} needs parentheses", code(view.of(call))), help).repair(repair);
    }
    let at_least = if function.variadic.is_some() { "at least " } else { "" };
    let title = format!("{} takes {at_least}{}, not {given}", code(name), counted(function.params.len(), "argument"));
    let help = format!(
        "The function is `{}`. A piped value counts as the last argument. {}",
        function.signature(name),
        view.template.dialect.help_of(function)
    );
    let instead = match (name, given) {
        ("trim", 1) => Some("trimSpace"),
        ("key", 2) => Some("keyOrDefault"),
        ("env", 2) => Some("envOrDefault"),
        ("add", 3..) => Some("sprig_add"),
        ("multiply", 3..) => Some("sprig_mul"),
        _ => None,
    };
    let repair = instead.map(|other| Repair::using(Span::new(span.start, span.start + name.len()), other));
    WRONG_COUNT.at(span, title, help).repair(repair)
}

fn not_a_function(view: PassView<'_>, span: Span) -> Finding {
    let command = view.outline.command_at(span).map(|site| site.command());
    if let Some(infix) = command.and_then(|command| operators::infix(view.template, command.span)) {
        return infix;
    }
    let head = command.map_or(span, |command| command.head.span);
    let next = command.and_then(|command| command.arguments.first());
    let repair = next.map(|next| match next.term {
        Term::Function(_) => Repair::new("Add `|`").insert(next.span.start, "| "),
        Term::Dot if !next.fields.is_empty() && !view.of(head).starts_with(['.', '"']) => {
            Repair::new("Remove the space").replace(Span::new(head.end, next.span.start), "")
        }
        _ => Repair::new("Join them with `print`").insert(head.start, "print "),
    });
    let help = "Only a function or a method takes arguments, written after it or piped to it. `|` passes a value to a function, \
                and `print` joins values.";
    NOT_A_FUNCTION.at(head, format!("{} is not a function", code(view.of(head))), help).repair(repair)
}
