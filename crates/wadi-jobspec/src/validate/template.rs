//! The rules of `template` blocks.

use crate::path::leaves_allocation;
use crate::review::{Review, Seen, rules};
use crate::{Rule, Section};

pub(super) fn check_all(review: &mut Review, task: &Section) {
    let mut seen = Seen::default();
    for (template, position) in task.children("template").zip(1..) {
        let destination = template.field("destination");
        review.template = Some(destination.to_string()).filter(|destination| !destination.is_empty());
        review.list(format_args!("Template {position} validation failed: "), &|review| {
            files(review, template);
            change_mode(review, template);
            settings(review, template);
        });
        let Some((first, place)) = seen.add(destination.text(), destination.span()) else { continue };
        rules! { review, Template:
            true => [destination], "Template {position} has same destination as {first}",
                "Each template of a task needs a file of its own. Several `env = true` files are all read.",
                titled("Two templates have this destination"), repeats(place), rule(Rule::RepeatedDestination(place.clone()));
        }
    }
    review.template = None;
}

fn files(review: &mut Review, template: &Section) {
    let [source, data, destination] = template.fields(["source", "data", "destination"]);
    rules! { review, Template:
        source.is_empty() && data.is_empty() => [data], "Must specify a source path or have an embedded template",
            "Give it `data`, or a `source` on the client. Empty `data` counts as none.",
            titled("This template has no text"), rule(Rule::TemplateWithoutText);
        destination.is_empty() => [destination], "Must specify a destination for the template",
            "Every template is written to a file, even one that only sets variables with `env = true`.",
            titled("This template has no `destination`"), set(&destination, "local/out"),
            rule(Rule::TemplateWithoutDestination(template.block.body.span().clone()));
    }
    rules! { review, Destination:
        leaves_allocation(destination.text()) => [destination], "destination escapes allocation directory",
            "A template reaches only its task's own folder, such as `local/` and `secrets/`, and the shared `${{NOMAD_ALLOC_DIR}}`.",
            titled("This destination lies outside the allocation"), rule(Rule::DestinationEscapes);
    }
}

fn change_mode(review: &mut Review, template: &Section) {
    let [mode, signal, env] = template.fields(["change_mode", "change_signal", "env"]);
    let (command, has_script) =
        (template.layers("change_script").field("command"), template.child("change_script").is_some());
    rules! { review, Template:
        mode.text() == "signal" && signal.is_empty() => [signal], "Must specify signal value when change mode is signal",
            "Without `change_signal`, Nomad sends `SIGHUP`.", remove(&signal), rule(Rule::TemplateSetting);
        mode.text() == "signal" && env.flag() => [mode], "cannot use signals with env var templates",
            "A running process keeps the environment that it started with, so new values need a restart.",
            titled("A signal cannot change a task's environment"), set(&mode, "restart"), rule(Rule::SignalWithEnv);
        mode.text() == "script" && !has_script => [mode],
            "must specify change script configuration value when change mode is script",
            "Add a `change_script` block with the `command` to run.", rule(Rule::TemplateSetting);
        mode.text() == "script" && has_script && command.is_empty() => [command],
            "must specify script path value when change mode is script",
            "`command` is the program to run inside the task.", rule(Rule::TemplateSetting);
        !mode.is_choice() => [mode], "Invalid change mode. Must be one of the following: noop, signal, script, restart",
            "This says what happens to the task when the file changes.", choose(&mode);
    }
}

fn settings(review: &mut Review, template: &Section) {
    let ([splay, perms], [min, max]) =
        (template.fields(["splay", "perms"]), template.layers("wait").fields(["min", "max"]));
    let why = octal_error(perms.text()).unwrap_or_default();
    rules! { review, Template:
        splay.number() < 0 => [splay], "Must specify positive splay value", "A time cannot be negative.",
            rule(Rule::TemplateSetting);
        !why.is_empty() => [perms], "Failed to parse {perms:?} as octal: strconv.ParseUint: parsing {perms:?}: {why}",
            "The permissions are up to four octal digits, such as `0644`.", rule(Rule::TemplateSetting);
        min.is_written() && max.is_written() && min.number() > max.number() => [min, max], "wait min {min} is greater than max {max}",
            "`min` is the quiet time to wait for, and `max` the longest wait.", rule(Rule::TemplateSetting);
    }
}

/// Go's reason for refusing a file mode, which it reads as twelve bits.
fn octal_error(perms: &str) -> Option<&'static str> {
    let digits = perms.bytes().take_while(|byte| (b'0'..=b'7').contains(byte)).count();
    if perms[..digits].trim_start_matches('0').len() > 4 {
        Some("value out of range")
    } else {
        (digits < perms.len()).then_some("invalid syntax")
    }
}
