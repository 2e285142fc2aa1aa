//! Fetching a task's `secret` blocks.

use std::collections::BTreeSet;

use wadi_jobspec::{SecretSource, references, secret_source};
use wadi_template::Limit;

use super::task::{Obstacle, TaskRunner};
use crate::run::template::{TaskResult, TemplateBlock, TemplateRun, env_file};
use crate::source::MappedText;

const STEPS_PER_SECRET: u64 = 5_000;

/// What came of one `secret` block.
#[derive(Default)]
pub(crate) struct SecretRun {
    /// The template that Nomad fetches the values with. A plugin needs none.
    pub(crate) template: Option<TemplateRun>,
    /// The names of the values that the task's `env` uses, and that lost their end to a `#`.
    pub(crate) cut_short: Vec<String>,
}

impl TaskRunner<'_, '_, '_> {
    pub(super) fn fetch_secrets(&mut self) -> Result<(), Limit> {
        let (task, mut lines_before) = (self.task, 0);
        let entries = task.section.pairs("env");
        let used: BTreeSet<&str> =
            entries.iter().flat_map(|(_, text, _)| references(text)).map(|(_, name)| name).collect();
        for (index, secret) in task.secrets.iter().enumerate() {
            self.runner.budget.spend(STEPS_PER_SECRET)?;
            let mut fetched = SecretRun::default();
            match secret_source(secret, &self.allocation.job.namespace) {
                SecretSource::Template(before, path, after) => {
                    let (mut text, cause) = (MappedText::default(), secret.span_of("path"));
                    text.push_computed(&before, &cause.first());
                    text.push(&path);
                    text.push_computed(&after, &cause.after());
                    let run = self.run_secret(index, text);
                    let output = if run.has_output() { &run.last.output[..] } else { &[] };
                    fetched.cut_short = self.read_secret(index, output, lines_before, &used);
                    lines_before += output.iter().filter(|byte| **byte == b'\n').count();
                    fetched.template = Some(run);
                }
                SecretSource::Refused(why) => {
                    let result = TaskResult::Failed(format!("secrets: 1 error occurred:\n\t* {why}\n\n"));
                    self.run.fail(Obstacle::SecretPathRefused { secret: index }, result);
                }
                SecretSource::Plugin => self.mock_plugin(index, &used),
            }
            self.run.secrets.push(fetched);
        }
        Ok(())
    }

    fn run_secret(&mut self, index: usize, text: MappedText) -> TemplateRun {
        let file = format!("secrets/temp-{index}");
        let key = format!("{}/{}/{file}", self.run.group, self.task.name);
        let run = self.runner.run(&self.context(None), TemplateBlock::new(text, format!("/{file}"), key));
        self.run.stop(run.result());
        run
    }

    /// Keeps the values, and gives those of the `used` names that were cut short.
    fn read_secret(&mut self, secret: usize, output: &[u8], lines_before: usize, used: &BTreeSet<&str>) -> Vec<String> {
        let (assignments, error) = env_file::parse(output);
        if error.is_some() {
            // Nomad reads the outputs of all the blocks as one file, so the lines before count in its error.
            let file = [&b"\n".repeat(lines_before), output].concat();
            if let (_, Some(error)) = env_file::parse(&file) {
                let result = TaskResult::Failed(format!("secrets: {error}"));
                self.run.fail(Obstacle::SecretUnreadable { secret, file, error }, result);
            }
        }
        let mut cut_short = Vec::new();
        for assignment in assignments {
            if assignment.comment.is_some() && used.contains(assignment.key.as_str()) {
                cut_short.push(assignment.key.clone());
            }
            self.run.secret_values.insert(assignment.key, String::from_utf8_lossy(&assignment.value).into_owned());
        }
        cut_short
    }

    /// The scenario's `env` stands in for a plugin, with entries named `secret.NAME.KEY`.
    fn mock_plugin(&mut self, secret: usize, used: &BTreeSet<&str>) {
        let prefix = format!("secret.{}.", self.task.secrets[secret].label());
        for name in used.range(prefix.as_str()..).copied().take_while(|name| name.starts_with(&prefix)) {
            let Some(value) = self.job.input.env.get(name) else {
                let result = TaskResult::unknown(&format_args!("the scenario lacks a value for {name}"));
                return self.run.fail(Obstacle::SecretUnmocked { secret, name: name.to_owned() }, result);
            };
            self.run.secret_values.insert(name.to_owned(), value.clone());
        }
    }
}
