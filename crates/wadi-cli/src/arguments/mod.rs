//! The command line's grammar.

mod settings;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use wadi_scenario::{Masking, Target};

pub(crate) use self::settings::{Kind, ProjectChoice, Settings};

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
    /// Write a wadi.toml for a folder, after which a bare `wadi check` checks all of it
    Init {
        #[arg(default_value = ".", value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Compare rendered files and environments with the snapshots in the repository
    Test(Test),
    /// Say what would happen to running tasks if the data that they read changed
    WhatIf(WhatIf),
    /// Write placeholders for the data that templates read and the stores lack
    Mock(Mock),
    /// Turn files into a permalink, or a permalink back into files
    Link(Link),
    /// Fill mock stores from replies and exports of Consul, Vault and Nomad, or from .env files
    Import(Import),
    /// Serve an editor as a language server, on standard input and output
    Lsp(Lsp),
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
    #[arg(default_value = ".", value_name = "PATH")]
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
    /// Apply the fixes that keep the author's meaning, then report what is left
    #[arg(long)]
    pub(crate) fix: bool,
    /// Like --fix, but also apply the fixes that guess at the meaning
    #[arg(long)]
    pub(crate) unsafe_fixes: bool,
    /// List only the inputs whose verdict or rendered files would change on this target, and say why
    #[arg(long, value_name = "TARGET", value_parser = settings::target())]
    #[arg(conflicts_with_all = ["fix", "unsafe_fixes", "deny_warnings"])]
    pub(crate) upgrade_to: Option<Target>,
    /// The file that standard input stands in for
    #[arg(long, value_name = "PATH")]
    pub(crate) stdin_filename: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) log: Log,
    #[command(flatten)]
    pub(crate) settings: Settings,
}

#[derive(Args)]
pub(crate) struct Lsp {
    /// The address of the Wadi page, for links
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    pub(crate) base: String,
    /// Accepted, since some editors always give it
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    pub(crate) settings: Settings,
}

/// How much is printed.
#[derive(Args)]
pub(crate) struct Log {
    /// Say what was skipped, assumed or never run, and explain each absent entry
    #[arg(long, short)]
    pub(crate) verbose: bool,
    /// Print the values of Vault's secrets and Nomad's variables, which are otherwise masked
    #[arg(long)]
    pub(crate) show_secrets: bool,
}

#[derive(Args)]
pub(crate) struct Test {
    /// Templates, jobspecs, packs, scenarios, and folders to search for them
    #[arg(default_value = ".", value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// Write the snapshots, and remove those that have no input any more
    #[arg(long, short)]
    pub(crate) update: bool,
    #[command(flatten)]
    pub(crate) log: Log,
    #[command(flatten)]
    pub(crate) settings: Settings,
}

#[derive(Args)]
pub(crate) struct WhatIf {
    /// Templates, jobspecs, packs, scenarios, and folders to search for them
    #[arg(default_value = ".", value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// The whole stores after a planned change. Without it, the obvious accidents are tried
    #[arg(long, value_name = "FILE")]
    pub(crate) to: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) settings: Settings,
}

#[derive(Args)]
pub(crate) struct Mock {
    /// Templates, jobspecs, packs, scenarios, and folders to search for them
    #[arg(default_value = ".", value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// The stores file to add to or create. Without it, the placeholders are printed
    #[arg(long, value_name = "FILE")]
    pub(crate) into: Option<PathBuf>,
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
    /// One line for each problem
    Short,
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

impl Masked {
    pub(crate) fn masking(chosen: &[Self]) -> Masking {
        let has = |masked| chosen.contains(&masked) || chosen.contains(&Self::All);
        let secrets = has(Self::Secrets);
        Masking {
            vault: secrets,
            nomad: secrets,
            replies: secrets,
            consul: has(Self::Consul),
            env: has(Self::Env),
            vars: has(Self::Vars),
        }
    }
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
    /// Replace these imported values with placeholders of the same shape. Alone, it means all
    #[arg(long, value_enum, value_delimiter = ',', value_name = "VALUES")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    pub(crate) mask: Vec<Masked>,
    /// Only list what would change
    #[arg(long)]
    pub(crate) dry_run: bool,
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
