//! The `wadi` command.

mod arguments;
mod check;
mod diagnostics;
mod discover;
mod disk;
mod fields;
mod import;
mod init;
mod input;
mod link;
mod loader;
mod lsp;
mod mock;
mod mock_file;
mod project;
mod render;
mod saving;
mod secrets;
mod shown;
mod side_files;
mod snapshots;
mod steps;
mod terminal;
mod variables;
mod what_if;
mod working_folder;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::arguments::{Arguments, Command};
use crate::terminal::print;

/// The engine recurses as deep as a template does, up to its own limits.
const STACK_BYTES: usize = 256 << 20;

/// How a command ended, from best to worst. It is the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Passed = 0,
    Failed = 1,
    /// The call was wrong, or an input could not be read.
    Unusable = 2,
}

fn main() -> ExitCode {
    let command = Arguments::parse_from(arguments::with_double_dashes(std::env::args_os())).command;
    let outcome = match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| run(command)) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(error.into()),
    };
    let verdict = outcome.unwrap_or_else(|error| {
        diagnostics::print_error(&error);
        Verdict::Unusable
    });
    ExitCode::from(verdict as u8)
}

fn run(command: Command) -> Result<Verdict> {
    match command {
        Command::Render(arguments) => return render::run(&arguments),
        Command::Check(arguments) => return check::run(&arguments),
        Command::Test(arguments) => return snapshots::run(&arguments),
        Command::Lsp(arguments) => return lsp::run(arguments),
        Command::WhatIf(arguments) => return what_if::run(&arguments),
        Command::Init { folder } => init::run(&folder)?,
        Command::Mock(arguments) => mock::run(&arguments)?,
        Command::Link(arguments) => link::run(&arguments)?,
        Command::Import(arguments) => import::run(&arguments)?,
        Command::Schema => print(wadi_scenario::JSON_SCHEMA)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "wadi", &mut script);
            print(script)?;
        }
    }
    Ok(Verdict::Passed)
}
