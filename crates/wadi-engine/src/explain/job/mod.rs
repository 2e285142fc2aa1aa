//! What can be wrong with a jobspec and with the job around a template.

mod driver;
mod environment;
mod foreign;
pub(crate) mod hcl;
mod hcl1;
mod objection;
mod paths;
pub(crate) mod pitfalls;
mod rejection;
mod secrets;
mod server;
mod syntax;
mod tasks;
mod text;
pub(crate) mod variables;

use std::collections::BTreeMap;

use wadi_jobspec::Submission;
use wadi_scenario::{Diagnostic, JOB_FILE};

use crate::dialect::Variables;
use crate::explain::problem::Explainer;
use crate::run::job::JobRun;

/// A name or a path is compared with this many others, in the search for the one that was meant.
const MAX_COMPARED: usize = 1_000;

/// A file that has the same name as the one at `path`, in whichever folder.
fn namesake<'f>(path: &str, files: &'f BTreeMap<String, String>) -> Option<&'f String> {
    files.keys().take(MAX_COMPARED).find(|other| other.rsplit('/').next() == path.rsplit('/').next())
}

/// `vars` and `var_files` are what `nomad job run` was given.
pub(crate) fn explain(
    explainer: Explainer<'_>,
    run: &JobRun,
    vars: &Variables,
    var_files: &[String],
) -> Vec<Diagnostic> {
    let (Explainer { scenario, locator, .. }, parsed) = (explainer, &run.parsed);
    let mut diagnostics = match &parsed.job {
        Ok(_) => tasks::explain(explainer, run),
        Err(rejected) => {
            let text = &locator.whole(JOB_FILE).text;
            let submission = Submission { name: JOB_FILE, text, files: &scenario.files, vars, var_files };
            rejection::explain(rejected, &submission, &parsed.variables, locator)
        }
    };
    diagnostics.extend(objection::explain_all(&run.objections, locator));
    diagnostics.extend(parsed.overlooked.iter().map(|error| hcl::overlooked(error, &scenario.files).locate(locator)));
    diagnostics
}

#[cfg(test)]
pub(crate) fn of_hcl() -> Vec<crate::explain::problem::Documented> {
    [foreign::documented, text::documented, syntax::documented, hcl::documented, variables::documented]
        .into_iter()
        .flat_map(|documented| documented())
        .collect()
}

#[cfg(test)]
pub(crate) fn of_job() -> Vec<crate::explain::problem::Documented> {
    [paths::documented, environment::documented, secrets::documented]
        .into_iter()
        .flat_map(|documented| documented())
        .collect()
}

#[cfg(test)]
pub(crate) use {driver::documented as of_driver, server::documented as of_server};
