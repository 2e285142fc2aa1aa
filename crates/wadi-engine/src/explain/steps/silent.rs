//! What goes wrong in a step without an event to show for it.

use wadi_reads::Problem;
use wadi_scenario::Diagnostic;
use wadi_template::Span;

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, MAX_PER_CHECK, problems};
use crate::run::steps::{ChangeMode, Fate, LiveTask, TaskChange};

problems! {
    /// A running task keeps the old value of a deleted Consul key or Nomad variable, and nothing says so. The next allocation
    /// waits for the entry, and never starts.
    KEPT = "deleted-entry-kept", changing(&block("local/a", "", r#"{{ key "app/name" }}"#), None);

    /// A template that waits for data keeps its old file, and follows none of its other data meanwhile. This happens when a
    /// change makes it read an absent key, or empties the list of `safeLs`, `safeTree` or `nomadVarListSafe`.
    STALLED = "template-stops-updating", changing(&block("local/a", "", r#"{{ if eq (key "app/name") "b" }}{{ key "app/b" }}{{ end }}"#), Some("b"));

    /// If every watched template of a task has `change_mode = "noop"`, an error in one stops them all for good. The task keeps
    /// running with its old files, and has no event.
    FROZEN = "templates-frozen",
        changing(&block("local/a", "change_mode = \"noop\"", r#"{{ if eq (key "app/name") "b" }}{{ index "" 1 }}{{ end }}"#), Some("b"));

    /// A process gets its environment when it starts. Without a restart, it does not see a changed env file.
    OLD_ENVIRONMENT = "env-not-updated",
        changing(&block("local/a", "change_mode = \"noop\"\nenv = true", r#"A={{ key "app/name" }}"#), Some("b"));

    /// Each template acts by itself, so one change can both restart a task and signal it. A signal that arrives while the new
    /// process is starting can kill it, as it did in 3 of 30 recorded trials.
    RACE = "signal-races-restart",
        changing(
            &(block("local/a", "", r#"{{ key "app/name" }}"#)
                + &block("local/b", "change_mode = \"signal\"\nchange_signal = \"SIGHUP\"", r#"b {{ key "app/name" }}"#)),
            Some("b"),
        );
}

/// The warnings about a task, each with the position of the template in whose text it lies.
pub(super) fn outcomes(task: &LiveTask, change: &TaskChange) -> Vec<(usize, Finding)> {
    let mut found = Vec::new();
    for dependency in change.newly_kept.iter().filter(|_| change.fate == Fate::Lives).take(MAX_PER_CHECK) {
        let help = "Nomad waits for a deleted entry to come back, and the running task keeps the old value meanwhile, with no \
                    event. The next allocation waits for it too, and stays pending.";
        let finding = |span| KEPT.at(span, "This entry is deleted, and the task keeps its old value", help);
        found.extend(first_reader(task, std::slice::from_ref(dependency)).map(|(index, span)| (index, finding(span))));
    }
    for index in change.stalled() {
        let run = &change.reruns[index];
        let waiting = run.unanswered(&run.last).find(|(_, problem)| **problem == Problem::Blocked);
        found.extend(waiting.map(|(read, _)| {
            let help = format!(
                "The template waits for {}, so the file keeps its old text and follows none of its other data. The task has no \
                 event, and the next allocation stays pending.",
                code(read.dependency.to_string())
            );
            (index, STALLED.at(read.span, format!("{} stops updating", code(task.templates[index].path())), help))
        }));
    }
    for index in change.unread_env_files() {
        let help = "A process gets its environment when it starts, so it keeps the old values until something restarts it. Use \
                    `change_mode = \"restart\"` for a template with `env = true`.";
        let title = format!("The task does not see the new variables in {}", code(task.templates[index].path()));
        found.push((index, OLD_ENVIRONMENT.at(changed_read(task, change, index), title, help)));
    }
    if change.fate == Fate::StaysFrozen {
        let help = "An error in an earlier step has stopped all of this task's templates. Only a new allocation starts them again.";
        let finding = |span| FROZEN.at(span, "This change does not reach the task", help);
        found.extend(first_reader(task, &change.changed).map(|(index, span)| (index, finding(span))));
    }
    found.extend(race(task, change));
    found
}

/// Turns the error of a template into the warning that it has stopped them all.
pub(super) fn frozen_by(error: &mut Diagnostic) {
    let help = format!(
        "{}. Every watched template of this task has `change_mode = \"noop\"`, so nothing listens for the error. The task keeps \
         running with its old files and has no event, and no later change reaches it.",
        error.title
    );
    let frozen = FROZEN.diagnostic("This error stops all of the task's templates for good", help);
    (error.code, error.severity, error.title, error.help) = (frozen.code, frozen.severity, frozen.title, frozen.help);
}

fn first_reader(task: &LiveTask, dependencies: &[std::rc::Rc<wadi_reads::Dependency>]) -> Option<(usize, Span)> {
    let mut templates = task.templates.iter().enumerate();
    templates.find_map(|(index, template)| Some((index, dependencies.iter().find_map(|it| template.read_of(it))?.span)))
}

/// Where a template reads data that has changed, or else its start.
fn changed_read(task: &LiveTask, change: &TaskChange, index: usize) -> Span {
    change.changed.iter().find_map(|it| task.templates[index].read_of(it)).map_or(Span::at(0), |read| read.span)
}

fn race(task: &LiveTask, change: &TaskChange) -> Option<(usize, Finding)> {
    let restarts = || task.acting(change).filter(|template| template.reaction.mode == ChangeMode::Restart);
    change.rewritten.iter().find_map(|index| {
        let own = &task.templates[*index].reaction;
        let ChangeMode::Signal(signal) = &own.mode else { return None };
        let meets = |wait: i64, splay: i64| own.wait <= wait + splay + 1 && wait <= own.wait + own.splay + 1;
        let restarter = restarts().find(|other| meets(other.reaction.wait, other.reaction.splay))?;
        let help = format!(
            "{} restarts the task at about the same time. If the signal arrives before the new process is ready for it, it kills \
             the task. Give both templates the same `change_mode`.",
            code(restarter.path())
        );
        Some((*index, RACE.at(changed_read(task, change, *index), format!("{} races with a restart", code(signal)), help)))
    })
}
