//! `file`, which the Nomad client runs on the host, outside the task's container.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::rc::Rc;

use wadi_stores::pointer::Token;
use wadi_template::{CallError, Str, functions};

use crate::answer::{Answer, Data};
use crate::reads::ask;
use crate::served_path::served_path;
use crate::{Dependency, FailureKind, Problem, Reads};

/// What `file` reads, by its path without the leading slash.
pub type Files = Rc<BTreeMap<String, Str>>;

/// The folder of a job's task on the host. `file` reads only inside it, and [`Files`] are then named by host paths.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sandbox {
    folder: String,
    /// Whether an artifact or another task may have put files there.
    has_deliveries: bool,
}

impl Sandbox {
    pub fn new(folder: &str, has_deliveries: bool) -> Self {
        Self { folder: folder.trim_matches('/').to_owned(), has_deliveries }
    }

    /// The part of a path that lies in the folder.
    fn inside<'p>(&self, name: &'p str) -> Option<&'p str> {
        let rest = name.strip_prefix(&self.folder)?;
        rest.strip_prefix('/').or(rest.is_empty().then_some(rest))
    }
}

/// The folders that every task has.
const TASK_FOLDERS: [&str; 4] = ["", "local", "secrets", "tmp"];
/// Folders that any host has. What else lies in them is not known, but it is outside the sandbox.
const HOST_FOLDERS: [&str; 15] =
    ["", "bin", "dev", "etc", "home", "lib", "mnt", "opt", "proc", "root", "run", "srv", "tmp", "usr", "var"];

functions! {
    pub(crate) static FUNCTIONS;

    /// The text of a file in the task's folder, by its path on the host. Only under `raw_exec` does a task know that path.
    #[example(r#"{{ file (print (env "NOMAD_TASK_DIR") "/motd") }}"# => "Welcome")]
    "file"(call, path: string) -> string {
        if path.is_empty() {
            return Ok("".into());
        }
        let (path, reads) = (path.lossy().into_owned(), call.state::<Reads>());
        if reads.servers.conduct.reads_any_file {
            return ask(call, Dependency::File { path: path.trim().to_owned() }, "".into());
        }
        check_reach(&reads.files, reads.sandbox.as_ref(), path.trim())?;
        ask(call, Dependency::File { path }, "".into())
    }
}

/// Without a sandbox, any of `files` can be read by its name.
fn check_reach(files: &Files, sandbox: Option<&Sandbox>, path: &str) -> Result<(), CallError> {
    let (name, is_absolute) = (served_path(path.trim_end_matches('/')), path.starts_with('/'));
    let exists = |name: &str| files.contains_key(name) || is_folder(files, name);
    let absent = |step: &str| {
        let root = if is_absolute { "/" } else { "" };
        Err(format!("failed to resolve target path: lstat {root}{step}: no such file or directory").into())
    };
    if let Some((sandbox, inside)) = sandbox.filter(|_| is_absolute).and_then(|it| Some((it, it.inside(&name)?))) {
        let mut steps = name.match_indices('/').map(|(end, _)| &name[..end]).chain([&*name]);
        let is_absent =
            |step: &&str| sandbox.inside(step).is_some_and(|own| !TASK_FOLDERS.contains(&own)) && !exists(step);
        return match steps.find(is_absent) {
            None => Ok(()),
            Some(_) if sandbox.has_deliveries => Err(CallError::MockMissing {
                what: format!("the file `{inside:.200}`, which an artifact or another task may bring"),
                pointer: format!("/files/{}", Token(inside)),
            }),
            Some(step) => absent(step),
        };
    }
    match name.split('/').next().unwrap_or_default() {
        _ if sandbox.is_none() && !path.starts_with("../") && exists(&name) => Ok(()),
        top if top.is_empty() || path.starts_with("../") || is_absolute && HOST_FOLDERS.contains(&top) => {
            Err(format!("'{path}' is outside of sandbox").into())
        }
        top => absent(top),
    }
}

fn is_folder(files: &Files, name: &str) -> bool {
    let inside = format!("{name}/");
    let mut later = files.range::<String, _>((Bound::Included(&inside), Bound::Unbounded));
    later.next().is_some_and(|(path, _)| path.starts_with(&inside))
}

#[inline(never)]
pub(crate) fn fetch(files: &Files, path: &str, is_sandboxed: bool) -> Answer {
    match files.get(&*served_path(path)) {
        Some(text) => Ok(Data::bare(text.into())),
        // The sandbox check trims the path and the read does not. Without a sandbox, nothing has been checked.
        None if path != path.trim() || !is_sandboxed && !is_folder(files, served_path(path).trim_end_matches('/')) => {
            Err(Problem::failed(FailureKind::BadRequest, format_args!("stat {path}: no such file or directory")))
        }
        None => Err(Problem::failed(FailureKind::Folder, format_args!("read {path}: is a directory"))),
    }
}
