//! Commands that cannot start, or that are written as if a shell ran them.

use wadi_hcl::Text;

use super::task::{PlacedTask, from_task_folder, whole};
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, hcl_edits, problems};
use crate::source::span_of;

problems! {
    /// The `secrets/` folder is mounted `noexec`, so nothing in it can be run as a command, whatever its `perms`.
    NOEXEC = "command-in-secrets", job_group("", "command = \"/secrets/run.sh\"", &block("secrets/run.sh", "perms = \"755\"", "#!/bin/sh"));

    /// A template writes its file with the mode `644` unless `perms` says otherwise, so the file cannot be run as a command.
    NOT_EXECUTABLE = "command-not-executable", job_group("", "command = \"/local/run.sh\"", &block("local/run.sh", "", "#!/bin/sh"));

    /// No shell runs a task's `command`. It names one program, and `$NAME`, `|` and `&&` in `args` reach that program as text.
    NO_SHELL = "command-has-no-shell", job_group("", "command = \"echo hello\"", "");
}

const DRIVERS: [&str; 4] = ["docker", "podman", "exec", "raw_exec"];
const SHELL_OPERATORS: [&str; 6] = ["|", "&&", "||", ">", ">>", "2>&1"];

pub(super) fn check(placed: PlacedTask<'_>) -> Vec<Finding> {
    if !DRIVERS.contains(&placed.task.driver.as_str()) {
        return Vec::new();
    }
    let (entrypoint, command) = (placed.config("entrypoint"), placed.config("command"));
    let scripts = placed.run.blocks.iter().filter_map(|block| block.section.child("change_script")?.text("command"));
    let programs = entrypoint.iter().chain(&command).take(1).cloned().chain(scripts);
    let mut found: Vec<_> = programs.filter_map(|program| unstartable(placed, &program)).collect();
    if let ([], [command]) = (&entrypoint[..], &command[..]) {
        found.extend(needs_shell(placed, command));
    }
    found
}

/// A program that one of the task's templates writes.
fn unstartable(placed: PlacedTask<'_>, program: &Text) -> Option<Finding> {
    let path = from_task_folder(program).unwrap_or_else(|| program.trim_start_matches("./").to_owned());
    let (span, section) = (whole(program)?, &placed.writer_of(&path)?.section);
    let destination = section.span_of("destination");
    if path.starts_with("secrets/") {
        let help = "Nomad mounts `secrets/` with `noexec`, so the task fails with \"permission denied\". Write the script \
                    to `local/`, or run it through an interpreter such as `/bin/sh`.";
        let to_local = |span: &wadi_hcl::Span| {
            hcl_edits::rename(span, "NOMAD_SECRETS_DIR", "NOMAD_TASK_DIR")
                .or_else(|| hcl_edits::rename(span, "secrets/", "local/"))
        };
        let moved =
            to_local(&span).zip(to_local(destination)).map(|(one, other)| one.and(other).titled("Move it to `local/`"));
        let finding = NOEXEC.in_hcl(&span, "A file in `secrets/` cannot be run", help);
        return Some(finding.related("The file is written here", span_of(destination)).repair(moved));
    }
    let mode = u32::from_str_radix(section.string("perms").unwrap_or("644"), 8).ok()?;
    // These two drivers make their command executable before they start it.
    let is_made_executable = placed.task.driver.ends_with("exec")
        && placed.config("command").iter().any(|it| it.as_str() == program.as_str());
    (mode & 0o111 == 0 && !is_made_executable).then(|| {
        let help = format!(
            "The template writes it with the mode `{mode:o}`, so starting it fails with \"permission denied\"."
        );
        let repair = hcl_edits::set_strings(Repair::new("Set `perms = \"755\"`"), section, &[("perms", "755")]);
        let finding = NOT_EXECUTABLE.in_hcl(&span, format!("{} is not executable", code(program.as_str())), help);
        finding.related("The file is written here", span_of(destination)).repair(repair)
    })
}

fn needs_shell(placed: PlacedTask<'_>, command: &Text) -> Option<Finding> {
    const SHELL: &str = "For a shell, set `command = \"/bin/sh\"` and `args = [\"-c\", \"…\"]`.";
    // An image's own entrypoint may hand its arguments to a shell, and a Windows path may hold spaces.
    let is_direct = placed.task.driver.ends_with("exec");
    if command.trim().contains(' ') && !command.contains([':', '\\']) {
        let help = format!(
            "Nomad looks for a program of that whole name. Put the arguments in `args`, one in each string. {SHELL}"
        );
        return Some(
            NO_SHELL
                .in_hcl(&whole(command)?, "`command` names one program, without its arguments", help)
                .sure(is_direct),
        );
    }
    let arguments = placed.config("args");
    if arguments.iter().any(|argument| argument.starts_with('-') && argument.ends_with('c') && argument.len() < 5) {
        return None;
    }
    arguments.iter().find_map(|argument| {
        if SHELL_OPERATORS.contains(&argument.as_str()) {
            let help = format!("No shell runs the command, so the program gets it as an argument. {SHELL}");
            return Some(
                NO_SHELL
                    .in_hcl(&whole(argument)?, format!("{} has no meaning here", code(argument.as_str())), help)
                    .sure(is_direct),
            );
        }
        let start = argument.find("$NOMAD_")?;
        let name = argument[start + 1..].split(|next: char| !next.is_ascii_alphanumeric() && next != '_').next()?;
        let (span, braced) = (argument.locate(start..start + 1 + name.len())?, format!("${{{name}}}"));
        let help = format!(
            "No shell runs the command, and Nomad expands a name only between braces, as in {}.",
            code(&braced)
        );
        let finding = NO_SHELL.in_hcl(&span, format!("{} reaches the program as it is", code(span.text())), help);
        Some(finding.sure(!command.ends_with("sh")).repair(Repair::using(span_of(&span), braced)))
    })
}
