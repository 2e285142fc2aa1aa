//! A task as the checks for pitfalls look at it.

use wadi_hcl::{Span, Text};
use wadi_jobspec::{Group, Task};

use crate::run::job::{BlockRun, TaskRun};

/// How a task names its own folders, each with its path from the task's folder.
const FOLDERS: [(&str, &str); 4] =
    [("${NOMAD_TASK_DIR}", "local"), ("${NOMAD_SECRETS_DIR}", "secrets"), ("/local", "local"), ("/secrets", "secrets")];

#[derive(Clone, Copy)]
pub(super) struct PlacedTask<'a> {
    pub(super) group: &'a Group,
    pub(super) task: &'a Task,
    pub(super) run: &'a TaskRun,
}

impl<'a> PlacedTask<'a> {
    /// The strings of an argument of the driver's `config`.
    pub(super) fn config(self, name: &str) -> Vec<Text> {
        self.task.section.child("config").map(|config| config.texts(name)).unwrap_or_default()
    }

    /// Whether the checks that are about a whole group belong to this task.
    pub(super) fn is_first(self) -> bool {
        self.group.tasks.first().is_some_and(|first| std::ptr::eq(first, self.task))
    }

    /// The template that writes a path below the task's folder.
    pub(super) fn writer_of(self, path: &str) -> Option<&'a BlockRun> {
        self.run.blocks.iter().find(|block| block.destination.in_task.as_deref() == Some(path))
    }
}

/// A path that begins with the task's own name for one of its folders, as a path from the task's folder.
pub(super) fn from_task_folder(path: &str) -> Option<String> {
    FOLDERS.iter().find_map(|(named, folder)| {
        path.strip_prefix(named)
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))
            .map(|rest| [folder, rest].concat())
    })
}

pub(super) fn whole(text: &Text) -> Option<Span> {
    text.locate(0..text.len())
}
