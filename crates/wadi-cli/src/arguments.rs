//! The command line's grammar.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use wadi_scenario::{Mode, Options};

/// A dry run for Nomad templates, jobspecs and packs, against mock Consul, Vault and Nomad stores.
#[derive(Parser)]
#[command(name = "wadi", version, after_help = EXIT_STATUS)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 if it renders, 1 if it does not, 2 for a bad call or an unreadable input.";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Render a template, a jobspec, a pack or a scenario
    Render(Render),
    /// Report the problems of many templates, jobspecs, packs and scenarios
    Check(Check),
    /// Turn files into a permalink, or a permalink back into files
    Link(Link),
    /// Fill mock stores from replies and exports of Consul, Vault and Nomad, or from .env files
    Import(Import),
    /// Print the JSON Schema of a scenario
    Schema,
    /// Print a script that completes wadi's commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(crate) struct Render {
    /// A template, a jobspec, a pack's folder, a scenario, a permalink, or - for standard input
    pub(crate) input: PathBuf,
    /// Print the whole report as JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Write the rendered files into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) settings: Settings,
}

#[derive(Args)]
pub(crate) struct Check {
    /// Templates, jobspecs, packs, scenarios, and folders to search for them
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// Whom the report is for
    #[arg(long, value_enum, default_value = "text", default_value_if("json", "true", "json"))]
    pub(crate) format: CheckFormat,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub(crate) deny_warnings: bool,
    /// Apply the fixes that edit source files, then report what is left
    #[arg(long)]
    pub(crate) fix: bool,
    #[command(flatten)]
    pub(crate) settings: Settings,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum CheckFormat {
    /// For people
    #[value(alias = "human")]
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Args)]
pub(crate) struct Link {
    /// What to link to, as for render; or a permalink, to print its scenario
    pub(crate) input: PathBuf,
    /// The address of the Wadi page. Without it, only the link's #v1= part is printed
    #[arg(long, alias = "base-url", value_name = "URL", default_value = "", hide_default_value = true)]
    pub(crate) base: String,
    /// Replace these values with placeholders of the same shape
    #[arg(long, value_enum, value_delimiter = ',', value_name = "VALUES")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "secrets")]
    pub(crate) mask: Vec<Masked>,
    /// Write the files and the scenario into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) out: Option<PathBuf>,
    /// Let --out replace files that exist and have other contents
    #[arg(long, requires = "out")]
    pub(crate) force: bool,
    #[command(flatten)]
    pub(crate) settings: Settings,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Masked {
    /// Vault's secrets, Nomad's variables and mocked replies
    Secrets,
    /// The values of Consul's keys
    Consul,
    Env,
    Vars,
    All,
}

#[derive(Args)]
pub(crate) struct Import {
    /// Replies, exports or .env files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// The stores file or scenario to update or create. Without it, the stores are printed
    #[arg(long, value_name = "FILE")]
    pub(crate) into: Option<PathBuf>,
    /// The path that a reply of Vault was read from, such as secret/app. Give one for each such reply, in order
    #[arg(long = "vault-path", value_name = "PATH")]
    pub(crate) vault_paths: Vec<String>,
    /// Only list what would change
    #[arg(long)]
    pub(crate) dry_run: bool,
}

/// What is added to an input to make its scenario.
#[derive(Args)]
#[command(next_help_heading = "Inputs")]
pub(crate) struct Settings {
    /// Mock data: a stores file, a scenario, or anything that import reads without a Vault path
    #[arg(long, value_name = "FILE")]
    pub(crate) stores: Vec<PathBuf>,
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
    pub(crate) template: TemplateSettings,
    #[command(flatten)]
    pub(crate) pack: PackSettings,
}

#[derive(Args, Default, PartialEq)]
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
#[derive(Args, Default, PartialEq)]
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
    }
}

impl Settings {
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

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected a name, `=` and a value")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// Turns Nomad's spellings, such as `-var-file=f`, into clap's.
pub(crate) fn with_double_dashes(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut in_options = true;
    arguments.map(move |argument| {
        in_options &= argument != "--";
        let name = argument.to_str().and_then(|text| text.split('=').next());
        if in_options && matches!(name, Some("-var" | "-var-file" | "-var-source" | "-json")) {
            OsString::from_iter([OsString::from("-"), argument])
        } else {
            argument
        }
    })
}
