//! A template's `destination` and `source`.

use wadi_hcl::Value;
use wadi_jobspec::{Argument, Environment, Mounts, Section, Task, TaskFile, references};

use super::environment::unknown_name;
use super::namesake;
use crate::dialect::Variables;
use crate::explain::problem::limits::MOCK_MISSING;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, hcl_edits, problems};
use crate::run::job::{BlockFault, BlockRun};
use crate::source::span_of;

problems! {
    /// A container sees only `local/`, `secrets/` and the shared `../alloc/`. Any other destination, an absolute one
    /// included, is written into the task's folder on the host, where the task never finds it.
    UNSEEN = "destination-unseen", job_writing("/etc/shop/shop.conf", "workers = 4");

    /// Nomad expands the names that it knows in `destination`, and keeps any other as part of the path.
    UNEXPANDED = "destination-unexpanded", job_writing("${NOMAD_SECRET_DIR}/file.env", "A=1");

    /// A template reads and writes only inside its task's folder and the allocation's shared one.
    pub(super) ESCAPES = "path-escapes", job_writing("../app.conf", "workers = 4");

    /// A destination is a folder, lies below another template's file or comes out the same as another's, or its `perms`
    /// go above `0777`.
    UNWRITABLE = "destination-unwritable", job_writing("${NOMAD_TASK_DIR}", "workers = 4");

    /// `source` names a file in the task's folder on the client, such as an artifact. It does not read a file beside the
    /// jobspec: `data = file(…)` does that.
    SOURCE = "source-not-on-client", job_task("      template {\n        source      = \"app.tpl\"\n        destination = \"local/a\"\n      }");
}

const WITHIN_REACH: &str = "A template reaches only its task's own folder, such as `local/` and `secrets/`, and the shared `${NOMAD_ALLOC_DIR}`.";

/// In a destination, this many `$` are looked at.
const MAX_SIGNS: usize = 20;

/// Why the client cannot use one of a task's `blocks`. `files` are those beside the jobspec.
pub(super) fn refused(block: &BlockRun, fault: &BlockFault, blocks: &[BlockRun], files: &Variables) -> Finding {
    let BlockRun { section, destination, .. } = block;
    let (span, source) = (section.span_of("destination"), block.source.as_ref().unwrap_or(destination));
    match fault {
        BlockFault::SourceEscapes => escapes(section, "source", source),
        BlockFault::DestinationEscapes => escapes(section, "destination", destination),
        BlockFault::DataAndSource => {
            let help = "The server accepts a block with both, but the client then fails the task. Keep one of them.";
            let removal =
                |source: &Argument| Repair::new("Remove `source`").replace(span_of(&source.attribute.span()), "");
            SOURCE
                .in_hcl(section.span_of("source"), "This template has both `data` and `source`", help)
                .repair(section.argument("source").map(removal))
        }
        BlockFault::SourceUnmocked(name) => unmocked_source(section, source, name),
        BlockFault::SourceMissing => missing_source(section, source, files),
        BlockFault::DestinationIsFolder => {
            UNWRITABLE.in_hcl(span, "This destination is a folder", "It needs the name of a file at its end.")
        }
        BlockFault::SpecialBits => {
            let help =
                "The server accepts setuid, setgid and sticky bits, but the client writes only modes up to `0777`.";
            UNWRITABLE.in_hcl(section.span_of("perms"), "The client cannot write a file with this mode", help)
        }
        BlockFault::BelowFile(above) => {
            let help = "One path cannot be both a file and a folder.";
            with_other(
                UNWRITABLE.in_hcl(span, "This destination lies below another template's file", help),
                &blocks[*above],
            )
        }
    }
}

/// `name` is that of the argument.
fn escapes(section: &Section, name: &str, file: &TaskFile) -> Finding {
    let help = format!("On the host, this is the path {}. {WITHIN_REACH}", code(tail(&file.host)));
    ESCAPES.in_hcl(section.span_of(name), format!("This {name} lies outside the task's folders"), help)
}

/// The end of a long path, which is the part that tells.
fn tail(path: &str) -> String {
    const SHOWN: usize = 50;
    match path.len().checked_sub(SHOWN) {
        Some(start @ 1..) => format!("…{}", &path[path.ceil_char_boundary(start)..]),
        _ => path.to_owned(),
    }
}

/// A source that an artifact or another task could bring, but that the scenario has no file `name` for.
fn unmocked_source(section: &Section, source: &TaskFile, name: &str) -> Finding {
    let help = format!(
        "An artifact or another task may put this file there, and Wadi runs neither. Add a file {} beside the jobspec to stand in for it.",
        code(name)
    );
    let title = format!("Wadi does not know what {} holds", code(&*source.written));
    MOCK_MISSING
        .in_hcl(section.span_of("source"), title, help)
        .absent(format!("file {name}"))
        .repair(hcl_edits::add_file(name, ""))
}

/// A source that nothing could bring. `files` are those beside the jobspec.
fn missing_source(section: &Section, source: &TaskFile, files: &Variables) -> Finding {
    let span = section.span_of("source");
    let beside = source.in_task.as_ref().filter(|path| files.contains_key(*path));
    let beside = beside.or_else(|| namesake(&source.host, files));
    let repair = beside.zip(section.argument("source")).map(|(name, argument)| {
        let call = format!("file({})", Value::from(name.as_str()));
        let repair = Repair::new(format!("Use {}", code(format!("data = {call}"))));
        repair.replace(span_of(&argument.attribute.name_span), "data").replace(span_of(span), call)
    });
    let help = "`source` is a path in the task's folder on the client, which starts out empty unless an `artifact` fills it. \
                To send a file along with the job, write `data = file(\"…\")`.";
    SOURCE.in_hcl(span, format!("There is no {} on the client", code(&*source.written)), help).repair(repair)
}

/// A block that writes the same file as an earlier one.
pub(super) fn overwritten(BlockRun { section, destination, .. }: &BlockRun, first: &BlockRun) -> Finding {
    let title = format!("Two templates write {}", code(&destination.seen));
    let help = "The server compares destinations as they are written, so it accepts the job. One file then overwrites \
                the other.";
    with_other(UNWRITABLE.in_hcl(section.span_of("destination"), title, help), first)
}

fn with_other(finding: Finding, other: &BlockRun) -> Finding {
    finding.related("The other template", span_of(other.section.span_of("destination")))
}

pub(super) fn check_destination(
    task: &Task,
    mounts: &Mounts,
    template: &BlockRun,
    environment: &Environment,
) -> Option<Finding> {
    unexpanded(&template.destination, environment).or_else(|| unseen(task, mounts, template))
}

fn unexpanded(destination: &TaskFile, environment: &Environment) -> Option<Finding> {
    let written = &destination.written;
    if let Some((range, name)) = references(written).find(|(_, name)| environment.get(name).is_none()) {
        return unknown_name(UNEXPANDED, written, range, name, "stays in the path as it is", environment.names());
    }
    // `$NAME` and `${ NAME }` look like what Nomad expands.
    written.match_indices('$').take(MAX_SIGNS).find_map(|(start, _)| {
        let rest = &written[start + 1..];
        let inside = rest.trim_start_matches(['{', ' ']);
        let name = inside
            .split(|next: char| !next.is_ascii_alphanumeric() && next != '_')
            .next()
            .filter(|name| environment.get(name).is_some())?;
        let length = if rest.starts_with('{') { rest.find('}')? + 1 } else { name.len() };
        let (span, proper) = (written.locate(start..start + 1 + length)?, format!("${{{name}}}"));
        let is_expanded = references(&written[start..=start + length]).next().is_some();
        let help = format!("Nomad expands a name only in the form {}, with braces and without spaces.", code(&proper));
        let finding = UNEXPANDED.in_hcl(&span, format!("{} stays in the path as it is", code(span.text())), help);
        (!is_expanded).then(|| finding.repair(Repair::using(span_of(&span), proper)))
    })
}

fn unseen(task: &Task, mounts: &Mounts, BlockRun { section, destination, .. }: &BlockRun) -> Option<Finding> {
    let span = section.span_of("destination");
    let path = destination.in_task.as_deref().filter(|_| !destination.visible && !destination.is_folder())?;
    // Nomad itself reads an env file, on the host.
    if section.flag("env") == Some(true) || mounts.cover(destination) {
        return None;
    }
    let moved = |title: String, to: &str| {
        Repair::new(title).replace(span_of(span), Value::from(to).to_string().replacen("$${", "${", 1))
    };
    let title = format!("The container cannot see {}", code(&*destination.written));
    if let Some(rest) = path.strip_prefix("alloc/") {
        let shared = format!("${{NOMAD_ALLOC_DIR}}/{rest}");
        let help = "This is a folder named `alloc` inside the task's own, and the container's `/alloc` is another one: the shared folder.";
        return Some(UNSEEN.in_hcl(span, title, help).repair(moved(format!("Use {}", code(&shared)), &shared)));
    }
    let local = format!("local/{path}");
    let help = format!(
        "A destination is relative to the task's folder on the host, even if it starts with `/`. A {} task sees only `local/`, \
         `secrets/` and `../alloc/` of that. Write the file there, and mount it if the program wants it elsewhere.",
        task.driver
    );
    let mounted = task.section.child("config").filter(|_| destination.written.starts_with('/')).and_then(|config| {
        let repair = moved(format!("Write it to `local/` and mount it at {}", code(&*destination.written)), &local);
        let volume = Value::from(format!("{local}:/{path}")).to_string();
        match config.argument("volumes").map(|volumes| &volumes.attribute.expr) {
            Some(list) => list.as_tuple().map(|_| repair.insert(list.span().start + 1, volume + ", ")),
            None => hcl_edits::add_lines(repair, config.block.body.span(), &[&format!("volumes = [{volume}]")]),
        }
    });
    Some(UNSEEN.in_hcl(span, title, help).repair(mounted).repair(moved(format!("Use {}", code(&local)), &local)))
}
