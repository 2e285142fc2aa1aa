//! What will go wrong once the data changes, as far as that shows without a step.

use bstr::ByteSlice;
use wadi_reads::Dependency;

use super::task::PlacedTask;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, problems};
use crate::run::job::BlockRun;
use crate::run::steps::{ChangeMode, Reaction};
use crate::run::template::TemplateRun;
use crate::source::loose;

problems! {
    /// A change of any data runs all of the task's templates again. One that prints the time or something random then gives new
    /// bytes, and its `change_mode` fires although none of its values changed.
    NEW_EACH_TIME = "output-differs-each-render", job_template(r#"# {{ timestamp }} {{ key "app/name" }}"#);

    /// Nomad puts a new file in the place of the old one, and a container that mounts that one file keeps the old one. Mount
    /// the folder instead.
    MOUNTED_FILE = "mounted-file-goes-stale",
        job_group(
            "",
            "volumes = [\"local/app.conf:/etc/app.conf\"]",
            &block("local/app.conf", "change_mode = \"signal\"\nchange_signal = \"SIGHUP\"", r#"{{ key "app/name" }}"#),
        );

    /// A secret is read again only near the end of its lease. A `wait` that is longer than the lease holds the new file back until
    /// the old secret has expired.
    LONG_WAIT = "wait-outlasts-lease",
        job_task(&format!("vault {{}}\n{}", block("secrets/a", "wait {\nmin = \"800h\"\nmax = \"800h\"\n}", r#"{{ with secret "kv/app" }}{{ .Data.user }}{{ end }}"#)));
}

/// Functions that give another result at each call.
const UNSTEADY: [&str; 7] =
    ["timestamp", "sprig_ago", "sprig_randInt", "sprig_shuffle", "sprig_bcrypt", "sprig_htpasswd", "sprig_encryptAES"];
/// So do all whose names begin with this.
const GENERATORS: &str = "sprig_gen";
const MAX_MOUNTS: usize = 100;

pub(super) fn check(placed: PlacedTask<'_>) -> Vec<Finding> {
    let watched = || {
        placed.run.blocks.iter().filter(|block| !block.is_once()).filter_map(|block| Some((block, block.run.as_ref()?)))
    };
    if watched().all(|(_, run)| run.last.reads.is_empty()) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (block, run) in watched() {
        let reaction = Reaction::of_block(&block.section);
        found.extend(new_each_time(run, &reaction.mode).into_iter().chain(long_wait(block, run, &reaction)));
        if matches!(reaction.mode, ChangeMode::Signal(_) | ChangeMode::Script) && !run.last.reads.is_empty() {
            found.extend(mounted_alone(placed, block));
        }
    }
    found
}

/// For a template of a task that watches some data.
pub(crate) fn new_each_time(run: &TemplateRun, mode: &ChangeMode) -> Option<Finding> {
    let text = &run.block.source.text;
    let effect = match mode {
        // Reading the tags again would take a quarter of a small render.
        _ if !UNSTEADY.iter().chain([&GENERATORS]).any(|name| text.as_bytes().contains_str(name)) => return None,
        ChangeMode::Restart => "restarts",
        ChangeMode::Signal(_) => "gets its signal",
        ChangeMode::Script => "runs its script",
        ChangeMode::Noop => return None,
    };
    let (tag, name) = loose::tags(text, run.block.delimiters()).find_map(|tag| {
        let inside = tag.inside.of(text);
        // A layout without minutes or seconds seldom gives new text.
        let is_coarse =
            inside.contains("timestamp \"") && !["04", "05", "unix"].iter().any(|part| inside.contains(part));
        let name =
            loose::names(inside).into_iter().find(|name| UNSTEADY.contains(name) || name.starts_with(GENERATORS))?;
        (!is_coarse && !inside.trim_start().starts_with("/*")).then_some((tag.inside, name))
    })?;
    let help = format!(
        "Nomad runs all of a task's templates again whenever any data that one of them reads changes, and also each time that it \
         reads a Vault secret again. The task then {effect} although none of its values changed. Remove the call, or put it in a \
         template with `once = true`."
    );
    let place = run.block.source.locate(tag)?;
    Some(
        NEW_EACH_TIME
            .at(place.span, format!("{} gives other bytes at every render", code(name)), help)
            .in_file(place.file),
    )
}

fn mounted_alone(placed: PlacedTask<'_>, block: &BlockRun) -> Option<Finding> {
    let path =
        block.destination.in_task.as_deref().filter(|_| matches!(placed.task.driver.as_str(), "docker" | "podman"))?;
    let mounts = placed.task.section.child("config")?.children("mount").flat_map(|mount| mount.texts("source"));
    let mut sources = placed.config("volumes").into_iter().chain(mounts).take(MAX_MOUNTS);
    let span = sources.find_map(|volume| {
        let source = volume.split(':').next()?;
        (source.trim_start_matches("./") == path).then(|| volume.locate(0..source.len()))?
    })?;
    let help = "Nomad writes a new file and puts it in the place of the old one. A container that mounts only this file keeps the old \
                one until it restarts, so the task reloads the old text. Mount the folder that holds the file, or read it from `/local`.";
    Some(MOUNTED_FILE.in_hcl(&span, format!("The container will not see changes to {}", code(path)), help))
}

fn long_wait(block: &BlockRun, run: &TemplateRun, reaction: &Reaction) -> Option<Finding> {
    let wait = block.section.child("wait")?;
    let secrets = run
        .last
        .reads
        .iter()
        .filter(|read| matches!(*read.dependency, Dependency::VaultRead { .. } | Dependency::VaultWrite { .. }));
    let lease =
        secrets.filter_map(|read| read.value.field("LeaseDuration").as_int()).filter(|lease| *lease > 0).min()?;
    let help = format!(
        "Nomad reads the secret again near the end of its lease of {lease} s, and then holds the new file back for at least {} s. \
         The task uses an expired secret meanwhile. Shorten the `wait`, or lengthen the lease.",
        reaction.wait
    );
    (reaction.wait >= lease)
        .then(|| LONG_WAIT.in_hcl(wait.span_of("min"), "This wait is longer than the secret's lease", help))
}
