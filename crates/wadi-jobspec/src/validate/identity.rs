//! The rules and warnings of `identity` blocks.

use super::admission::AdmittedTask;
use crate::Section;
use crate::field::Name;
use crate::review::{Review, rules};

fn is_default(identity: &Section) -> bool {
    identity.field("name").text() == "default"
}

/// The default identity and the others.
///
/// The command takes the first default block, and the server the last of any that remain.
pub(super) fn of<'a>(task: &AdmittedTask<'a>) -> (Option<&'a Section>, Vec<&'a Section>) {
    let mut others = task.section.descendants(&["identity"]);
    let first = others.iter().position(|it| is_default(it)).filter(|_| task.own.is_some()).map(|at| others.remove(at));
    let last = others.iter().rposition(|it| is_default(it)).map(|at| others.remove(at));
    (last.or(first), others)
}

pub(super) fn check_all(review: &mut Review, task: &AdmittedTask) {
    let (default, others) = of(task);
    default.into_iter().for_each(|identity| check(review, identity));
    for identity in others {
        rules! { review, Identity:
            is_default(identity) => [identity], "Duplicate default identities found",
                "An `identity` block without a `name` is the default one. Give the others names.";
        }
        check(review, identity);
    }
}

fn check(review: &mut Review, identity: &Section) {
    let [name, mode, signal, ttl] = identity.fields(["name", "change_mode", "change_signal", "ttl"]);
    let [file, path] = identity.fields(["file", "filepath"]);
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let capitals = signal.text().to_uppercase();
    let capitals = Name(&capitals);
    review.list(format_args!("Identity {name:?} is invalid: "), &|review| {
        rules! { review, Identity:
            name.text().len() > 128 || !name.text().chars().all(is_allowed) => [name],
                "invalid name {name:?}. Must match regex ^[a-zA-Z0-9-_]{{1,128}}$",
                "The name becomes part of a file's and a variable's, so it holds only letters, digits, `-` and `_`.",
                set(&name, &name.text().replace(|c| !is_allowed(c), "_"));
        }
        for (audience, position) in identity.field("aud").items().iter().zip(1..) {
            rules! { review, Identity:
                audience.is_empty() && !is_default(identity) => [audience],
                    "an empty string is an invalid audience ({position})", "Take the empty name out of the list.";
            }
        }
        rules! { review, Identity:
            matches!(mode.text(), "" | "noop" | "restart") && !signal.is_empty() => [signal, mode],
                "can only use change_signal={capitals:?} with change_mode=\"signal\"",
                "A signal is sent only when `change_mode` says so.", set(&mode, "signal"), remove(&signal);
            mode.text() == "signal" && signal.is_empty() => [mode],
                "change_signal must be specified when using change_mode=\"signal\"",
                "Unlike a template, an identity has no default signal.", set(&signal, "SIGHUP");
            !mode.is_empty_or_choice() => [mode], "invalid change_mode: {mode}",
                "This says what happens to the task when the token changes.", choose(&mode);
            ttl.number() > 0 && is_default(identity) => [ttl], "ttl for default identity not yet supported",
                "Only an identity with a `name` of its own can expire.", remove(&ttl);
            ttl.number() < 0 => [ttl], "ttl must be >= 0", "A time cannot be negative.";
            !path.is_empty() && !file.flag() => [path, file], "file parameter must be true in order to specify filepath",
                "`filepath` only says where the file goes. It is `file` that has it written.", set(&file, "true");
        }
    });
}

/// `lead` names the identity, and `is_named` says whether it is one that could expire.
pub(super) fn warn(review: &mut Review, identity: &Section, lead: &str, is_named: bool) {
    let [audience, ttl, env, mode] = identity.fields(["aud", "ttl", "env", "change_mode"]);
    rules! { review, Warning:
        audience.is_empty() => [audience], "{lead} identities without an audience are insecure",
            "Any service that trusts Nomad would accept this token. Name the one that it is for in `aud`.";
        audience.value().items().len() > 1 => [audience],
            "{lead} while multiple audiences is allowed, it is more secure to use 1 audience per identity",
            "Each of these audiences could use the token at the others.";
        is_named && ttl.number() == 0 => [ttl], "{lead} identities without an expiration are insecure",
            "Without a `ttl`, a token that leaks stays valid.", set(&ttl, "1h");
        env.flag() && mode.text() != "restart" => [env, mode],
            "{lead} using env=true without change_mode=\"restart\" may result in task not getting updated identity",
            "A running process keeps the environment that it started with, so it never sees a renewed token.",
            set(&mode, "restart");
    }
}
