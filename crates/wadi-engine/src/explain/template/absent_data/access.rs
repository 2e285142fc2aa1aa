//! Nomad's rule about whose variables a task may read.

use wadi_reads::{Access, Dependency, VariableQuery};
use wadi_scenario::Change;
use wadi_template::Span;

use crate::explain::problem::words::{code, listed};
use crate::explain::problem::{Finding, problems};
use crate::run::template::TemplateRun;

problems! {
    /// With ACLs on, a task reads only the variables at `nomad/jobs`, `nomad/jobs/JOB`, `nomad/jobs/JOB/GROUP` and
    /// `nomad/jobs/JOB/GROUP/TASK`, unless a policy is attached to its job. When the setting for Nomad ACLs (`acl` in a
    /// scenario file) is on, such a read fails. When it is off, this hint is not shown.
    FOREIGN_VARIABLE = "variable-of-another-job", job_template(r#"{{ if nomadVarExists "nomad/jobs/shared" }}yes{{ end }}"#);
}

const MAX_HINTS: usize = 5;

fn rule(own: &[String]) -> String {
    format!(
        "With ACLs on, a task reads only {} in its own namespace, whatever the submitter's token allows. To let it read \
         more, attach a policy to the job with `nomad acl policy apply -job`.",
        listed(own)
    )
}

/// The error for a read that the ACLs refuse.
pub(super) fn denied(call: Span, own: &[String]) -> Finding {
    FOREIGN_VARIABLE.at(call, "The task may not read this variable", rule(own)).pointer("/acl".to_owned())
}

/// The error for a read that waits because the ACLs refuse it, as it does on older releases.
pub(super) fn hidden(call: Span, query: &VariableQuery, access: &Access) -> Option<Finding> {
    let own = access
        .variable_paths
        .as_ref()
        .filter(|own| query.namespace != access.namespace || !own.contains(&query.path))?;
    let mut finding = denied(call, own);
    finding.diagnostic.help += &format!(" {}", Change::DeniedVariableFails);
    Some(finding)
}

/// A hint for each read outside `own`, the paths that the task is granted.
pub(crate) fn foreign_variables(run: &TemplateRun, own: &[String]) -> Vec<Finding> {
    let mut hints: Vec<Finding> = Vec::new();
    for read in &run.last.reads {
        let Dependency::Variable { query, .. } = &*read.dependency else { continue };
        let is_own = query.namespace == run.task.access.namespace && own.contains(&query.path);
        if !is_own && hints.len() < MAX_HINTS && hints.iter().all(|earlier| earlier.span != read.span) {
            let help = rule(own) + " Say in the settings whether your cluster has Nomad ACLs on.";
            let title = format!("{} is not this job's own variable", code(&query.path));
            hints.push(FOREIGN_VARIABLE.at(read.span, title, help).sure(false));
        }
    }
    hints
}
