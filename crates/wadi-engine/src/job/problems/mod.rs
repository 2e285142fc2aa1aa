//! What can be wrong with a jobspec and with the job around a template.

pub(crate) mod access;
pub(super) mod environment;
mod foreign;
pub(crate) mod hcl;
pub(super) mod paths;
pub(super) mod secrets;
mod server;
mod syntax;
pub(super) mod text;
pub(crate) mod variables;

use std::collections::BTreeMap;

use wadi_jobspec::{Problem, ProblemKind, Submission, Variable};

use super::places::Noted;

/// A name or a path is compared with this many others, in the search for the one that was meant.
const MAX_COMPARED: usize = 1_000;

/// A file that has the same name as the one at `path`, in whichever folder.
fn namesake<'f>(path: &str, files: &'f BTreeMap<String, String>) -> Option<&'f String> {
    files.keys().take(MAX_COMPARED).find(|other| other.rsplit('/').next() == path.rsplit('/').next())
}

/// Why Nomad rejects the jobspec.
pub(super) fn explain(problem: &Problem, submission: &Submission, declared: &[Variable]) -> Vec<Noted> {
    let cause = cause(problem, submission, declared);
    let aftermath = if let ProblemKind::Hcl(error) = &problem.kind { syntax::aftermath(error, &cause) } else { None };
    [cause].into_iter().chain(aftermath).collect()
}

fn cause(problem: &Problem, submission: &Submission, declared: &[Variable]) -> Noted {
    match &problem.kind {
        ProblemKind::Hcl(error) => hcl::explain_at(error, problem.span.as_ref(), submission.files),
        ProblemKind::MissingJob => hcl::missing_job(submission),
        ProblemKind::Server { rule, group, task, template } => {
            let mut noted = server::explain(problem, rule);
            let diagnostic = &mut noted.finding.diagnostic;
            (diagnostic.group, diagnostic.task, diagnostic.template) = (group.clone(), task.clone(), template.clone());
            noted
        }
        ProblemKind::Variable { name, flaw } => {
            variables::explain(name, flaw, problem.span.as_ref(), submission, declared)
        }
        ProblemKind::MissingVarFile(index) => variables::missing_file(*index, submission.var_files, submission.files),
        ProblemKind::LocalCycle { name } => variables::cycle(name, problem.span.as_ref()),
    }
}

#[cfg(test)]
pub(crate) fn of_hcl() -> Vec<crate::problem::catalogue::Documented> {
    [foreign::documented, text::documented, syntax::documented, hcl::documented, variables::documented]
        .into_iter()
        .flat_map(|documented| documented())
        .collect()
}

#[cfg(test)]
pub(crate) fn of_job() -> Vec<crate::problem::catalogue::Documented> {
    [paths::documented, server::documented, environment::documented, secrets::documented, access::documented]
        .into_iter()
        .flat_map(|documented| documented())
        .collect()
}
