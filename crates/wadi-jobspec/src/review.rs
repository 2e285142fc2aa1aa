//! Collecting objections, and Nomad's nested list of their messages.

use std::collections::BTreeMap;
use std::fmt::Arguments;

use wadi_hcl::{Error, Scope, Span};
use wadi_scenario::Target;

use crate::objection::Site;
use crate::{Objection, Rejection, Topic};

/// Declares rules about one topic, in the order in which Nomad checks them. Each has the form
///
/// ```text
/// broken => [the fields or blocks concerned], "Nomad's words", "help", methods of the objection…;
/// ```
///
/// Both texts are format strings.
macro_rules! rules {
    ($review:expr, $topic:ident: $(
        $broken:expr => [$main:expr $(, $other:expr)*], $message:literal, $help:literal $(, $method:ident($($argument:expr),*))*;
    )+) => {{
        #[allow(unused_imports, reason = "only some rules are placed at a block")]
        use $crate::objection::Placed as _;
        $(if $broken && $review.has_room() {
            let (topic, others) = ($crate::Topic::$topic, vec![$($other.site()),*]);
            $review.object(topic, $main.site(), others, format_args!($message), format_args!($help))
                $(.$method($($argument),*))*;
        })+
    }};
}

pub(crate) use rules;

#[derive(Default)]
pub(crate) struct Review {
    pub(crate) objections: Vec<Objection>,
    /// The errors of the innermost list, each with the number of objections that there were once it was complete.
    lines: Vec<(String, usize)>,
    pub(crate) scope: Scope<'static>,
    pub(crate) target: Target,
    /// Why Wadi gave up, if it did.
    pub(crate) limit: Option<Error>,
    pub(crate) group: Option<String>,
    pub(crate) task: Option<String>,
    pub(crate) template: Option<String>,
}

type Checks<'a> = &'a dyn Fn(&mut Review);

impl Review {
    pub(crate) fn on(scope: &Scope<'static>) -> Self {
        Self { scope: scope.clone(), ..Self::default() }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.objections.len() < Rejection::MOST_PROBLEMS
    }

    pub(crate) fn object(
        &mut self,
        topic: Topic,
        main: Site,
        others: Vec<Site>,
        message: Arguments,
        help: Arguments,
    ) -> &mut Objection {
        let mut objection = Objection::new(topic, main, others, message.to_string(), help.to_string());
        (objection.group, objection.task) = (self.group.clone(), self.task.clone());
        objection.template.clone_from(&self.template);
        let index = self.objections.len();
        self.lines.push((objection.message.clone(), index + 1));
        self.objections.push(objection);
        &mut self.objections[index]
    }

    /// Pays for work that the size of the jobspec does not bound, and says whether it may be done.
    pub(crate) fn afford(&mut self, steps: usize, span: &Span) -> bool {
        self.limit = self.limit.take().or_else(|| self.scope.spend(steps, span).err());
        self.limit.is_none()
    }

    /// All the errors so far, as Nomad lists them.
    pub(crate) fn message(&self) -> String {
        listing(self.lines.iter().map(|(line, _)| line.as_str()))
    }

    /// Makes one error of the list of those that `checks` find, and says whether there were any.
    pub(crate) fn list(&mut self, lead: Arguments, checks: Checks) -> bool {
        self.list_between(lead, "", checks)
    }

    pub(crate) fn list_between(&mut self, lead: Arguments, tail: &str, checks: Checks) -> bool {
        let outer = std::mem::take(&mut self.lines);
        checks(self);
        let inner = (!self.lines.is_empty()).then(|| format!("{lead}{}{tail}", self.message()));
        self.lines = outer;
        inner.map(|line| self.lines.push((line, self.objections.len()))).is_some()
    }

    /// Keeps only the first error that `checks` find, after `lead`, and says whether there was one.
    pub(crate) fn first(&mut self, lead: Arguments, checks: Checks) -> bool {
        let (lines, objections) = (self.lines.len(), self.objections.len());
        checks(self);
        self.lines.truncate(lines + 1);
        let Some((line, end)) = self.lines.get_mut(lines) else { return false };
        self.objections.truncate(*end);
        let is_plain = self.objections[objections].message == *line;
        line.insert_str(0, &lead.to_string());
        if is_plain {
            self.objections[objections].message.clone_from(line);
        }
        true
    }

    /// Like [`Self::list`], except that a lone error stands for itself.
    pub(crate) fn one_or_list(&mut self, checks: Checks) {
        let start = self.lines.len();
        checks(self);
        if self.lines.len() > start + 1 {
            let inner = listing(self.lines[start..].iter().map(|(line, _)| line.as_str()));
            self.lines.truncate(start);
            self.lines.push((inner, self.objections.len()));
        }
    }
}

/// Errors as go-multierror lists them.
pub(crate) fn listing<'a>(lines: impl ExactSizeIterator<Item = &'a str>) -> String {
    let count = lines.len();
    let points: String = lines.map(|line| format!("\t* {line}\n")).collect();
    format!("{count} error{} occurred:\n{points}\n", if count == 1 { "" } else { "s" })
}

/// Names that must not repeat, with the position and the place at which each came first.
#[derive(Default)]
pub(crate) struct Seen<'a> {
    firsts: BTreeMap<String, (usize, &'a Span)>,
    /// That of the last name, counted from 1.
    position: usize,
}

impl<'a> Seen<'a> {
    /// Adds the next name. If it is not new, gives its first position and place.
    pub(crate) fn add(&mut self, name: &str, span: &'a Span) -> Option<(usize, &'a Span)> {
        self.position += 1;
        Some(*self.firsts.entry(name.to_owned()).or_insert((self.position, span)))
            .filter(|(at, _)| *at != self.position)
    }
}
