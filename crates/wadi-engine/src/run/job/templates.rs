//! A task's `template` blocks: their paths, their text and their runs.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_jobspec::{Environment, Section, TaskFile};
use wadi_template::Limit;
use wadi_template::strconv::quote;

use super::disk::calls_file;
use super::task::{Obstacle, STEPS_PER_PART, TaskRunner};
use crate::run::template::{TaskContext, TaskResult, TemplateBlock, TemplateRun, Tracing};
use crate::source::MappedText;

const STEPS_PER_TEMPLATE_BYTE: u64 = 4;
/// A trace stays in memory until the report is drawn, so its size is paid for.
const STEPS_PER_TRACED_WRITE: u64 = 8;

/// A `template` block with its paths resolved, and what came of it.
pub(crate) struct BlockRun {
    pub(crate) section: Rc<Section>,
    pub(crate) destination: TaskFile,
    pub(crate) source: Option<TaskFile>,
    /// The position of an earlier block that writes the same file.
    pub(crate) overwrites: Option<usize>,
    /// None where the client refuses the block.
    pub(crate) run: Option<TemplateRun>,
}

impl BlockRun {
    pub(crate) fn is_once(&self) -> bool {
        self.section.flag("once") == Some(true)
    }
}

/// Why the client cannot use a `template` block.
pub(crate) enum BlockFault {
    SourceEscapes,
    DestinationEscapes,
    DataAndSource,
    /// An artifact or another task could bring the source, and the scenario has no file of this name for it.
    SourceUnmocked(String),
    /// Nothing could bring the source.
    SourceMissing,
    DestinationIsFolder,
    /// Its `perms` go above `0777`.
    SpecialBits,
    /// Its destination lies below the file of the block at this position.
    BelowFile(usize),
}

impl BlockFault {
    fn result(&self, BlockRun { destination, source, .. }: &BlockRun) -> TaskResult {
        let source = source.as_ref().map_or("", |source| &source.seen);
        TaskResult::Failed(match self {
            Self::SourceUnmocked(name) => {
                return TaskResult::unknown(&format_args!("the scenario lacks the file {name}"));
            }
            Self::SourceEscapes => "template: template source path escapes alloc directory".into(),
            Self::DestinationEscapes => "template: template destination path escapes alloc directory".into(),
            Self::DataAndSource => "template: template: cannot specify both 'source' and 'contents'".into(),
            Self::SourceMissing => format!(
                "template: failed to read template: exit status 1: failed to open source file {}: open {source}: no such \
                 file or directory",
                quote(source)
            ),
            Self::DestinationIsFolder | Self::SpecialBits | Self::BelowFile(_) => format!(
                "Template failed: error rendering \"(dynamic)\" => {}: template render subprocess failed: exit status 1",
                quote(&destination.seen)
            ),
        })
    }
}

impl TaskRunner<'_, '_, '_> {
    pub(super) fn resolve_blocks(&mut self, environment: &Environment) -> Result<(), Limit> {
        let has_reference = |section: &Section| {
            ["destination", "source"]
                .into_iter()
                .filter_map(|name| section.string(name))
                .any(|path| path.contains("${"))
        };
        // The client expands paths with the host's folders in the variables, whatever the task will see.
        let on_host = match self.task.templates().any(has_reference) {
            true => &self.environment(&self.folders.on_host())?,
            false => environment,
        };
        for section in self.task.section.children("template") {
            let budget = &mut *self.runner.budget;
            let destination =
                self.folders.destination(section.text("destination").unwrap_or_default(), on_host, budget)?;
            let source = section.text("source").filter(|source| !source.is_empty());
            let source = source.map(|source| self.folders.source(source, on_host, budget)).transpose()?;
            self.run.blocks.push(BlockRun {
                section: section.clone(),
                destination,
                source,
                overwrites: None,
                run: None,
            });
        }
        self.find_clashes();
        Ok(())
    }

    fn find_clashes(&mut self) {
        let mut first_at = BTreeMap::new();
        first_at.extend(
            self.run.blocks.iter().enumerate().rev().map(|(index, block)| (block.destination.host.clone(), index)),
        );
        for index in 0..self.run.blocks.len() {
            let (blocks, BlockRun { section, destination, .. }) = (&self.run.blocks, &self.run.blocks[index]);
            let above = destination.folders_above().find_map(|folder| first_at.get(folder));
            match above.filter(|above| !blocks[**above].destination.is_folder()) {
                _ if destination.key.is_none() => {}
                _ if destination.is_folder() => self.refuse(index, BlockFault::DestinationIsFolder),
                _ if has_special_bits(section) => self.refuse(index, BlockFault::SpecialBits),
                Some(above) => self.refuse(index, BlockFault::BelowFile(*above)),
                None => {
                    let earlier = first_at.get(&destination.host).copied().filter(|first| *first != index);
                    self.run.blocks[index].overwrites = earlier;
                }
            }
        }
    }

    fn refuse(&mut self, block: usize, fault: BlockFault) {
        let result = fault.result(&self.run.blocks[block]);
        self.run.fail(Obstacle::Block { block, fault }, result);
    }

    pub(super) fn run_blocks(&mut self, context: &Rc<TaskContext>) -> Result<(), Limit> {
        // Nomad runs a task's templates in no fixed order. This is the one in which `file` finds the most.
        let mut readers = Vec::new();
        for index in 0..self.run.blocks.len() {
            self.runner.budget.spend(STEPS_PER_PART)?;
            match self.template_block(&self.run.blocks[index]) {
                Ok(block) if calls_file(&block) => readers.push((index, block)),
                Ok(block) => self.run_block(index, context, block)?,
                Err(fault) => self.refuse(index, fault),
            }
        }
        for (index, block) in readers {
            let context = self.with_disk(context)?;
            self.run_block(index, &context, block)?;
        }
        self.settle_variables();
        Ok(())
    }

    /// The templates with `once` and the others each replace all template variables when they finish, and the last to
    /// finish wins. That is the side with more templates, or else the one that has to wait for data.
    fn settle_variables(&mut self) {
        let lateness = |once: bool| {
            let runs = || {
                self.run.blocks.iter().filter(|block| block.is_once() == once).filter_map(|block| block.run.as_ref())
            };
            (runs().count(), runs().any(|run| !run.last.reads.is_empty()), runs().any(|run| run.sets_env()))
        };
        let once_wins = lateness(true) > lateness(false);
        let losers = self.run.blocks.iter_mut().filter(|block| block.is_once() != once_wins);
        losers.filter_map(|block| block.run.as_mut()).for_each(|run| run.assignments.clear());
    }

    fn run_block(&mut self, index: usize, context: &Rc<TaskContext>, block: TemplateBlock) -> Result<(), Limit> {
        self.runner.budget.spend(STEPS_PER_TEMPLATE_BYTE * block.source.text.len() as u64)?;
        let (run, block) = (self.runner.run(context, block), &mut self.run.blocks[index]);
        if block.destination.in_task.is_none() && run.result() == TaskResult::Rendered {
            let text = String::from_utf8_lossy(&run.last.output).into_owned();
            self.job.written.insert(block.destination.host.clone(), text);
        }
        let is_paid_for = run.has_output() && !matches!(self.runner.tracing, Tracing::Everything);
        let writes = if is_paid_for { run.last.record.writes.len() as u64 } else { 0 };
        block.run = Some(run);
        self.runner.budget.spend(STEPS_PER_TRACED_WRITE * writes)
    }

    fn template_block(&self, block: &BlockRun) -> Result<TemplateBlock, BlockFault> {
        let BlockRun { section, destination, source, .. } = block;
        if source.as_ref().is_some_and(|source| source.key.is_none()) {
            return Err(BlockFault::SourceEscapes);
        }
        let key = destination.key.clone().ok_or(BlockFault::DestinationEscapes)?;
        let string = |name: &str| section.string(name).unwrap_or_default().to_owned();
        let plain = TemplateBlock::new(self.text_of(section, source.as_ref())?, destination.seen.clone(), key);
        Ok(TemplateBlock {
            name: source.as_ref().map_or_else(|| plain.name.clone(), |source| source.seen.clone()),
            left_delimiter: string("left_delimiter"),
            right_delimiter: string("right_delimiter"),
            error_on_missing_key: section.flag("error_on_missing_key") == Some(true),
            env: section.flag("env") == Some(true),
            ..plain
        })
    }

    /// Its `data`, or else its `source`: another template's output, or the scenario's file that stands for a delivery.
    fn text_of(&self, section: &Section, source: Option<&TaskFile>) -> Result<MappedText, BlockFault> {
        let (mut text, data) = (MappedText::default(), section.text("data").unwrap_or_default());
        match source.map(|source| (source, self.job.written.get(&source.host))) {
            None => text.push(&data),
            Some(_) if !data.is_empty() => return Err(BlockFault::DataAndSource),
            Some((_, Some(written))) => text.push_computed(written, section.span_of("source")),
            Some((source, None))
                if let Some((path, payload)) = self.allocation.job.payload_for(self.task)
                    && source.in_task.as_ref() == Some(&path) =>
            {
                text.push_computed(payload, section.span_of("source"));
            }
            Some((source, None)) => {
                let name = source.mock_name().filter(|_| self.allocation.has_deliveries(self.task));
                let name = name.ok_or(BlockFault::SourceMissing)?;
                let contents = self.job.input.submission.files.get(name);
                return Ok(MappedText::file(name, contents.ok_or_else(|| BlockFault::SourceUnmocked(name.into()))?));
            }
        }
        Ok(text)
    }
}

fn has_special_bits(template: &Section) -> bool {
    template.string("perms").is_some_and(|perms| perms.trim_start_matches('0').len() > 3)
}
