//! Docker volumes that miss the file which a template writes.

use super::task::{PlacedTask, from_task_folder};
use crate::explain::problem::words::{code, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::source::span_of;

problems! {
    /// The first part of a docker volume is a path on the host, which counts from the task's folder unless it begins with `/`.
    /// Docker creates an empty folder where that path does not exist.
    MISSES_FILE = "volume-misses-template", job_group("", "volumes = [\"local/app.cnf:/etc/app.conf\"]", &block("local/app.conf", "", "a"));
}

const MAX_VOLUMES: usize = 100;

pub(super) fn check(placed: PlacedTask<'_>) -> Vec<Finding> {
    let written = || placed.run.blocks.iter().filter_map(|block| block.destination.in_task.as_deref());
    let holds_a_file = |path: &str| {
        written().any(|file| file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
    };
    let check = |volume: &wadi_hcl::Text| {
        let (source, _) = volume.split_once(':')?;
        let relative = source.trim_start_matches("./").trim_end_matches('/');
        let (meant, cause) = match from_task_folder(relative) {
            Some(path) => (
                Some(path).filter(|path| holds_a_file(path))?,
                "This path is the container's, and means something else on the host.",
            ),
            None if source.starts_with(['/', '$'])
                || relative.is_empty()
                || relative == "."
                || holds_a_file(relative) =>
            {
                return None;
            }
            None => {
                let namesake = written()
                    .find(|file| file.rsplit('/').next() == relative.rsplit('/').next() && relative.contains('.'));
                (namesake.or_else(|| nearest(relative, written()))?.to_owned(), "No template writes this path.")
            }
        };
        let help = format!(
            "{cause} Docker mounts an empty folder in the place of a path that does not exist. The task's templates write to {}.",
            code(&meant)
        );
        let span = volume.locate(0..source.len())?;
        let finding = MISSES_FILE.in_hcl(&span, format!("{} is not where the template writes", code(source)), help);
        Some(finding.sure(placed.task.section.child("artifact").is_none()).repair(Repair::using(span_of(&span), meant)))
    };
    let is_docker = matches!(placed.task.driver.as_str(), "docker" | "podman");
    placed.config("volumes").iter().filter(|_| is_docker).take(MAX_VOLUMES).filter_map(check).collect()
}
