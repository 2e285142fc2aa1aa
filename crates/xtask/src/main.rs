//! Wadi's chores, run as `cargo xtask TASK`. Each task installs the tools that it needs.

mod bench;
mod checks;
mod fuzz;
mod hunt;
mod oracle;
mod release;
mod server;
mod shell;
mod site;
mod tools;
mod wasm;

use std::process::ExitCode;

use anyhow::{Result, bail};
use pico_args::Arguments;

use crate::server::Server;
use crate::site::Build;

const USAGE: &str = "\
Usage: cargo xtask TASK

  serve [--port N] [BUILD]      build the site and serve it on this computer (port 8080)
  dist [BUILD]                  write the site to dist/ and the npm package to pkg/
  test [BUILD] [STAGE [FILE…]]  run every check, or one stage: lint, rust, package or browser
  test oracle                   run the tests that need real Nomad, Consul and Vault, and so root
  test [BUILD] install          install the committed command with cargo and from npm, and try it
  bench [BUILD] [PART]          measure everything, or one part: speed, scaling, limits, editor or page
  fuzz TARGET [--seconds N]     fuzz template, decoders, job, pack or import (600 seconds)
  record [ARGUMENT…]            record cases on real Nomad, Consul and Vault; with no argument, say how
  hunt [--seed N] [--count N]   compare Wadi with Nomad on random templates
       [--with TEXT…] [--print] only those that mention a text; only print them

BUILD is one of:
  --release          optimised, with pkg/; the default, except for serve
  --quick --engine   unoptimised, without pkg/; the default for serve
  --quick            the same, reusing the last engine
  --no-build         use dist/ as it is";

fn main() -> ExitCode {
    match run(Arguments::from_env()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut arguments: Arguments) -> Result<()> {
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    std::env::set_current_dir(shell::root())?;
    match arguments.subcommand()?.as_deref() {
        Some("serve") => serve(arguments),
        Some("dist") => dist(arguments),
        Some("test") => test(arguments),
        Some("bench") => bench(arguments),
        Some("fuzz") => fuzz(arguments),
        Some("record") => oracle::record(&arguments.finish()),
        Some("hunt") => hunt(arguments),
        Some(task) => bail!("there is no task `{task}`\n\n{USAGE}"),
        None => bail!("name a task\n\n{USAGE}"),
    }
}

fn serve(mut arguments: Arguments) -> Result<()> {
    let build = Build::from_arguments(&mut arguments).unwrap_or(Build::Quick { fresh_engine: true });
    let port = arguments.opt_value_from_str("--port")?.unwrap_or(8080);
    refuse_leftovers(arguments)?;
    // Binding first reports a busy port before the long build rather than after it.
    let server = Server::bind(port, "/")?;
    site::build(build)?;
    println!("Wadi is at {}", server.url());
    server.run();
    Ok(())
}

fn dist(mut arguments: Arguments) -> Result<()> {
    let build = Build::from_arguments(&mut arguments).unwrap_or(Build::Release);
    refuse_leftovers(arguments)?;
    site::build(build)
}

fn test(mut arguments: Arguments) -> Result<()> {
    let build = Build::from_arguments(&mut arguments).unwrap_or(Build::Release);
    let stage = arguments.subcommand()?;
    checks::run(stage.as_deref(), build, &arguments.finish())
}

fn bench(mut arguments: Arguments) -> Result<()> {
    let build = Build::from_arguments(&mut arguments).unwrap_or(Build::Release);
    let part = arguments.subcommand()?;
    refuse_leftovers(arguments)?;
    site::build(build)?;
    bench::run(part.as_deref())
}

fn fuzz(mut arguments: Arguments) -> Result<()> {
    let seconds = arguments.opt_value_from_str("--seconds")?.unwrap_or(600);
    let target: String = arguments.free_from_str()?;
    refuse_leftovers(arguments)?;
    fuzz::run(&target, seconds)
}

fn hunt(mut arguments: Arguments) -> Result<()> {
    let hunt = hunt::Hunt {
        seed: arguments.opt_value_from_str("--seed")?.unwrap_or(1),
        count: arguments.opt_value_from_str("--count")?.unwrap_or(300),
        mentions: arguments.values_from_str("--with")?,
    };
    let only_print = arguments.contains("--print");
    refuse_leftovers(arguments)?;
    if only_print { hunt::print_probes(&hunt) } else { hunt::run(&hunt) }
}

fn refuse_leftovers(arguments: Arguments) -> Result<()> {
    match arguments.finish().first() {
        Some(extra) => bail!("unexpected argument {extra:?}\n\n{USAGE}"),
        None => Ok(()),
    }
}
