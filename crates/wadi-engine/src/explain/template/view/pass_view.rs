//! A template's tree together with the values of one pass, and the edits that many fixes are made of.

use wadi_reads::{Problem, Read};
use wadi_stores::Entry;
use wadi_template::syntax::{Arm, Keyword, Term};
use wadi_template::{Span, Templates, Value};

use super::values::first_element;
use super::{Outline, Site, WrittenTemplate};
use crate::dialect::reads_by_name;
use crate::explain::problem::Repair;
use crate::explain::problem::words::code;
use crate::run::template::{Pass, TemplateRun};

#[derive(Clone, Copy)]
pub(crate) struct PassView<'a> {
    pub(crate) template: WrittenTemplate<'a>,
    pub(crate) outline: &'a Outline<'a>,
    /// All that a `template` action can call.
    pub(crate) templates: &'a Templates,
    pub(crate) pass: &'a Pass,
}

impl<'a> PassView<'a> {
    pub(crate) fn of(self, span: Span) -> &'a str {
        self.template.of(span)
    }

    /// With the values of the pass that knew the most.
    pub(crate) fn best_informed(self) -> Self {
        Self { pass: self.template.run().map_or(self.pass, TemplateRun::best_informed), ..self }
    }

    /// Why a read gets no data.
    pub(crate) fn problem(self, read: &Read) -> Option<&'a Problem> {
        self.template.run()?.reads.problem(read)
    }

    /// The store entries that answered a read.
    pub(crate) fn entries(self, read: &Read) -> Vec<Entry> {
        self.template.run().map(|run| run.reads.entries(read)).unwrap_or_default()
    }

    /// The function that a Nomad template calls `name`, under its name here and between backticks.
    pub(crate) fn function(self, name: &str) -> String {
        code(self.template.dialect.name_of(name))
    }

    /// The site's text, between backticks.
    pub(crate) fn named(self, site: Site<'_>) -> String {
        code(self.of(site.span()))
    }

    /// What the site gave the last time that it ran.
    pub(crate) fn value(self, site: Site<'_>) -> Option<Value> {
        self.pass.record.value(site.operand)
    }

    /// The name of the function that the site calls, as written.
    pub(crate) fn callee(self, site: Site<'_>) -> Option<&'a str> {
        if let Term::Function(callee) = &site.operand.term { Some(self.of(callee.span)) } else { None }
    }

    /// What the site's call asked a store for, the last time.
    pub(crate) fn read(self, site: Site<'_>) -> Option<&'a Read> {
        let Term::Function(callee) = &site.operand.term else { return None };
        reads_by_name(callee.function)
            .then(|| self.pass.reads.iter().rfind(|read| read.span.start == callee.span.start))?
    }

    /// The nearest read that the site's value comes from, with its call.
    pub(crate) fn source(self, site: Site<'a>) -> Option<(Site<'a>, &'a Read)> {
        self.outline.upstream(site).into_iter().find_map(|site| Some((site, self.read(site)?)))
    }

    /// The store entry that the site's value comes from.
    pub(crate) fn pointer(self, site: Site<'a>) -> Option<String> {
        self.entries(self.source(site)?.1).first().map(Entry::pointer)
    }

    /// The dot inside a `with`, or the first one inside a `range`.
    pub(crate) fn dot_in(self, keyword: Keyword, arm: &Arm) -> Option<Value> {
        let value = self.pass.record.value(&arm.head.pipeline.last().head)?;
        if keyword == Keyword::Range { first_element(&value) } else { Some(value) }
    }

    /// Passes the site's value through more stages, such as `print | parseInt`, written as in a Nomad template.
    pub(crate) fn piped(self, site: Site<'a>, stages: &str) -> Repair {
        self.then(site, "", stages)
    }

    /// Takes a field of the site's value, such as `.Value`, and passes that through more stages. Either may be empty.
    pub(crate) fn then(self, site: Site<'a>, field: &str, stages: &str) -> Repair {
        // More stages go inside parentheses that are there already.
        let is_bare_group =
            matches!(site.operand.term, Term::Group(_)) && site.operand.fields.is_empty() && field.is_empty();
        if let Some(inner) = self.outline.giver(site).filter(|_| is_bare_group) {
            return self.then(inner, field, stages);
        }
        let (span, text) = (site.span(), self.of(site.span()));
        let (mut before, mut after) = match field {
            "" => (String::new(), String::new()),
            _ if text == "." => (String::new(), field[1..].to_owned()),
            _ if site.is_one_operand() => (String::new(), field.to_owned()),
            _ => ("(".to_owned(), format!("){field}")),
        };
        if !stages.is_empty() {
            let stages = self.template.dialect.translate(stages);
            after = format!("{after} | {stages}");
            if site.argument.is_some() {
                (before, after) = (format!("({before}"), format!("{after})"));
            }
        }
        let whole = format!("{before}{text}{after}");
        let title = if whole.len() > 48 {
            format!("Add {}", code(after.trim_matches([' ', ')'])))
        } else {
            format!("Use {}", code(whole))
        };
        Repair::new(title).wrap(span, before, after)
    }

    /// A variable's name that the template does not use yet.
    pub(crate) fn fresh_variable(self, wanted: &str) -> String {
        let candidates =
            std::iter::once(format!("${wanted}")).chain((2..100).map(|number| format!("${wanted}{number}")));
        candidates.into_iter().find(|name| !self.template.text().contains(name)).unwrap_or_default()
    }
}
