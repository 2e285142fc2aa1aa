//! The checks of a task, its resources and its secrets.

use std::collections::BTreeSet;
use std::rc::Rc;

use wadi_template::strconv::quote;

use super::{Checker, Seen};
use crate::{Rule, Section, Task, node};

const VAULT_CHANGE_MODES: &[&str] = &["restart", "noop", "signal"];
const LEAST_MEMORY: i64 = 10;

impl Checker {
    pub(super) fn task(&mut self, task: &Task, volumes: &BTreeSet<&str>) {
        let header = &task.section.block.header;
        self.refuse_if(task.name == "alloc", header, "Task cannot be named \"alloc\"");
        self.refuse_if(task.name.contains(['/', '\\']), header, "Task name cannot include slashes");
        self.refuse_if(task.driver.is_empty(), task.section.span_of("driver"), "Missing task driver");
        if let Some(resources) = task.section.child("resources") {
            self.as_one_line(format_args!(""), &|checker| checker.resources(resources));
        }
        if let Some(vault) = &task.vault {
            self.under(format_args!("Vault validation failed"), &|checker| checker.vault(vault));
        }
        self.templates(task);
        for (index, mount) in task.section.children("volume_mount").enumerate() {
            let volume = mount.string("volume").unwrap_or_default();
            if !volumes.contains(volume) {
                let message = format!("Volume Mount ({index}) references undefined volume {volume}");
                self.refuse(Rule::Other, mount.span_of("volume"), message);
            }
        }
        self.secrets(task);
    }

    fn resources(&mut self, resources: &Section) {
        let given = |name| resources.integer(name);
        let [cores, memory_max, secrets] = ["cores", "memory_max", "secrets"].map(|name| given(name).unwrap_or(0));
        let cpu = given("cpu").unwrap_or(if given("cores").is_some() { 0 } else { node::DEFAULT_CPU });
        let memory = given("memory").unwrap_or(node::DEFAULT_MEMORY);
        let both = "Task can only ask for 'cpu' or 'cores' resource, not both.";
        self.refuse_if(cores > 0 && cpu > 0, resources.span_of("cores"), both);
        self.as_one_line(format_args!(""), &|checker| {
            let message = format!("minimum CPU value is 1; got {cpu}");
            checker.refuse_if(cpu < 1 && cores == 0, resources.span_of("cpu"), &message);
            let message = format!("minimum MemoryMB value is {LEAST_MEMORY}; got {memory}");
            checker.refuse_if(memory < LEAST_MEMORY, resources.span_of("memory"), &message);
        });
        // 0 stands for no maximum of its own, and -1 for no limit.
        let is_too_low = !matches!(memory_max, -1 | 0) && memory_max < memory;
        let message = format!("MemoryMaxMB value ({memory_max}) should be larger than MemoryMB value ({memory})");
        self.refuse_if(is_too_low, resources.span_of("memory_max"), &message);
        let message = format!("SecretsMB value ({secrets}) cannot be larger than MemoryMB value ({memory})");
        self.refuse_if(secrets > memory, resources.span_of("secrets"), &message);
        let message = format!("SecretsMB value ({secrets}) cannot be negative");
        self.refuse_if(secrets < 0, resources.span_of("secrets"), &message);
    }

    fn vault(&mut self, vault: &Section) {
        match vault.string("change_mode").unwrap_or("restart") {
            "signal" if vault.string("change_signal") == Some("") => {
                let message = "Signal must be specified when using change mode \"signal\"";
                self.refuse(Rule::Other, vault.span_of("change_signal"), message);
            }
            mode if mode.is_empty() || VAULT_CHANGE_MODES.contains(&mode) => {}
            mode => {
                let message = format!("Unknown change mode {}", quote(mode));
                self.refuse(Rule::OneOf(VAULT_CHANGE_MODES), vault.span_of("change_mode"), message);
            }
        }
    }

    fn secrets(&mut self, task: &Task) {
        let mut names = Seen::default();
        for secret in &task.secrets {
            let (name, span) = (quote(secret.label()), &secret.block.header);
            if let Some((first, place)) = names.add(secret.label(), span) {
                let is_same_block = Rc::ptr_eq(secret, &task.secrets[first - 1]);
                let rule = if is_same_block { Rule::SecretsAtTwoLevels } else { Rule::Repeated(place) };
                self.refuse(rule, span, format!("Duplicate secret {name} found"));
            }
            if secret.string("provider") == Some("vault") && task.vault.is_none() {
                let rule = Rule::SecretWithoutVault(task.section.block.body.span().clone());
                let message = format!("Secret {name} has provider \"vault\" but no vault block");
                self.refuse(rule, secret.span_of("provider"), message);
            }
            self.under(format_args!("Secret {name} is invalid"), &|checker| checker.secret(secret));
        }
    }

    fn secret(&mut self, secret: &Section) {
        let (name, provider) = (secret.label(), secret.string("provider").unwrap_or_default());
        let is_word =
            (1..=128).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.refuse_if(name.is_empty(), &secret.block.header, "secret name cannot be empty");
        self.refuse_if(!is_word, &secret.block.header, "secret name must match regex ^[a-zA-Z0-9_]{1,128}$");
        self.refuse_if(provider.is_empty(), secret.span_of("provider"), "secret provider cannot be empty");
        let lacks_path = secret.string("path").is_none_or(str::is_empty);
        self.refuse_if(lacks_path, secret.span_of("path"), "secret path cannot be empty");
        let (block, message) = match provider {
            "nomad" | "vault" => ("env", format!("{provider} provider cannot use the env block")),
            _ => ("config", format!("custom plugin provider {provider} cannot use the config block")),
        };
        if let Some(block) = secret.child(block).filter(|block| !block.arguments.is_empty()) {
            self.refuse(Rule::Other, &block.block.header, message);
        }
    }
}
