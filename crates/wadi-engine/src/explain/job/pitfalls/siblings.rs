//! Templates of one task that get in each other's way.

use wadi_reads::{Dependency, Read};

use super::task::PlacedTask;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, MAX_PER_CHECK, Repair, hcl_edits, problems};
use crate::run::job::BlockRun;
use crate::run::template::TemplateRun;
use crate::source::{loose, span_of};

problems! {
    /// Templates with `once` and those without each replace all variables from templates when they finish, so the variables of
    /// whichever finishes first are lost. Wadi shows the likelier outcome.
    ONCE_RACE = "once-loses-variables",
        job_group("", "", &(block("local/a.env", "env = true\nonce = true", "A=1") + &block("local/b", "", "{{ key \"app/name\" }}")));

    /// A task's templates run in no fixed order, so `file` fails now and then on what another template writes.
    FILE_RACE = "file-of-sibling-template", job(&format!(
        "job \"example\" {{\ntask \"main\" {{\ndriver = \"raw_exec\"\nconfig {{ command = \"true\" }}\n{}{}}}\n}}\n",
        block("local/a", "", "a"), block("local/b", "", "{{ file (print (env \"NOMAD_TASK_DIR\") \"/a\") }}")));

    /// Each template that calls `pkiCert` gets a certificate of its own, so a key from one does not fit the certificate of another.
    SPLIT_CERTIFICATE = "certificate-issued-twice", job_group("", "", &format!("vault {{}}\n{}{}",
        block("secrets/cert.pem", "", "{{ with pkiCert \"pki/issue/web\" }}{{ .Cert }}{{ end }}"),
        block("secrets/key.pem", "", "{{ with pkiCert \"pki/issue/web\" }}{{ .Key }}{{ end }}")));

    /// A variable that a template sets with `env = true` exists only in the task's process. Other templates cannot read it.
    SET_BY_SIBLING = "env-of-sibling-template",
        job_group("", "", &(block("local/a.env", "env = true", "TIER_NAME=gold") + &block("local/b", "", "{{ env \"TIER_NAME\" }}")));

    /// A file of `NAME=value` lines sets variables only with `env = true`.
    ENV_NOT_READ = "env-file-not-read", job_group("", "", &block("secrets/app.env", "", "TIER=gold"));
}

/// Of a task's templates, this many are compared with each other.
const MAX_BLOCKS: usize = 100;

type Sibling<'a> = (&'a BlockRun, &'a TemplateRun);

pub(super) fn check(placed: PlacedTask<'_>) -> Vec<Finding> {
    let all: Vec<Sibling<'_>> =
        placed.run.blocks.iter().filter_map(|block| Some((block, block.run.as_ref()?))).take(MAX_BLOCKS).collect();
    let of_one = |one: &Sibling<'_>| [file_race(*one, &all), set_by_sibling(*one, &all), env_not_read(placed, *one)];
    [once_race(&all), split_certificate(&all)]
        .into_iter()
        .chain(all.iter().flat_map(of_one))
        .flatten()
        .take(MAX_PER_CHECK)
        .collect()
}

fn once_race(all: &[Sibling<'_>]) -> Option<Finding> {
    let (setter, _) = all.iter().find(|(_, run)| run.block.env)?;
    let (other, _) = all.iter().find(|(block, _)| block.is_once() != setter.is_once())?;
    let help = "Nomad renders the templates with `once` apart from the others, and each side replaces all variables from \
                templates when it finishes. Which finishes last changes from run to run. Set `once` on all of the task's \
                templates, or on none.";
    let settings =
        all.iter().filter(|(block, _)| block.is_once()).filter_map(|(block, _)| block.section.argument("once"));
    let repair =
        settings.fold(Repair::new("Remove `once`"), |repair, once| repair.replace(span_of(&once.attribute.span()), ""));
    let finding = ONCE_RACE.in_hcl(setter.section.span_of("env"), "The task may start without these variables", help);
    Some(finding.related("This template is on the other side", span_of(&other.section.block.header)).repair(repair))
}

/// Where a part of a template was typed, in the jobspec or in a file that it reads.
fn at(run: &TemplateRun, finding: Finding) -> Option<Finding> {
    let typed = run.block.source.locate(finding.span)?;
    Some(finding.moved_to(typed.span).in_file(typed.file))
}

fn file_race((_, run): Sibling<'_>, all: &[Sibling<'_>]) -> Option<Finding> {
    run.last.reads.iter().enumerate().find_map(|(position, read)| {
        let Dependency::File { path } = &*read.dependency else { return None };
        let (_, writer) = all.iter().find(|(block, _)| block.destination.host == *path)?;
        // By the time that any data arrives, every template that reads nothing has been written.
        let waits = run.last.reads[..position].iter().any(|earlier| !matches!(*earlier.dependency, Dependency::File { .. }));
        let help = "Nomad runs a task's templates in no fixed order, and `file` kills the task if the file is not there yet. \
                    Read the data from its store in both templates, or keep the shared text in an HCL local.";
        let finding = FILE_RACE.at(read.span, "This file may not have been written yet", help);
        at(run, finding.sure(!waits || !writer.last.reads.is_empty()))
    })
}

fn split_certificate(all: &[Sibling<'_>]) -> Option<Finding> {
    const KEYS: [&str; 2] = [".Key", ".private_key"];
    const CERTIFICATES: [&str; 2] = [".Cert", ".certificate"];
    let only = |wanted: [&'static str; 2], other: [&'static str; 2]| {
        let has =
            |run: &TemplateRun, fields: [&str; 2]| fields.iter().any(|field| run.block.source.text.contains(field));
        all.iter()
            .filter(move |(_, run)| has(run, wanted) && !has(run, other))
            .filter_map(|(_, run)| Some((*run, issuing(run)?)))
    };
    let (run, (read, path)) = only(KEYS, CERTIFICATES).next()?;
    let mut others = only(CERTIFICATES, KEYS).filter(|(_, (_, other))| *other == path).peekable();
    if others.peek().is_none() || others.any(|(_, (other, _))| other.dependency == read.dependency) {
        return None;
    }
    let help = "Vault issues a new certificate and key for each of these calls, so this key does not fit the certificate that \
                the other template writes. Write both from one template, or call `secret` with exactly the same arguments \
                in both, which Nomad then asks Vault for only once.";
    at(run, SPLIT_CERTIFICATE.at(read.span, "This key belongs to another certificate", help))
}

/// The read with which a template has Vault issue a certificate, and its path.
fn issuing(run: &TemplateRun) -> Option<(&Read, &str)> {
    run.best_informed().reads.iter().find_map(|read| match &*read.dependency {
        Dependency::Certificate { path, .. } => Some((read, path.as_str())),
        Dependency::VaultWrite { path, .. } if path.contains("/issue/") => Some((read, path.as_str())),
        _ => None,
    })
}

fn set_by_sibling((_, run): Sibling<'_>, all: &[Sibling<'_>]) -> Option<Finding> {
    let (text, setters) = (&run.block.source.text, all.iter().filter(|(_, other)| other.block.env));
    setters.clone().next()?;
    loose::tags(text, run.block.delimiters()).take(MAX_BLOCKS).find_map(|tag| {
        let (name, _) = tag.inside.of(text).split_once("env \"")?.1.split_once('"')?;
        let is_set = setters.clone().flat_map(|(_, other)| other.assignments.iter().take(MAX_BLOCKS)).any(|it| it.key == name);
        let help = "Nomad reads the output of `env = true` templates only after all templates have rendered, so `env` gives an \
                    empty string here. Read the value from its store again, or set it in the task's `env` block.";
        let finding = || SET_BY_SIBLING.at(tag.inside, format!("{} is set by a template, too late for this call", code(name)), help);
        (is_set && !run.task.env.contains_key(name)).then(finding).and_then(|finding| at(run, finding))
    })
}

fn env_not_read(placed: PlacedTask<'_>, (block, run): Sibling<'_>) -> Option<Finding> {
    let name = block.destination.seen.rsplit('/').next().filter(|name| name.ends_with(".env") || *name == "env")?;
    let task_text = placed.task.section.block.body.span().text();
    if block.section.argument("env").is_some()
        || !run.last.output.contains(&b'=')
        || task_text.matches(name).count() > 1
    {
        return None;
    }
    let help =
        "Nothing else in the task names this file. Nomad sets environment variables from it only with `env = true`.";
    let repair =
        hcl_edits::add_lines(Repair::new("Add `env = true`"), block.section.block.body.span(), &["env = true"]);
    let finding = ENV_NOT_READ.in_hcl(block.section.span_of("destination"), "This file sets no variables", help);
    Some(finding.sure(false).repair(repair))
}
