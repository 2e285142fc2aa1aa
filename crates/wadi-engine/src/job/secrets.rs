//! Fetching a task's `secret` blocks.

use std::collections::BTreeSet;

use wadi_jobspec::{SecretSource, Section, references, secret_source};
use wadi_scenario::Severity;
use wadi_template::Limit;

use super::places;
use super::problems::secrets;
use super::task_run::TaskRun;
use crate::source::MappedText;
use crate::task::{Outcome, TemplateBlock, Variables, env_file};

const STEPS_PER_SECRET: u64 = 5_000;

impl TaskRun<'_, '_, '_> {
    /// The values that `${secret.NAME.KEY}` can have.
    pub(super) fn fetch_secrets(&mut self) -> Result<Variables, Limit> {
        let (mut values, mut lines_before) = (Variables::new(), 0);
        let entries = self.task.section.pairs("env");
        let used: BTreeSet<&str> =
            entries.iter().flat_map(|(_, text, _)| references(text)).map(|(_, name)| name).collect();
        for (index, secret) in self.task.secrets.iter().enumerate() {
            self.session.budget.spend(STEPS_PER_SECRET)?;
            match secret_source(secret, &self.allocation.job.namespace) {
                SecretSource::Template(before, path, after) => {
                    let (mut text, cause) =
                        (MappedText { text: String::new(), segments: Vec::new() }, secret.span_of("path"));
                    places::append_computed(&mut text, &before, &cause.first());
                    places::append(&mut text, &path);
                    places::append_computed(&mut text, &after, &cause.after());
                    let output = self.render_secret(index, text);
                    self.read_secret(secret, &output, lines_before, &used, &mut values);
                    lines_before += output.iter().filter(|byte| **byte == b'\n').count();
                }
                SecretSource::Refused(why) => {
                    let message = format!("secrets: 1 error occurred:\n\t* {why}\n\n");
                    self.refuse(secrets::refused(secret).ends_task(Outcome::Failed(message)), None);
                }
                SecretSource::Plugin => self.mock_plugin(secret, &used, &mut values),
            }
        }
        Ok(values)
    }

    /// Nothing, unless it renders.
    fn render_secret(&mut self, index: usize, text: MappedText) -> Vec<u8> {
        let file = format!("secrets/temp-{index}");
        let key = format!("{}/{}/{file}", self.allocation.group.name, self.task.name);
        let mut rendering = self.run_template(&self.context(None), TemplateBlock::new(text, format!("/{file}"), key));
        // Warnings would be about a template that the person never wrote.
        rendering.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Warning);
        let output = if rendering.outcome == Outcome::Rendered { rendering.output } else { Vec::new() };
        self.stop(rendering.outcome, rendering.diagnostics);
        output
    }

    /// `used` are the names in the task's `env` block.
    fn read_secret(
        &mut self,
        secret: &Section,
        output: &[u8],
        lines_before: usize,
        used: &BTreeSet<&str>,
        values: &mut Variables,
    ) {
        let (assignments, error) = env_file::parse(output);
        if error.is_some() {
            self.refuse_unreadable(secret, output, lines_before);
        }
        for assignment in assignments {
            if assignment.comment.is_some() && used.contains(assignment.key.as_str()) {
                self.warn(secrets::cut_short(secret, &assignment.key), None);
            }
            values.insert(assignment.key, String::from_utf8_lossy(&assignment.value).into_owned());
        }
    }

    /// Nomad reads the outputs of all the blocks as one file, so `lines_before` counts in its error.
    fn refuse_unreadable(&mut self, secret: &Section, output: &[u8], lines_before: usize) {
        let file = [&b"\n".repeat(lines_before), output].concat();
        if let (_, Some(error)) = env_file::parse(&file) {
            let outcome = Outcome::Failed(format!("secrets: {error}"));
            self.refuse(secrets::unreadable(secret, &file, &error).ends_task(outcome), None);
        }
    }

    /// The scenario's `env` stands in for a plugin, with entries named `secret.NAME.KEY`.
    fn mock_plugin(&mut self, secret: &Section, used: &BTreeSet<&str>, values: &mut Variables) {
        let prefix = format!("secret.{}.", secret.label());
        for name in used.range(prefix.as_str()..).copied().take_while(|name| name.starts_with(&prefix)) {
            let Some(value) = self.job.added_env.get(name) else {
                let outcome = Outcome::Unknown(format!("Wadi cannot tell: the scenario lacks a value for {name}"));
                return self.refuse(secrets::plugin_unmocked(secret, name).ends_task(outcome), None);
            };
            values.insert(name.to_owned(), value.clone());
        }
    }
}
