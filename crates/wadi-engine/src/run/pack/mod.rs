//! A pack as `nomad-pack render` gives it, and then each of its jobspecs as a job.

mod rendered;

pub(crate) use rendered::{FileRun, PackFile, RenderedPack, Stretch};
use wadi_jobspec::{Circumstances, Submission};
use wadi_pack::Resolved;
use wadi_scenario::{JOB_FILE, Scenario};
use wadi_template::Limit;

use crate::dialect::{Dialect, Variables};
use crate::run::job::{self, JobInput, JobRun};
use crate::run::template::Runner;
use crate::source::MappedText;

/// Everything that happened to a pack.
pub(crate) struct PackRun {
    pub(crate) dialect: Dialect,
    /// Its files and variables.
    pub(crate) resolved: Resolved,
    /// None where nomad-pack rejects those.
    pub(crate) rendered: Option<Result<RenderedPack, Limit>>,
    pub(crate) jobs: Vec<PackJob>,
}

/// A jobspec that a pack rendered, and its run.
pub(crate) struct PackJob {
    /// The name that `nomad-pack render` prints above it.
    pub(crate) name: String,
    /// The position of the run that wrote it, in the rendered pack's `runs`.
    pub(crate) written_by: usize,
    /// It has one segment for each [`Stretch`] of that run. Spans in `run` count in this text, as those of `JOB_FILE`.
    pub(crate) jobspec: MappedText,
    pub(crate) run: JobRun,
}

impl PackRun {
    pub(crate) fn rendered(&self) -> Option<&RenderedPack> {
        self.rendered.as_ref()?.as_ref().ok()
    }
}

pub(crate) fn run(runner: &mut Runner<'_>, scenario: &Scenario) -> PackRun {
    let resolved = wadi_pack::resolve(scenario, runner.budget);
    let render = || wadi_pack::render(&resolved, scenario, &runner.host, runner.budget);
    let rendered = resolved.errors.is_empty().then(render).map(|result| Ok(RenderedPack::new(result?, scenario)));
    let mut pack = PackRun { dialect: Dialect::pack(), resolved, rendered, jobs: Vec::new() };
    if let Some(rendered) = pack.rendered().filter(|rendered| rendered.failure(&pack.dialect).is_none()) {
        pack.jobs = run_jobs(runner, scenario, rendered);
    }
    pack
}

fn run_jobs(runner: &mut Runner<'_>, scenario: &Scenario, rendered: &RenderedPack) -> Vec<PackJob> {
    let Scenario { files, placement, acl, .. } = scenario;
    // The scenario's variables and environment are nomad-pack's own, and never reach a job.
    let none = &Variables::new();
    let jobspecs = rendered.runs.iter().enumerate().filter(|(_, run)| run.is_output() && run.file.is_jobspec());
    let circumstances = &Circumstances::of(scenario, runner.dialect.target);
    let run_job = |(written_by, run): (usize, &FileRun)| {
        let jobspec = rendered.mapped(run);
        let submission = Submission { name: JOB_FILE, text: &jobspec.text, files, vars: none, var_files: &[] };
        let job = job::run(runner, &JobInput { submission, env: none, placement, circumstances, acl: *acl });
        PackJob { name: run.file.output_name(), written_by, jobspec, run: job }
    };
    jobspecs.map(run_job).collect()
}
