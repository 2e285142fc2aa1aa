//! `wadi render`.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use wadi_scenario::{Content, Mode, Report, Status, Target};

use crate::arguments::Render;
use crate::loader::Loader;
use crate::terminal::{print, printable_line, say};
use crate::{Verdict, diagnostics, saving, shown, steps};

pub(crate) fn run(arguments: &Render) -> Result<Verdict> {
    let mut input = Loader::load_alone(&arguments.input, &arguments.settings)?;
    // What Nomad would take is rendered, whatever it looks like.
    let unfit = input.unfit.take().filter(|_| !arguments.json);
    let mut report = input.render();
    if let Some(unfit) = unfit.filter(|_| report.status == Status::Invalid) {
        report = unfit.report();
    }
    diagnostics::note_placeholders(&input.scenario);
    if arguments.json {
        print(serde_json::to_string_pretty(&report)? + "\n")?;
    } else {
        if arguments.out.is_none() {
            print_files(&files(&report)?, input.scenario.mode)?;
        }
        shown::use_own_names(&input, &mut report);
        diagnostics::print(&input, &report, 1);
        diagnostics::note_assumed(&report);
        steps::note(&report);
        if let Some(target) = Target::of(&input.scenario).filter(|target| *target != Target::default()) {
            let retries = target.is_vault_agent() && report.status == Status::Failed;
            say(&format!(
                "note: run as {}{}",
                shown::label(target),
                if retries { ", which would retry for ever" } else { "" }
            ));
        }
    }
    if let Some(folder) = &arguments.out {
        saving::write_within(folder, &files(&report)?)?;
    }
    let survives = report.steps.iter().all(|step| step.status == Status::Rendered);
    Ok(if report.status == Status::Rendered && survives { Verdict::Passed } else { Verdict::Failed })
}

/// The rendered files. Those of the tasks of a pack's job lie in a folder named after the jobspec.
pub(crate) fn files(report: &Report) -> Result<Vec<(String, Vec<u8>)>> {
    let own = report.files.iter().map(|(name, content)| (name.clone(), content));
    let of_tasks = report.jobs.iter().flat_map(|(job, report)| {
        report.files.iter().map(move |(name, content)| (format!("{job}.tasks/{name}"), content))
    });
    let decode = |(name, content): (String, &Content)| match content {
        Content::Text(text) => Ok((name, text.clone().into_bytes())),
        Content::Binary { base64 } => Ok((name, BASE64_STANDARD.decode(base64)?)),
    };
    own.chain(of_tasks).map(decode).collect()
}

/// A template's output goes out byte for byte, so that it can be piped. Other files each get a heading.
fn print_files(files: &[(String, Vec<u8>)], mode: Mode) -> Result<()> {
    match (mode, files) {
        (Mode::Template, [(_, bytes)]) => Ok(print(bytes)?),
        _ => Ok(print(with_headings(files))?),
    }
}

pub(crate) fn with_headings(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut text = Vec::new();
    for (name, bytes) in files {
        let gap = if bytes.is_empty() || bytes.ends_with(b"\n") { "\n" } else { "\n\n" };
        text.extend([format!("==> {} <==\n", printable_line(name)).as_bytes(), bytes, gap.as_bytes()].concat());
    }
    text
}
