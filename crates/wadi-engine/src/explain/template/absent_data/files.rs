//! `file`, which reads the host's files and not the task's.

use wadi_reads::Dependency;
use wadi_template::strconv::quote;

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, MAX_PER_CHECK, Repair, problems};
use crate::explain::template::view::{PassView, Site};

problems! {
    /// The Nomad client runs `file` on the host, so the task's own `/local`, `/secrets` and `/alloc` do not exist for it. It
    /// reads only inside the task's folder, whose path on the host is known only under `raw_exec`.
    FILE_ON_HOST = "file-read-on-host", job_template(r#"{{ file "/local/motd" }}"#);
}

const ON_HOST: &str =
    "The Nomad client runs `file` on the host, not inside the task, and reads only within the task's own folder.";
const UNDER_RAW_EXEC: &str = "Under `raw_exec`, `NOMAD_TASK_DIR` and `NOMAD_SECRETS_DIR` are paths on the host, so a path built from them works.";
const INSTEAD: &str = "To send a file along with the job, use HCL's `file()` in `data`. To share a value between templates, \
                       read it from its store in each of them.";

/// A call of `file` that failed on this path.
pub(crate) fn unreachable<'a>(view: PassView<'a>, head: Site<'a>, argument: Site<'a>, path: &str) -> Finding {
    let driver = view.template.job_task().map_or("docker", |task| &task.driver);
    let own_folder = view.template.env().get("NOMAD_TASK_DIR").filter(|folder| folder.len() > "/local".len());
    let cause = match own_folder.map(|local| local.trim_end_matches("local")) {
        Some(folder) if path.starts_with(folder) => {
            "Nothing has put this file there when the template runs.".to_owned()
        }
        Some(_) => UNDER_RAW_EXEC.to_owned(),
        None => {
            format!("Under {}, `/local`, `/secrets` and `/alloc` exist only inside the task. {INSTEAD}", code(driver))
        }
    };
    let from_variable =
        [("local", "NOMAD_TASK_DIR"), ("secrets", "NOMAD_SECRETS_DIR")].into_iter().find_map(|(folder, name)| {
            let rest = path.trim_start_matches(['.', '/']).strip_prefix(folder).filter(|rest| rest.starts_with('/'))?;
            Some(Repair::using(argument.span(), format!("(print (env {}) {})", quote(name), quote(rest))))
        });
    let title = format!("`file` cannot read {} on the host", code(path));
    FILE_ON_HOST
        .at(head.command().span, title, format!("{ON_HOST} {cause}"))
        .repair(from_variable.filter(|_| own_folder.is_some()))
}

/// In template mode the other files are readable, as they would not be in most tasks.
pub(crate) fn stand_ins(view: PassView<'_>) -> impl Iterator<Item = Finding> {
    let reads =
        view.pass.reads.iter().filter(move |_| view.template.job_task().is_none() && view.template.dialect.has_tasks());
    reads.filter(|read| matches!(*read.dependency, Dependency::File { .. })).take(MAX_PER_CHECK).map(|read| {
        let help = format!("Wadi reads it from the other files here. {ON_HOST} Under `docker` and `exec` this call fails. {UNDER_RAW_EXEC}");
        FILE_ON_HOST.at(read.span, "A real task may not be able to read this file", help).sure(false)
    })
}
