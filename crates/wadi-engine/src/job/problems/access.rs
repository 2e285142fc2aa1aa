//! Nomad's rule about whose variables a task may read.

use std::rc::Rc;

use wadi_jobspec::Job;
use wadi_reads::Dependency;
use wadi_scenario::{Diagnostic, Severity};
use wadi_template::Span;

use crate::problem::words::{code, listed};
use crate::problem::{Finding, problems};
use crate::source::{Location, Locator};

problems! {
    /// With ACLs on, a task reads only the variables at `nomad/jobs`, `nomad/jobs/JOB`, `nomad/jobs/JOB/GROUP` and
    /// `nomad/jobs/JOB/GROUP/TASK`, unless a policy is attached to its job. The scenario's `acl` enforces that when `true`,
    /// and silences this hint when `false`.
    FOREIGN_VARIABLE = "variable-of-another-job", job_template(r#"{{ if nomadVarExists "nomad/jobs/shared" }}yes{{ end }}"#);
}

const MAX_HINTS: usize = 5;

fn rule(own: &[String]) -> String {
    format!(
        "With ACLs on, a task reads only {} in its own namespace, whatever the submitter's token allows. For more, attach a \
         policy to the job with `nomad acl policy apply -job`.",
        listed(own)
    )
}

/// The error for a read that `acl` refuses.
pub(crate) fn denied(call: Span, own: &[String]) -> Finding {
    FOREIGN_VARIABLE.at(call, "The task may not read this variable", rule(own)).pointer("/acl".to_owned())
}

/// A hint for each read outside `own`, the paths that the task is granted.
pub(in crate::job) fn foreign_variables(
    reads: &[(Rc<Dependency>, Option<Location>)],
    job: &Job,
    own: &[String],
    locator: &Locator<'_>,
) -> Vec<Diagnostic> {
    let mut hints: Vec<Diagnostic> = Vec::new();
    for (dependency, location) in reads {
        let Dependency::Variable { query, .. } = &**dependency else { continue };
        if hints.len() == MAX_HINTS || query.namespace == job.namespace && own.contains(&query.path) {
            continue;
        }
        let help = rule(own) + " Set the scenario's `acl` to say how your cluster is set up.";
        let mut hint =
            FOREIGN_VARIABLE.diagnostic(format!("{} is not this job's own variable", code(&query.path)), help);
        (hint.severity, hint.place) = (Severity::Hint, location.as_ref().and_then(|location| locator.place(location)));
        if hints.iter().all(|earlier| earlier.place != hint.place) {
            hints.push(hint);
        }
    }
    hints
}
