//! Text that does not parse as a template, or that is written in another language than it is read in.

pub(crate) mod blocks;
pub(crate) mod foreign;
pub(crate) mod habits;
pub(crate) mod literals;
pub(crate) mod names;
pub(crate) mod operators;
pub(crate) mod wrong_language;

use wadi_template::syntax::Mistake;
use wadi_template::{ParseError, Span};

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, limits, problems};
use crate::explain::template::view::{MAX_EXAMINED, WrittenTemplate};
use crate::source::loose;

problems! {
    /// The template does not parse, for a reason that has no more particular code.
    SYNTAX_ERROR = "syntax-error", template("{{ 09 }}");
}

/// A parse error, with the action around it as far as that can be made out.
pub(super) struct Broken<'a> {
    pub(super) template: WrittenTemplate<'a>,
    pub(super) mistake: &'a Mistake,
    pub(super) span: Span,
    pub(super) tag: loose::Tag,
}

impl Broken<'_> {
    fn text(&self) -> &str {
        self.template.of(self.span)
    }

    /// What stands between the action's delimiters, less trim markers and spaces.
    fn inside(&self) -> &str {
        self.template.of(self.tag.inside)
    }

    /// The character that Go stumbled over, and where it stands.
    fn stumble(&self) -> Option<(char, usize)> {
        match *self.mistake {
            Mistake::BadCharacter(character) => Some((character, self.span.end)),
            Mistake::Unexpected(..) | Mistake::UnknownCharacter(_) | Mistake::IllegalNumber | Mistake::BadNumber => {
                Some((self.text().chars().next()?, self.span.start))
            }
            _ => None,
        }
    }
}

pub(crate) fn explain(template: WrittenTemplate<'_>, error: &ParseError) -> Finding {
    if let Mistake::Limit(limit) = error.mistake {
        return limits::exceeded(limit, error.span, template.dialect);
    }
    let tag = loose::tag_at(template.text(), template.delimiters(), error.opening.start);
    let broken = Broken { template, mistake: &error.mistake, span: error.span, tag };
    let explainers =
        [blocks::explain, literals::explain, foreign::explain, habits::explain, operators::explain, names::explain];
    explainers
        .iter()
        .filter(|_| template.text().len() <= MAX_EXAMINED)
        .find_map(|explain| explain(&broken))
        .unwrap_or_else(|| general(&broken))
}

fn general(broken: &Broken<'_>) -> Finding {
    let text = code(broken.text());
    let (title, help) = match broken.mistake {
        Mistake::IntegerOverflow => (
            format!("{text} is not a valid integer"),
            "A leading zero makes a number octal, and an integer has at most 64 bits. Put it in quotes if it is text.",
        ),
        Mistake::MissingValue(_) => {
            ("A value is missing here".into(), "Write the value or function call that belongs here.")
        }
        Mistake::NotExecutable(_) => (
            format!("{text} cannot take a piped value"),
            "What follows `|` has to be a function: the value on its left becomes that function's last argument.",
        ),
        Mistake::TooManyDeclarations(_) => (
            "Too many variables are declared at once".into(),
            "Only `range` sets two variables, as in `range $index, $element := …`. Elsewhere, set one in each action.",
        ),
        Mistake::FieldOfLiteral => (
            format!("{text} has no fields"),
            "A literal or a lone dot cannot be followed by `.name`. Pipe it to a function instead, as in `\"abc\" | len`.",
        ),
        Mistake::Redefined(name) => {
            (format!("The template {} is defined twice", code(name)), "Rename or remove one of the two definitions.")
        }
        _ => (
            format!("{text} cannot stand here"),
            "An action holds a value, or a function and its arguments separated by spaces. `|` passes a result on.",
        ),
    };
    SYNTAX_ERROR.at(broken.span, title, help)
}
