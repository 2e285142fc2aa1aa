//! Takes out the problems that come only from a placeholder.

use wadi_reads::{Read, ReadState};
use wadi_scenario::{Diagnostic, Severity};
use wadi_stores::Entry;

use super::Assumed;
use super::variables::speaks_of;
use crate::explain::Explanation;
use crate::explain::problem::problems;
use crate::explain::problem::words::listed;
use crate::run::template::TemplateRun;
use crate::run::{Evaluation, TaskTemplate};

problems! {
    /// Absent data is assumed, and Wadi found no placeholder that suits this use, so what follows it was not checked. Give
    /// the entry or the variable a value of your own.
    pub(crate) UNFIT = "placeholder-unfit",
        json(r#"{"version": 1, "mode": "template", "assume_data": true, "files": {"main.tpl": "{{ with key \"app/tag\" }}{{ index . 40 }}{{ end }}"}}"#);
}

/// The problems that other data of the same type could end.
pub(crate) const OF_VALUES: &[&str] = &[
    "absent-field",
    "bad-index",
    "bykey-drops-keys",
    "data-in-another-store",
    "division-by-zero",
    "dot-in-name",
    "empty-list",
    "empty-safe-list",
    "empty-upstream",
    "env-bad-key",
    "env-bad-line",
    "env-quotes-lost",
    "env-value-breaks-quoting",
    "env-value-cut",
    "env-value-newline",
    "folder-read",
    "function-failed",
    "invalid-json-output",
    "invalid-toml-output",
    "invalid-yaml-output",
    "keys-deeper-down",
    "kv1-has-no-data",
    "kv2-fields-under-data",
    "limit-exceeded",
    "map-printed",
    "missing-key",
    "missing-secret",
    "misspelt-field",
    "misspelt-path",
    "no-value-printed",
    "service-tag",
    "unparsable-text",
    "vault-data-segment",
];

pub(crate) fn excuse(assumed: &Assumed<'_>, evaluation: &Evaluation, explanation: &mut Explanation) {
    if assumed.patch.is_empty() {
        return;
    }
    let mut touched = evaluation.task_templates();
    touched.retain(|template| assumed.reaches(template.run));
    for diagnostics in explanation.lists() {
        diagnostics.retain_mut(|diagnostic| {
            let is_error = diagnostic.severity == Severity::Error;
            if OF_VALUES.contains(&diagnostic.code.as_str())
                && touched.iter().any(|template| holds(*template, diagnostic))
            {
                unfit_in_template(diagnostic);
                return is_error;
            }
            if is_error && diagnostic.template.is_none() && assumed.is_of_unfit_variable(diagnostic) {
                unfit_in_job(diagnostic, &assumed.unfit_variables);
            } else if is_error && diagnostic.code.starts_with("hcl-") && !assumed.file_variables.is_empty() {
                unfit_in_job(diagnostic, &assumed.file_variables);
            }
            // These lead into a scenario that the person does not have.
            diagnostic.fixes.retain(|fix| fix.patch.iter().all(|operation| !assumed.has_added(operation.path())));
            diagnostic.pointer.take_if(|pointer| assumed.has_added(pointer));
            true
        });
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    }
}

fn holds(template: TaskTemplate<'_>, diagnostic: &Diagnostic) -> bool {
    diagnostic.place.as_ref().is_some_and(|place| template.source().offset_of(&place.file, place.start).is_some())
}

fn unfit_in_template(diagnostic: &mut Diagnostic) {
    let help = format!(
        "With the placeholder that Wadi made up, the template stops here: {}. Real data may well work. Add the entry to the \
         stores to have the rest checked.",
        diagnostic.title
    );
    replace(diagnostic, UNFIT.diagnostic("The rest of this template was not checked", help), Severity::Hint);
}

fn unfit_in_job(diagnostic: &mut Diagnostic, variables: &[String]) {
    let help = format!("The job is refused with every placeholder that Wadi tried: {}.", diagnostic.title);
    let title = format!("Wadi needs a value for {} to check this job", listed(variables));
    replace(diagnostic, UNFIT.diagnostic(title, help), Severity::Error);
}

fn replace(diagnostic: &mut Diagnostic, new: Diagnostic, severity: Severity) {
    let old = std::mem::replace(diagnostic, new);
    (diagnostic.severity, diagnostic.place, diagnostic.template) = (severity, old.place, old.template);
    (diagnostic.group, diagnostic.task) = (old.group, old.task);
}

impl Assumed<'_> {
    /// Whether a placeholder lies at, in or around a pointer.
    fn has_added(&self, pointer: &str) -> bool {
        let within = |outer: &str, inner: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let stores = &self.original.stores;
        let lists = [
            ("/stores/consul/services/", stores.consul.services.len()),
            ("/stores/nomad/services/", stores.nomad.services.len()),
            ("/stores/nomad/variables/", stores.nomad.variables.len()),
        ];
        let position_in = |list: &str| pointer.strip_prefix(list)?.split('/').next()?.parse::<usize>().ok();
        lists.iter().any(|(list, own)| position_in(list).is_some_and(|position| position >= *own))
            || self.patch.iter().any(|added| within(added.path(), pointer) || within(pointer, added.path()))
    }

    /// Whether the template had been given a placeholder, or had asked for more, when it ended.
    fn reaches(&self, run: &TemplateRun) -> bool {
        let is_made_up = |read: &Read| match read.state {
            ReadState::Received => run.reads.entries(read).iter().map(Entry::pointer).any(|it| self.has_added(&it)),
            _ => false,
        };
        let text = &run.block.source.text;
        let is_named = |path: &str| match path.rsplit_once('/') {
            Some(("/files", name)) => text.contains(name.rsplit("~1").next().unwrap_or_default()),
            Some(("/plugins", _)) => text.contains("plugin"),
            Some(("/vars", name)) => self.scenario.vars.get(name).is_some_and(|value| text.contains(value.as_str())),
            Some((_, name)) => !path.starts_with("/stores/") && text.contains(name),
            None => false,
        };
        run.last.reads.iter().any(is_made_up) || self.patch.iter().any(|added| is_named(added.path()))
    }

    fn is_of_unfit_variable(&self, error: &Diagnostic) -> bool {
        self.unfit_variables.iter().any(|name| speaks_of(&self.scenario, error, name))
    }
}
