//! What a step does to a task, in sentences.

use std::rc::Rc;

use wadi_reads::Dependency;
use wadi_scenario::{Consequence, Effect};

use crate::explain::problem::words::{code, listed};
use crate::run::steps::{ChangeMode, Fate, LiveTask, LiveTemplate, StepRun, TaskChange};
use crate::run::template::TaskResult;

const VAULT_LAGS: &str = " Nomad reads a Vault secret again only as its lease runs out, or every few minutes if it has none, so that \
                          time comes first.";

/// The worst first. `job` is the position of the one job whose tasks are wanted.
pub(crate) fn of_step(step: &StepRun, job: Option<usize>) -> Vec<Effect> {
    let mut effects: Vec<Effect> = Vec::new();
    let own = || step.tasks_of(job);
    // The task that fails is told of before those that it takes with it.
    let is_bystander = |(_, change): &&(LiveTask, TaskChange)| change.fate == Fate::EndsWithGroup;
    for (task, change) in own().filter(|task| !is_bystander(task)).chain(own().filter(is_bystander)) {
        let lag = if !change.changed.is_empty() && change.changed.iter().all(is_of_vault) { VAULT_LAGS } else { "" };
        for (consequence, words) in of_task(task, change) {
            let mut effect = Effect::default();
            (effect.task, effect.consequence, effect.text) =
                (task.name(), consequence, format!("{} {words}.{lag}", code(&task.id.task)));
            effects.insert(effects.partition_point(|other| other.consequence <= consequence), effect);
        }
    }
    effects
}

fn is_of_vault(dependency: &Rc<Dependency>) -> bool {
    use Dependency::{Certificate, VaultList, VaultRead, VaultWrite};
    matches!(**dependency, VaultRead { .. } | VaultWrite { .. } | VaultList { .. } | Certificate { .. })
}

/// Each says the rest of a sentence that begins with the task's name.
fn of_task(task: &LiveTask, change: &TaskChange) -> Vec<(Consequence, String)> {
    let culprit = || code(change.culprit().map_or("", |index| task.templates[index].path()));
    let one = |consequence, words| vec![(consequence, words)];
    match &change.fate {
        Fate::Ends(TaskResult::Unknown(why)) => one(Consequence::Unknown, format!("was not followed. {why}")),
        Fate::Ends(TaskResult::ReadFailed(_)) => one(
            Consequence::Killed,
            format!("is killed after some minutes of retries, because a read in {} fails", culprit()),
        ),
        Fate::Ends(TaskResult::EnvFailed(_)) => {
            one(Consequence::Killed, format!("is killed, because {} is no longer a valid env file", culprit()))
        }
        Fate::Ends(_) => {
            one(Consequence::Killed, format!("is killed at once, because the template for {} fails", culprit()))
        }
        Fate::EndsWithGroup => one(Consequence::Killed, "is killed too, because another task of its group is".into()),
        Fate::Freezes => one(
            Consequence::Frozen,
            format!(
                "keeps running, but none of its files is ever updated again, because the template for {} fails",
                culprit()
            ),
        ),
        Fate::StaysFrozen if change.changed.is_empty() => Vec::new(),
        Fate::StaysFrozen => {
            one(Consequence::Frozen, "misses this change, because an earlier error has stopped its templates".into())
        }
        Fate::Lives => of_living(task, change),
    }
}

fn of_living(task: &LiveTask, change: &TaskChange) -> Vec<(Consequence, String)> {
    let (path, mut all) = (|index: usize| code(task.templates[index].path()), Vec::new());
    for index in change.stalled() {
        all.push((
            Consequence::Frozen,
            format!("keeps the old {}, because its template now waits for data that is absent", path(index)),
        ));
    }
    if !change.newly_kept.is_empty() {
        let entries = listed(change.newly_kept.iter().map(|kept| match &**kept {
            Dependency::Key { key, .. } => key.clone(),
            Dependency::Variable { query, .. } => query.path.clone(),
            other => other.to_string(),
        }));
        all.push((
            Consequence::Stale,
            format!("keeps the old value of {entries} without a word, and its next allocation will not start"),
        ));
    }
    for index in change.unread_env_files() {
        all.push((Consequence::Stale, format!("keeps its old environment, although {} changed", path(index))));
    }
    let acting: Vec<_> = task
        .acting(change)
        .filter(|template| template.reaction.mode != ChangeMode::Noop || !template.block.env)
        .collect();
    for (position, first) in acting.iter().enumerate() {
        let is_alike = |other: &&&LiveTemplate| other.reaction.mode == first.reaction.mode;
        if !acting[..position].iter().any(|other| is_alike(&other)) {
            all.push(action(first, &listed(acting.iter().filter(is_alike).map(|template| template.path()))));
        }
    }
    if all.is_empty() && !change.changed.is_empty() {
        all.push((Consequence::Nothing, "is left alone, because its files come out the same".into()));
    }
    all
}

fn action(template: &LiveTemplate, files: &str) -> (Consequence, String) {
    let (wait, splay) = (template.reaction.wait, template.reaction.splay);
    let when =
        if splay == 0 { format!("about {wait} s later") } else { format!("about {wait} to {} s later", wait + splay) };
    let (consequence, what) = match &template.reaction.mode {
        ChangeMode::Restart => (Consequence::Restarted, "restarts".into()),
        ChangeMode::Signal(name) => (Consequence::Signalled, format!("gets {name}")),
        ChangeMode::Script => (Consequence::Signalled, "runs its `change_script`".into()),
        ChangeMode::Noop => {
            return (Consequence::Nothing, format!("gets a new {files} about {wait} s later, and is not told"));
        }
    };
    (consequence, format!("{what} {when}, because {files} changed"))
}
