//! The options that make a scenario of an input.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use wadi_scenario::{Mode, Options, Target};

/// What is added to an input to make its scenario.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Inputs")]
pub(crate) struct Settings {
    /// The version of Nomad to run as, or Vault Agent. Without it, that of the project file or the scenario, or nomad-1.11
    #[arg(long, value_parser = target())]
    pub(crate) target: Option<Target>,
    /// Mock data: a stores file, a scenario, or anything that import reads without a Vault path
    #[arg(long, value_name = "FILE")]
    pub(crate) stores: Vec<PathBuf>,
    /// Give a placeholder to each key, secret, service, variable or file that the mock data lacks
    #[arg(long, overrides_with = "no_assume_data")]
    pub(crate) assume_data: bool,
    /// Assume nothing, whatever the project file says
    #[arg(long)]
    pub(crate) no_assume_data: bool,
    /// A variable of the job or pack
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = assignment)]
    pub(crate) vars: Vec<(String, String)>,
    /// A file of variables for the job or pack. For a pack, commas separate several
    #[arg(long = "var-file", short = 'f', value_name = "FILE")]
    pub(crate) var_files: Vec<PathBuf>,
    /// A store for a pack's variables: consul:///path, vault:///mount/path or nomad:///path. Commas separate several
    #[arg(long = "var-source", value_name = "URL")]
    pub(crate) var_sources: Vec<String>,
    /// An environment variable of each task, or of nomad-pack
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub(crate) env: Vec<(String, String)>,
    /// One more file for the scenario, such as local/motd=./motd.txt
    #[arg(long = "file", value_name = "NAME=FILE", value_parser = assignment)]
    pub(crate) files: Vec<(String, String)>,
    /// What the input is, where its name does not say
    #[arg(long, value_enum)]
    pub(crate) mode: Option<Kind>,
    #[command(flatten)]
    pub(crate) project: ProjectChoice,
    #[command(flatten)]
    pub(crate) template: TemplateSettings,
    #[command(flatten)]
    pub(crate) pack: PackSettings,
}

#[derive(Args, Clone, Default)]
pub(crate) struct ProjectChoice {
    /// The project file, in place of the nearest wadi.toml above each input
    #[arg(long, value_name = "FILE")]
    pub(crate) project: Option<PathBuf>,
    /// Read no project file
    #[arg(long, conflicts_with = "project")]
    pub(crate) no_project: bool,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "nomad-pack's options")]
pub(crate) struct PackSettings {
    /// Render even if a variable has no value
    #[arg(long)]
    pub(crate) allow_unset_vars: bool,
    /// Accepted, with no effect: nomad-pack render refuses an undeclared variable all the same
    #[arg(long)]
    ignore_missing_vars: bool,
    /// Accepted, with no effect: Wadi never formats what a pack renders
    #[arg(long)]
    no_format: bool,
}

/// The settings of a `template` block.
#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "A bare template's block")]
pub(crate) struct TemplateSettings {
    /// In place of {{
    #[arg(long, value_name = "TEXT")]
    left_delimiter: Option<String>,
    /// In place of }}
    #[arg(long, value_name = "TEXT")]
    right_delimiter: Option<String>,
    /// Fail where a map lacks a key
    #[arg(long)]
    error_on_missing_key: bool,
    /// Read the output as environment variables, as env = true does
    #[arg(long)]
    as_env: bool,
    /// What happens to the task when the output changes
    #[arg(long, value_name = "MODE", value_parser = ["restart", "signal", "script", "noop"])]
    change_mode: Option<String>,
    /// The signal for --change-mode signal, such as SIGHUP
    #[arg(long, value_name = "SIGNAL")]
    change_signal: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Kind {
    Template,
    Job,
    Pack,
    Scenario,
}

impl TemplateSettings {
    pub(crate) fn apply_to(&self, options: &mut Options) {
        self.left_delimiter.iter().for_each(|text| text.clone_into(&mut options.left_delimiter));
        self.right_delimiter.iter().for_each(|text| text.clone_into(&mut options.right_delimiter));
        options.error_on_missing_key |= self.error_on_missing_key;
        options.env |= self.as_env;
        self.change_mode.iter().for_each(|mode| options.set_change_mode(mode.clone()));
        self.change_signal.iter().for_each(|signal| options.set_change_signal(signal.clone()));
    }
}

impl Settings {
    /// Whether the options say what an input is, so that its text need not.
    pub(crate) fn decide_kind(&self) -> bool {
        self.mode.is_some() || self.template.left_delimiter.is_some()
    }

    /// `None` leaves it to the project file or the scenario.
    pub(crate) fn assumes_data(&self) -> Option<bool> {
        (self.assume_data || self.no_assume_data).then_some(self.assume_data)
    }

    /// An option that was given but means nothing in a mode, and what it is for.
    pub(crate) fn misplaced(&self, mode: Mode) -> Option<&'static str> {
        let has_vars = !self.vars.is_empty() || !self.var_files.is_empty();
        match mode {
            Mode::Template if has_vars => Some("--var and --var-file are for jobspecs and packs; a template has --env"),
            Mode::Template | Mode::Job if !self.var_sources.is_empty() => Some("--var-source is for packs"),
            Mode::Template | Mode::Job if self.pack != PackSettings::default() => {
                Some("--allow-unset-vars, --ignore-missing-vars and --no-format are for packs")
            }
            Mode::Job | Mode::Pack if self.template != TemplateSettings::default() => {
                Some("the settings of a template block are for bare templates; a job has them in its own blocks")
            }
            _ => None,
        }
    }
}

pub(super) fn target() -> impl TypedValueParser<Value = Target> {
    let names = PossibleValuesParser::new(Target::ALL.iter().map(|target| target.name()));
    names.try_map(|name| Target::named(&name).ok_or("no such target"))
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected a name, `=` and a value")?;
    Ok((name.to_owned(), value.to_owned()))
}
