//! A task's folder on the host, as `file` finds it.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_reads::Sandbox;
use wadi_template::Limit;
use wadi_template::limits::BYTES_PER_STEP;

use super::task::TaskRunner;
use crate::run::template::{TaskContext, TemplateBlock};
use crate::source::loose;

/// The files beside a jobspec that stand for what a task finds in its own folder begin so.
const OWN_FOLDERS: [&str; 2] = ["local/", "secrets/"];

pub(super) fn calls_file(block: &TemplateBlock) -> bool {
    let text = &block.source.text;
    text.contains("file")
        && loose::tags(text, block.delimiters()).any(|tag| loose::names(tag.inside.of(text)).contains(&"file"))
}

impl TaskRunner<'_, '_, '_> {
    /// The context with the task's folder as it stands now: what was delivered, and what its templates have written.
    pub(super) fn with_disk(&mut self, context: &TaskContext) -> Result<Rc<TaskContext>, Limit> {
        let [_, local, _] = self.folders.on_host();
        let folder = local.trim_end_matches("local").trim_start_matches('/');
        let beside = self.job.input.submission.files.iter();
        let delivered = beside.filter(|(name, _)| OWN_FOLDERS.iter().any(|own| name.starts_with(own)));
        let mut contents: BTreeMap<_, _> = delivered.map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
        let payload = self.allocation.job.payload_for(self.task);
        contents.extend(payload.as_ref().map(|(path, text)| (path.as_str(), text.as_bytes())));
        if self.task.vault.is_some() {
            contents
                .entry("secrets/vault_token")
                .or_insert(context.env.get("VAULT_TOKEN").map_or(b"", String::as_bytes));
        }
        for block in &self.run.blocks {
            let output = block.run.as_ref().filter(|run| run.has_output()).map(|run| &run.last.output[..]);
            contents.extend(block.destination.in_task.as_deref().zip(output));
        }
        let size: usize = contents.iter().map(|(name, bytes)| folder.len() + name.len() + bytes.len()).sum();
        self.runner.budget.spend((size / BYTES_PER_STEP) as u64)?;
        let files = contents.into_iter().map(|(name, bytes)| ([folder, name].concat(), bytes.into())).collect();
        let sandbox = Some(Sandbox::new(folder, self.allocation.has_deliveries(self.task)));
        Ok(Rc::new(TaskContext { files: Rc::new(files), sandbox, ..context.clone() }))
    }
}
