//! Why Nomad refuses a jobspec.

use wadi_hcl::{Error, Span, Type};

use crate::Objection;

/// Everything that was found wrong at the stage where Nomad stopped.
#[derive(Clone, Debug)]
pub struct Rejection {
    /// All the problems in Nomad's words.
    pub message: String,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    /// This problem in Nomad's words.
    pub message: String,
    /// The text to change, even where Nomad names none.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub enum ProblemKind {
    Hcl(Error),
    MissingJob,
    /// The entry of `var_files` at an index names no file.
    MissingVarFile(usize),
    Variable {
        name: String,
        flaw: VariableFlaw,
    },
    /// A local needs its own value.
    LocalCycle {
        name: String,
    },
    /// The server refuses the job.
    Server {
        rule: Rule,
        group: Option<String>,
        task: Option<String>,
        template: Option<String>,
    },
}

#[derive(Clone, Debug)]
pub enum VariableFlaw {
    /// It has no value, and this type if one is declared.
    Unset(Option<Type>),
    Undeclared,
    /// `why` is cty's reason.
    WrongType {
        expected: Type,
        actual: Type,
        why: String,
    },
    /// The text of a `-var` for a variable of this type is not a constant expression.
    NotAnExpression(Type),
    /// A `validation` block refuses the value with its `error_message`.
    Refused {
        advice: String,
    },
}

/// A check of the server's. An [`Objection`] says more.
#[derive(Clone, Debug)]
pub enum Rule {
    TemplateWithoutText,
    /// The place of the block's body.
    TemplateWithoutDestination(Span),
    DestinationEscapes,
    /// The place of the first use.
    RepeatedDestination(Span),
    /// The allowed values of the argument at the problem's span.
    OneOf(&'static [&'static str]),
    SignalWithEnv,
    /// Any other setting of a `template` block.
    TemplateSetting,
    /// A group, task, port or secret has the name or number of the one at this place.
    Repeated(Span),
    /// The place of the task's body.
    SecretWithoutVault(Span),
    /// A task's own `secret` blocks count twice when its group has one too.
    SecretsAtTwoLevels,
    Other,
}

impl Problem {
    /// Whether Wadi gave up, so that it is not known what Nomad would do.
    pub fn is_limit(&self) -> bool {
        matches!(&self.kind, ProblemKind::Hcl(error) if error.is_limit())
    }

    /// A problem that Nomad words as `error`.
    pub(crate) fn about(kind: ProblemKind, error: &Error, span: Option<&Span>) -> Self {
        Self { kind, message: error.to_string(), span: span.cloned() }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), span: error.span.clone(), kind: ProblemKind::Hcl(error) }
    }
}

impl Rejection {
    /// Printing a problem's place takes time, and no one reads a longer list.
    pub(crate) const MOST_PROBLEMS: usize = 50;

    pub(crate) fn new(problems: Vec<Problem>) -> Self {
        Self {
            message: problems.iter().map(|problem| problem.message.as_str()).collect::<Vec<_>>().join("\n"),
            problems,
        }
    }

    /// A refusal by the server, which words all of its objections as `message`.
    pub(crate) fn of(message: String, objections: &[Objection]) -> Self {
        Self { message, problems: objections.iter().map(Objection::as_problem).collect() }
    }

    pub(crate) fn unless_empty(problems: Vec<impl Into<Problem>>) -> Result<(), Self> {
        if problems.is_empty() {
            return Ok(());
        }
        Err(Self::new(problems.into_iter().take(Self::MOST_PROBLEMS).map(Into::into).collect()))
    }
}

impl<P: Into<Problem>> From<P> for Rejection {
    fn from(problem: P) -> Self {
        Self::new(vec![problem.into()])
    }
}
