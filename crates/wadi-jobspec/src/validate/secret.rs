//! The rules of `vault` and `secret` blocks.

use crate::field::Name;
use crate::review::{Review, Seen, rules};
use crate::{Rule, Section, Task};

pub(super) fn check_vault(review: &mut Review, vault: &Section) {
    let [mode, signal] = vault.fields(["change_mode", "change_signal"]);
    rules! { review, Job:
        mode.text() == "signal" && signal.is_empty() => [signal], "Signal must be specified when using change mode \"signal\"",
            "Without `change_signal`, Nomad sends `SIGHUP`.", remove(&signal);
        !mode.is_empty_or_choice() => [mode], "Unknown change mode {mode:?}",
            "This says what happens to the task when its Vault token changes.", choose(&mode);
    }
}

pub(super) fn check_all(review: &mut Review, task: &Task) {
    let mut seen = Seen::default();
    for secret in &task.secrets {
        let (name, header, provider) = (Name(secret.label()), &secret.block.header, secret.field("provider"));
        let first = seen.add(name.0, header).map(|(_, first)| first);
        let is_same_block = first.is_some_and(|first| std::ptr::eq(first, header));
        rules! { review, Job:
            is_same_block => [secret], "Duplicate secret {name:?} found",
                "When both a task and its group have `secret` blocks, Nomad 1.11 counts the task's twice. Put them all at one level.",
                rule(Rule::SecretsAtTwoLevels);
            first.is_some() && !is_same_block => [secret], "Duplicate secret {name:?} found",
                "Each secret of a task needs a name of its own.", repeats(first.unwrap_or(header));
            provider.text() == "vault" && task.vault.is_none() => [provider], "Secret {name:?} has provider \"vault\" but no vault block",
                "Only a task with a `vault` block, or in a group or job with one, can read from Vault.",
                rule(Rule::SecretWithoutVault(task.section.block.body.span().clone())),
                add("Add `vault {}` to the task", &task.section, "vault {}\n");
        }
        review.list(format_args!("Secret {name:?} is invalid: "), &|review| check(review, secret));
    }
}

fn check(review: &mut Review, secret: &Section) {
    let (name, [provider, path]) = (secret.label(), secret.fields(["provider", "path"]));
    let is_word =
        (1..=128).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let filled = |name| secret.child(name).filter(|block| !block.arguments.is_empty()).map(AsRef::as_ref);
    let (env, config) = (filled("env"), filled("config"));
    rules! { review, Job:
        name.is_empty() => [secret], "secret name cannot be empty", "Write the secret's name as the block's label.";
        !is_word => [secret], "secret name must match regex ^[a-zA-Z0-9_]{{1,128}}$",
            "A secret's name holds only letters, digits and `_`.";
        provider.is_empty() => [provider], "secret provider cannot be empty",
            "`provider` is `nomad`, `vault` or the name of a plugin.";
        path.is_empty() => [path], "secret path cannot be empty", "`path` says which secret to fetch.";
        provider.is_choice() && env.is_some() => [env.unwrap_or(secret)], "{provider} provider cannot use the env block",
            "`env` is for plugins. A built-in provider takes its settings from `config`.";
        !provider.is_choice() && config.is_some() => [config.unwrap_or(secret)],
            "custom plugin provider {provider} cannot use the config block",
            "`config` is for the providers `nomad` and `vault`. A plugin takes its settings from `env`.";
    }
}
