//! `file`, which reads the scenario's files as if they lay in the task's folder.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::rc::Rc;

use wadi_template::{Str, functions};

use crate::answer::{Answer, Data};
use crate::reads::ask;
use crate::served_path::served_path;
use crate::{Dependency, FailureKind, Problem, Reads};

/// What `file` reads, by the path that the task sees, without its leading slash.
pub type Files = Rc<BTreeMap<String, Str>>;

/// The folders that every task has.
const TASK_FOLDERS: [&str; 3] = ["local", "secrets", "tmp"];
/// Folders that exist on any host, or beside the task's own, and so lie outside the sandbox.
const OUTER_FOLDERS: [&str; 11] = ["", "alloc", "bin", "dev", "etc", "home", "opt", "proc", "run", "usr", "var"];

functions! {
    pub(crate) static FUNCTIONS;

    /// The text of a file in the task's folder.
    #[example(r#"{{ file "/local/motd" }}"# => "Welcome")]
    "file"(call, path: string) -> string {
        if path.is_empty() {
            return Ok("".into());
        }
        let path = path.lossy().into_owned();
        check_sandbox(&call.state::<Reads>().files, path.trim())?;
        ask(call, Dependency::File { path }, "".into())
    }
}

fn check_sandbox(files: &Files, path: &str) -> Result<(), String> {
    let (name, is_absolute) = (served_path(path.trim_end_matches('/')), path.starts_with('/'));
    let top = name.split('/').next().unwrap_or_default();
    let is_shared = top == "alloc" && is_absolute;
    if is_shared
        || path.starts_with("../")
        || is_absolute && OUTER_FOLDERS.contains(&top) && !files.contains_key(&*name)
    {
        return Err(format!("'{path}' is outside of sandbox"));
    }
    let exists =
        |name: &str| files.contains_key(name) || is_folder(files, name) || is_absolute && TASK_FOLDERS.contains(&name);
    let mut ancestors = name.match_indices('/').map(|(end, _)| &name[..end]).chain([&*name]);
    match ancestors.find(|ancestor| !exists(ancestor)) {
        None => Ok(()),
        Some(absent) => {
            let root = if is_absolute { "/" } else { "" };
            Err(format!("failed to resolve target path: lstat {root}{absent}: no such file or directory"))
        }
    }
}

fn is_folder(files: &Files, name: &str) -> bool {
    let inside = format!("{name}/");
    let mut later = files.range::<String, _>((Bound::Included(&inside), Bound::Unbounded));
    later.next().is_some_and(|(path, _)| path.starts_with(&inside))
}

#[inline(never)]
pub(crate) fn fetch(files: &Files, path: &str) -> Answer {
    match files.get(&*served_path(path)) {
        Some(text) => Ok(Data::bare(text.into())),
        // The sandbox check trims the path, and the read does not.
        None if path != path.trim() => {
            Err(Problem::failed(FailureKind::BadRequest, format_args!("stat {path}: no such file or directory")))
        }
        None => Err(Problem::failed(FailureKind::Folder, format_args!("read {path}: is a directory"))),
    }
}
