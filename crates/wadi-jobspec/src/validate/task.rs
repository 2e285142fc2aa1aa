//! The rules of a `task` block, with its small blocks: `logs`, `action`, `dispatch_payload` and `lifecycle`.

use std::collections::BTreeMap;

use wadi_scenario::Change;

use super::admission::{AdmittedGroup, AdmittedTask};
use super::deployment::twice;
use super::{artifact, connect, identity, placement, resources, secret, service, template, volume};
use crate::Section;
use crate::field::Field;
use crate::path::leaves_allocation;
use crate::ports::in_network;
use crate::review::{Review, rules};

/// What a group's tasks are checked against. It is worked out once for all of them.
pub(super) struct Surroundings<'g> {
    group: &'g AdmittedGroup<'g>,
    /// Sorted.
    ports: Vec<&'g str>,
    proxied: Vec<&'g str>,
}

impl<'g> Surroundings<'g> {
    pub(super) fn of(group: &'g AdmittedGroup<'g>) -> Self {
        let declared = group.networks.first().into_iter().flat_map(|network| in_network(network)).map(Section::label);
        let mut ports: Vec<&str> = declared.chain(group.added_ports.iter().map(String::as_str)).collect();
        ports.sort_unstable();
        let proxied = group.services.iter().filter(|service| service.sidecar().is_some());
        Self { group, ports, proxied: proxied.map(|service| service.name.text()).collect() }
    }
}

pub(super) fn check(review: &mut Review, task: &AdmittedTask, Surroundings { group, ports, proxied }: &Surroundings) {
    let (AdmittedTask { name, section, .. }, driver) = (task, task.section.field("driver"));
    let reserved = Change::AllocIsReserved;
    rules! { review, Job:
        name.is_empty() => [section], "Missing task name", "Write the task's name as the block's label.";
        name == "alloc" && review.target.has(reserved) => [section], "Task cannot be named \"alloc\"",
            "A task's folder bears its name, and `alloc` is the folder that the group shares. {reserved}";
        name.contains(['/', '\\']) => [section], "Task name cannot include slashes", "A task's folder bears its name.";
        name.contains('\0') && !name.contains(['/', '\\']) => [section], "Task name cannot include null characters",
            "Take the null character out of the name.";
        task.own.is_some() && driver.is_empty() => [driver], "Missing task driver",
            "`driver` says what runs the task, such as `docker` or `exec`.",
            set(&driver, if section.child("config").is_some_and(|config| config.has("image")) { "docker" } else { "" });
    }
    shutdown(review, section, group);
    review.list(format_args!(""), &|review| resources::check(review, task));
    review.list(format_args!(""), &|review| logs(review, task, &group.disk));
    placement::check_constraints(review, section);
    placement::check_affinities(review, section, &group.job_type);
    review.list(format_args!(""), &|review| service::check_in_task(review, task, group, ports));
    artifact::check_all(review, section);
    if let Some(vault) = task.own.and_then(|task| task.vault.as_ref()) {
        review.list(format_args!("Vault validation failed: "), &|review| secret::check_vault(review, vault));
    }
    template::check_all(review, section);
    actions(review, section);
    start(review, section);
    connect::check_proxy_task(review, task, proxied);
    volume::check_mounts(review, section, group);
    volume::check_plugin(review, section);
    identity::check_all(review, task);
    task.own.into_iter().for_each(|task| secret::check_all(review, task));
}

fn shutdown(review: &mut Review, task: &Section, group: &AdmittedGroup) {
    let [timeout, delay] = task.fields(["kill_timeout", "shutdown_delay"]);
    let timeout = if timeout.number() == 0 { timeout.with_value(5_000_000_000) } else { timeout };
    rules! { review, Shutdown:
        timeout.number() < 0 => [timeout], "KillTimeout must be a positive value", "A time cannot be negative.";
    }
    if let Some(update) = group.update.as_ref().filter(|_| group.job_type.text() == "service") {
        let progress = update.field("progress_deadline");
        rules! { review, Shutdown:
            (1..timeout.number()).contains(&progress.number()) => [timeout, progress],
                "KillTimout ({timeout}) longer than the group's ProgressDeadline ({progress})",
                "A deployment would fail while it waits for the old task to stop, so the `update` block needs a longer \
                 `progress_deadline`.", set(&progress, &twice(&timeout));
        }
    }
    rules! { review, Shutdown:
        delay.number() < 0 => [delay], "ShutdownDelay must be a positive value", "A delay cannot be negative.";
    }
}

fn logs(review: &mut Review, task: &AdmittedTask, disk: &Field) {
    const FOR_ENVOY: i64 = 2;
    let has_no_settings = *task.section.block.name == *"connect";
    let [files, size] = task.section.layers("logs").fields(["max_files", "max_file_size"]).map(|amount| {
        if task.own.is_none() && (has_no_settings || amount.number() < 1) {
            amount.with_value(FOR_ENVOY)
        } else {
            amount
        }
    });
    let (total, name) = (files.number().wrapping_mul(size.number()), &task.name);
    rules! { review, Disk:
        files.number() < 1 => [files], "minimum number of files is 1; got {files}",
            "To keep no logs at all, set `disabled = true`.", set(&files, "1");
        size.number() < 1 => [size], "minimum file size is 1MB; got {size}", "The size counts in MB.", set(&size, "1");
        disk.number() <= total => [files, size, disk],
            "log storage ({total} MB) must be less than requested disk capacity ({disk} MB)",
            "The logs of `{name}` may take `max_files` times `max_file_size`, which has to be less than the `size` of the \
             group's `ephemeral_disk`.", set(disk, &total.saturating_add(200).to_string());
    }
}

fn actions(review: &mut Review, task: &Section) {
    let mut is_reported = BTreeMap::new();
    for action in task.children("action") {
        let (name, label, command) = (action.label(), action.label_span(), action.field("command"));
        let is_valid =
            (1..=128).contains(&name.chars().count()) && !name.contains(['\0', ' ', '\t', '\n', '\x0c', '\r']);
        review.list(format_args!("Action {name} validation failed: "), &|review| {
            rules! { review, Action:
                command.is_empty() => [command], "command cannot be empty", "`command` is the program that the action runs.";
                !is_valid => [label], "invalid name '{name}'", "An action's name has 1 to 128 characters, and no white space.",
                    replace("Use dashes", label.clone(), &label.text().replace(' ', "-"));
            }
        });
        // Nomad reports every second use of a name.
        let is_repeat = *is_reported.entry(name).and_modify(|was: &mut bool| *was = !*was).or_insert(false);
        rules! { review, Action:
            is_repeat => [action], "Action {name} defined multiple times", "Each action of a task needs a name of its own.";
        }
    }
}

fn start(review: &mut Review, task: &Section) {
    let (file, hook) = (task.layers("dispatch_payload").field("file"), task.layers("lifecycle").field("hook"));
    rules! { review, Dispatch:
        leaves_allocation(&format!("local/{file}")) => [file],
            "Dispatch Payload validation failed: destination escapes allocation directory",
            "`file` counts from the task's `local/` folder, and has to stay inside the allocation.";
    }
    rules! { review, Lifecycle:
        hook.is_written() && hook.is_empty() && review.target.has(Change::EmptyHookRefused) => [hook], "Lifecycle validation failed: no lifecycle hook provided",
            "A main task has no `lifecycle` block.", choose(&hook);
        hook.text() == "prestop" => [hook], "Lifecycle validation failed: invalid hook: {hook}",
            "Nomad has no hook before the main tasks stop. A `poststop` task runs after they have ended.", set(&hook, "poststop");
        !hook.is_empty_or_choice() && hook.text() != "prestop" => [hook], "Lifecycle validation failed: invalid hook: {hook}",
            "The hook says whether the task starts before the main tasks, after they have started, or after they have ended.",
            choose(&hook);
    }
}
