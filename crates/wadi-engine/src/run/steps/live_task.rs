//! A running task, and what one change of the data does to it.

use std::rc::Rc;

use wadi_reads::{Dependency, Read, Servers, Watched};
use wadi_template::Limit;

use super::reaction::{ChangeMode, Reaction};
use crate::run::template::env_file::{self, Assignment};
use crate::run::template::{Runner, TaskContext, TaskResult, TemplateBlock, TemplateRun};

const STEPS_PER_RERUN: u64 = 2_000;
const STEPS_PER_TEMPLATE_BYTE: u64 = 4;

/// Which task it is.
#[derive(Clone, Default)]
pub(crate) struct TaskId {
    /// Its job's position among the evaluation's jobs, and its own among that job's tasks. None in template mode.
    pub(crate) position: Option<(usize, usize)>,
    pub(crate) group: String,
    pub(crate) task: String,
}

#[derive(Clone)]
pub(crate) struct LiveTask {
    pub(crate) id: TaskId,
    /// Those without `once`.
    pub(crate) templates: Vec<LiveTemplate>,
    watched: Watched,
    /// The deleted entries whose old values the client still uses.
    kept: Vec<Rc<Dependency>>,
    is_frozen: bool,
}

#[derive(Clone)]
pub(crate) struct LiveTemplate {
    /// Its position among the task's blocks.
    pub(crate) position: usize,
    pub(crate) block: Rc<TemplateBlock>,
    pub(crate) reaction: Reaction,
    /// Those of its latest pass.
    pub(crate) reads: Rc<[Read]>,
    context: Rc<TaskContext>,
    file: Rc<[u8]>,
}

/// What one step did to a task.
#[derive(Default)]
pub(crate) struct TaskChange {
    pub(crate) changed: Vec<Rc<Dependency>>,
    /// The entries that this step deleted, and whose old values the client goes on using.
    pub(crate) newly_kept: Vec<Rc<Dependency>>,
    /// One for each of the task's templates, or none at all.
    pub(crate) reruns: Vec<TemplateRun>,
    /// The positions in `reruns` of those that gave their file other bytes.
    pub(crate) rewritten: Vec<usize>,
    /// The variables of the restarted process.
    pub(crate) env: Option<Vec<Assignment>>,
    pub(crate) fate: Fate,
}

#[derive(Default, PartialEq, Eq)]
pub(crate) enum Fate {
    #[default]
    Lives,
    /// A template failed, and nothing listens for that, since none has a `change_mode` that acts.
    Freezes,
    StaysFrozen,
    /// It is killed, or else Wadi cannot tell.
    Ends(TaskResult),
    /// Another task of its group is killed.
    EndsWithGroup,
}

impl LiveTask {
    /// From the position, the reaction and the first run of each watched template.
    pub(super) fn new(id: TaskId, first: Vec<(usize, Reaction, &TemplateRun)>) -> Self {
        let watched = Watched::of(&first.iter().map(|(.., run)| &run.reads).collect::<Vec<_>>());
        let template = |(position, reaction, run): (usize, Reaction, &TemplateRun)| LiveTemplate {
            position,
            block: run.block.clone().into(),
            reaction,
            reads: run.last.reads[..].into(),
            context: run.task.clone(),
            file: run.last.output[..].into(),
        };
        Self { id, templates: first.into_iter().map(template).collect(), watched, kept: Vec::new(), is_frozen: false }
    }

    pub(crate) fn name(&self) -> String {
        format!("{}/{}", self.id.group, self.id.task)
    }

    pub(super) fn file_bytes(&self) -> usize {
        self.templates.iter().map(|template| template.file.len()).sum()
    }

    pub(super) fn follow(&mut self, runner: &mut Runner<'_>, servers: &Servers) -> Result<TaskChange, Limit> {
        let noticed = self.watched.follow(servers, runner.budget)?;
        let newly_kept = noticed.kept.iter().filter(|dependency| !self.kept.contains(dependency)).cloned().collect();
        let mut change = TaskChange { changed: noticed.changed, newly_kept, ..TaskChange::default() };
        self.kept = noticed.kept;
        if self.is_frozen {
            change.newly_kept.clear();
            change.fate = Fate::StaysFrozen;
        } else if !change.changed.is_empty() {
            // Any change runs all of the task's templates again, also those that do not read it.
            for template in &self.templates {
                runner
                    .budget
                    .spend(STEPS_PER_RERUN + STEPS_PER_TEMPLATE_BYTE * template.block.source.text.len() as u64)?;
                change.reruns.push(runner.run_knowing(
                    &template.context,
                    (*template.block).clone(),
                    Some(&self.watched),
                ));
            }
            self.settle(&mut change);
        }
        Ok(change)
    }

    fn settle(&mut self, change: &mut TaskChange) {
        let is_heard = self.templates.iter().any(|template| template.reaction.mode != ChangeMode::Noop);
        let results = change.reruns.iter().map(TemplateRun::result);
        change.fate = match TaskResult::of_all(results.filter(|result| !matches!(result, TaskResult::Blocked(_)))) {
            TaskResult::Failed(_) | TaskResult::ReadFailed(_) if !is_heard => Fate::Freezes,
            TaskResult::EnvFailed(_) if !is_heard => Fate::Lives,
            TaskResult::Rendered => Fate::Lives,
            result => Fate::Ends(result),
        };
        self.is_frozen = change.fate == Fate::Freezes;
        if change.fate != Fate::Lives {
            return;
        }
        self.watched = Watched::of(&change.reruns.iter().map(|run| &run.reads).collect::<Vec<_>>());
        for (index, (template, run)) in self.templates.iter_mut().zip(&change.reruns).enumerate() {
            template.reads = run.last.reads[..].into();
            if run.has_output() && *template.file != run.last.output {
                template.file = run.last.output[..].into();
                change.rewritten.push(index);
            }
        }
        let is_still_read =
            |kept: &Rc<Dependency>| self.templates.iter().any(|template| template.read_of(kept).is_some());
        change.newly_kept.retain(is_still_read);
        if self.acting(change).any(|template| template.reaction.mode == ChangeMode::Restart) {
            let files = self.templates.iter().filter(|template| template.block.env);
            change.env = Some(files.flat_map(|template| env_file::parse(&template.file).0).collect());
        }
    }

    /// The templates whose `change_mode` fires.
    pub(crate) fn acting<'a>(&'a self, change: &'a TaskChange) -> impl Iterator<Item = &'a LiveTemplate> {
        change.rewritten.iter().map(|index| &self.templates[*index])
    }
}

impl LiveTemplate {
    pub(crate) fn read_of(&self, dependency: &Rc<Dependency>) -> Option<&Read> {
        self.reads.iter().find(|read| read.dependency == *dependency)
    }

    /// Its destination from the task's folder.
    pub(crate) fn path(&self) -> &str {
        self.block.destination.trim_start_matches('/')
    }
}

impl TaskChange {
    pub(crate) fn is_kill(&self) -> bool {
        !matches!(self.fate, Fate::Lives | Fate::Freezes | Fate::StaysFrozen | Fate::Ends(TaskResult::Unknown(_)))
    }

    /// The position in `reruns` of the template that froze or ended the task.
    pub(crate) fn culprit(&self) -> Option<usize> {
        let is_culprit = |run: &TemplateRun| match &self.fate {
            Fate::Ends(result) => run.result() == *result,
            Fate::Freezes => matches!(run.result(), TaskResult::Failed(_) | TaskResult::ReadFailed(_)),
            _ => false,
        };
        self.reruns.iter().position(is_culprit)
    }

    /// The positions in `reruns` of the templates that wait for data, and so keep their old files.
    pub(crate) fn stalled(&self) -> impl Iterator<Item = usize> {
        let waits = |index: &usize| matches!(self.reruns[*index].result(), TaskResult::Blocked(_));
        (0..self.reruns.len()).filter(move |index| self.fate == Fate::Lives && waits(index))
    }

    /// The positions in `reruns` of the env files that changed under a process that was not restarted.
    pub(crate) fn unread_env_files(&self) -> impl Iterator<Item = usize> {
        self.rewritten.iter().copied().filter(|index| self.env.is_none() && self.reruns[*index].block.env)
    }
}
