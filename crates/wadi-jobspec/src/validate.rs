//! The server's checks that bear on templates, on names and on the environment. docs/jobs.md lists those left out.

use std::collections::{BTreeMap, BTreeSet};

use wadi_functions::time::format_duration;
use wadi_hcl::Span;
use wadi_template::strconv::quote;

use crate::path::leaves_allocation;
use crate::{Group, Job, Problem, ProblemKind, Rejection, Rule, Section, Task};

const JOB_TYPES: &[&str] = &["service", "batch", "system", "sysbatch"];
const TEMPLATE_CHANGE_MODES: &[&str] = &["restart", "noop", "signal", "script"];
const VAULT_CHANGE_MODES: &[&str] = &["restart", "noop", "signal"];

pub(crate) fn check(job: &Job) -> Result<(), Rejection> {
    let mut checker = Checker::default();
    checker.job(job);
    if checker.problems.is_empty() {
        return Ok(());
    }
    Err(Rejection { message: listed(&checker.lines), problems: checker.problems })
}

/// Errors as go-multierror lists them.
fn listed(lines: &[String]) -> String {
    let points: String = lines.iter().map(|line| format!("\t* {line}\n")).collect();
    format!("{} error{} occurred:\n{points}\n", lines.len(), if lines.len() == 1 { "" } else { "s" })
}

#[derive(Default)]
struct Checker {
    problems: Vec<Problem>,
    /// The errors of the innermost level.
    lines: Vec<String>,
    group: Option<String>,
    task: Option<String>,
    template: Option<String>,
}

/// The position, from 1, and the place at which each name came first.
type Seen<'a> = BTreeMap<&'a str, (usize, &'a Span)>;

fn earlier<'a>(seen: &mut Seen<'a>, name: &'a str, position: usize, span: &'a Span) -> Option<(usize, Span)> {
    let (first, place) = *seen.entry(name).or_insert((position, span));
    (first != position).then(|| (first, place.clone()))
}

impl Checker {
    fn refuse(&mut self, rule: Rule, span: &Span, message: impl Into<String>) {
        if self.problems.len() < Rejection::MOST_PROBLEMS {
            let (group, task, template) = (self.group.clone(), self.task.clone(), self.template.clone());
            let message = message.into();
            self.lines.push(message.clone());
            self.problems.push(Problem {
                kind: ProblemKind::Server { rule, group, task, template },
                message,
                span: Some(span.clone()),
            });
        }
    }

    fn refuse_if(&mut self, is_wrong: bool, span: &Span, message: &str) {
        if is_wrong {
            self.refuse(Rule::Other, span, message);
        }
    }

    /// Lists the errors that `check` finds under a heading.
    fn under(&mut self, heading: std::fmt::Arguments, check: &dyn Fn(&mut Self)) {
        let outer = std::mem::take(&mut self.lines);
        check(self);
        let inner = std::mem::replace(&mut self.lines, outer);
        if !inner.is_empty() {
            self.lines.push(format!("{heading}: {}", listed(&inner)));
        }
    }

    fn job(&mut self, job: &Job) {
        let (section, header) = (&job.section, &job.section.block.header);
        self.refuse_if(job.id.is_empty(), section.span_of("id"), "Missing job ID");
        self.refuse_if(job.id.contains(' '), section.span_of("id"), "Job ID contains a space");
        self.refuse_if(job.name.is_empty(), section.span_of("name"), "Missing job name");
        let kind = section.string("type").unwrap_or("service");
        if !JOB_TYPES.contains(&kind) {
            let message = if kind.is_empty() {
                "Missing job type".to_owned()
            } else {
                format!("Invalid job type: {}", quote(kind))
            };
            self.refuse(Rule::OneOf(JOB_TYPES), section.span_of("type"), message);
        }
        let datacenters = section.argument("datacenters").map_or(&[][..], |list| list.value.items());
        let has_empty = datacenters.iter().any(|name| name.as_text().is_some_and(|name| name.is_empty()));
        self.refuse_if(has_empty, section.span_of("datacenters"), "Job datacenter must be non-empty string");
        self.refuse_if(job.groups.is_empty(), header, "Missing job task groups");
        let mut names = Seen::new();
        for (group, position) in job.groups.iter().zip(1..) {
            let (name, span) = (&group.name, group_header(group).unwrap_or(header));
            if name.is_empty() {
                self.refuse(Rule::Other, span, format!("Job task group {position} missing name"));
            } else if let Some((first, place)) = earlier(&mut names, name, position, span) {
                self.refuse(
                    Rule::Repeated(place),
                    span,
                    format!("Job task group {position} redefines '{name}' from group {first}"),
                );
            }
            if let Some(count @ 2..) =
                group.section.as_ref().and_then(|group| group.integer("count")).filter(|_| kind == "system")
            {
                let message =
                    format!("Job task group {name} has count {count}. Count cannot exceed 1 with system scheduler");
                self.refuse(Rule::Other, span, message);
            }
        }
        for group in &job.groups {
            self.group = Some(group.name.clone());
            self.under(format_args!("Task group {} validation failed", group.name), &|checker| checker.group(group));
        }
        self.group = None;
        for (block, subject) in [("periodic", "Periodic"), ("parameterized", "Parameterized job")] {
            if let Some(block) =
                section.child(block).filter(|block| block.flag("enabled") != Some(false) && !kind.ends_with("batch"))
            {
                let message = format!("{subject} can only be used with \"batch\" or \"sysbatch\" scheduler");
                self.refuse(Rule::Other, &block.block.header, message);
            }
        }
    }

    fn group(&mut self, group: &Group) {
        if let Some(section) = &group.section {
            let is_negative = section.integer("count").is_some_and(i64::is_negative);
            self.refuse_if(is_negative, section.span_of("count"), "Task group count can't be negative");
            let has_gateway = !section.descendants(&["service", "connect"]).is_empty();
            self.refuse_if(
                group.tasks.is_empty() && !has_gateway,
                &section.block.header,
                "Missing tasks for task group",
            );
        }
        let mut names = Seen::new();
        for (Task { name, section, .. }, position) in group.tasks.iter().zip(1..) {
            let span = &section.block.header;
            if name.is_empty() {
                self.refuse(Rule::Other, span, format!("Task {position} missing name"));
            } else if let Some((first, place)) = earlier(&mut names, name, position, span) {
                self.refuse(
                    Rule::Repeated(place),
                    span,
                    format!("Task {position} redefines '{name}' from task {first}"),
                );
            }
        }
        if let Some(second) = group.tasks.iter().filter(|task| task.section.flag("leader") == Some(true)).nth(1) {
            self.refuse(Rule::Other, second.section.span_of("leader"), "Only one task may be marked as leader");
        }
        let of_group =
            |path: &[&str]| group.section.as_ref().map(|section| section.descendants(path)).unwrap_or_default();
        self.under(format_args!("Task group network validation failed"), &|checker| {
            checker.ports(&of_group(&["network", "port"]))
        });
        let volumes: BTreeSet<&str> = of_group(&["volume"]).into_iter().map(Section::label).collect();
        for task in &group.tasks {
            self.task = Some(task.name.clone());
            self.under(format_args!("Task {} validation failed", task.name), &|checker| checker.task(task, &volumes));
        }
        self.task = None;
    }

    fn ports(&mut self, ports: &[&Section]) {
        let (mut labels, mut taken) = (Seen::new(), BTreeMap::new());
        for (port, position) in ports.iter().zip(1..) {
            let (label, span) = (port.label(), &port.block.header);
            if let Some((_, place)) = earlier(&mut labels, label, position, span) {
                self.refuse(
                    Rule::Repeated(place),
                    span,
                    format!("Port label {label} already in use by taskgroup network"),
                );
            }
            let network = port.string("host_network").filter(|name| !name.is_empty()).unwrap_or("default");
            match port.integer("static").unwrap_or(0) {
                ..=0 => {}
                number @ 65536.. => {
                    self.refuse(
                        Rule::Other,
                        port.span_of("static"),
                        format!("Port {label} ({number}) cannot be greater than 65535"),
                    );
                }
                number => {
                    let (owner, first) = *taken.entry((network, number)).or_insert((position, port));
                    if owner != position && port.flag("ignore_collision") != Some(true) {
                        let message =
                            format!("Static port {number} already reserved by taskgroup network:{}", first.label());
                        self.refuse(Rule::Repeated(first.span_of("static").clone()), port.span_of("static"), message);
                    }
                }
            }
            let target = match port.integer("to").unwrap_or(0) {
                to @ ..-1 => format!("negative value {to}"),
                to @ 65536.. => format!("a port ({to}) greater than 65535"),
                _ => continue,
            };
            self.refuse(Rule::Other, port.span_of("to"), format!("Port {} cannot be mapped to {target}", quote(label)));
        }
    }

    fn task(&mut self, task: &Task, volumes: &BTreeSet<&str>) {
        let header = &task.section.block.header;
        self.refuse_if(task.name == "alloc", header, "Task cannot be named \"alloc\"");
        self.refuse_if(task.name.contains(['/', '\\']), header, "Task name cannot include slashes");
        self.refuse_if(task.driver.is_empty(), task.section.span_of("driver"), "Missing task driver");
        if let Some(vault) = &task.vault {
            self.under(format_args!("Vault validation failed"), &|checker| checker.vault(vault));
        }
        let mut destinations = Seen::new();
        for (template, position) in task.templates().zip(1..) {
            let (destination, span) =
                (template.string("destination").unwrap_or_default(), template.span_of("destination"));
            self.template = Some(destination.to_owned()).filter(|destination| !destination.is_empty());
            self.under(format_args!("Template {position} validation failed"), &|checker| checker.template(template));
            if let Some((first, place)) = earlier(&mut destinations, destination, position, span) {
                self.refuse(
                    Rule::RepeatedDestination(place),
                    span,
                    format!("Template {position} has same destination as {first}"),
                );
            }
        }
        self.template = None;
        for (index, mount) in task.section.children("volume_mount").enumerate() {
            let volume = mount.string("volume").unwrap_or_default();
            if !volumes.contains(volume) {
                self.refuse(
                    Rule::Other,
                    mount.span_of("volume"),
                    format!("Volume Mount ({index}) references undefined volume {volume}"),
                );
            }
        }
        self.secrets(task);
    }

    fn vault(&mut self, vault: &Section) {
        match vault.string("change_mode").unwrap_or("restart") {
            "signal" if vault.string("change_signal") == Some("") => {
                self.refuse(
                    Rule::Other,
                    vault.span_of("change_signal"),
                    "Signal must be specified when using change mode \"signal\"",
                );
            }
            mode if mode.is_empty() || VAULT_CHANGE_MODES.contains(&mode) => {}
            mode => self.refuse(
                Rule::OneOf(VAULT_CHANGE_MODES),
                vault.span_of("change_mode"),
                format!("Unknown change mode {}", quote(mode)),
            ),
        }
    }

    fn template(&mut self, template: &Section) {
        let string = |name: &str| template.string(name).unwrap_or_default();
        if string("source").is_empty() && string("data").is_empty() {
            self.refuse(
                Rule::TemplateWithoutText,
                template.span_of("data"),
                "Must specify a source path or have an embedded template",
            );
        }
        let destination = template.span_of("destination");
        if string("destination").is_empty() {
            let rule = Rule::TemplateWithoutDestination(template.block.body.span().clone());
            self.refuse(rule, destination, "Must specify a destination for the template");
        } else if leaves_allocation(string("destination")) {
            self.refuse(Rule::DestinationEscapes, destination, "destination escapes allocation directory");
        }
        self.change_mode(template);
        if template.integer("splay").is_some_and(i64::is_negative) {
            self.refuse(Rule::TemplateSetting, template.span_of("splay"), "Must specify positive splay value");
        }
        if let Some(why) = octal_error(string("perms")) {
            let perms = quote(string("perms"));
            let message = format!("Failed to parse {perms} as octal: strconv.ParseUint: parsing {perms}: {why}");
            self.refuse(Rule::TemplateSetting, template.span_of("perms"), message);
        }
        if let Some(wait) = template.child("wait")
            && let Some((min, max)) = wait.integer("min").zip(wait.integer("max")).filter(|(min, max)| min > max)
        {
            let message = format!("wait min {} is greater than max {}", format_duration(min), format_duration(max));
            self.refuse(Rule::TemplateSetting, wait.span_of("min"), message);
        }
    }

    fn change_mode(&mut self, template: &Section) {
        let span = template.span_of("change_mode");
        match (template.string("change_mode").unwrap_or("restart"), template.child("change_script")) {
            ("signal", _) => {
                if template.string("change_signal") == Some("") {
                    let message = "Must specify signal value when change mode is signal";
                    self.refuse(Rule::TemplateSetting, template.span_of("change_signal"), message);
                }
                if template.flag("env") == Some(true) {
                    self.refuse(Rule::SignalWithEnv, span, "cannot use signals with env var templates");
                }
            }
            ("script", None) => {
                self.refuse(
                    Rule::TemplateSetting,
                    span,
                    "must specify change script configuration value when change mode is script",
                );
            }
            ("script", Some(script)) if script.string("command").is_none_or(str::is_empty) => {
                self.refuse(
                    Rule::TemplateSetting,
                    script.span_of("command"),
                    "must specify script path value when change mode is script",
                );
            }
            (mode, _) if TEMPLATE_CHANGE_MODES.contains(&mode) => {}
            _ => {
                let message = "Invalid change mode. Must be one of the following: noop, signal, script, restart";
                self.refuse(Rule::OneOf(TEMPLATE_CHANGE_MODES), span, message);
            }
        }
    }

    fn secrets(&mut self, task: &Task) {
        let mut names = Seen::new();
        for (secret, position) in task.secrets.iter().zip(1..) {
            let (name, span) = (quote(secret.label()), &secret.block.header);
            if let Some((first, place)) = earlier(&mut names, secret.label(), position, span) {
                let is_same_block = std::rc::Rc::ptr_eq(secret, &task.secrets[first - 1]);
                let rule = if is_same_block { Rule::SecretsAtTwoLevels } else { Rule::Repeated(place) };
                self.refuse(rule, span, format!("Duplicate secret {name} found"));
            }
            if secret.string("provider") == Some("vault") && task.vault.is_none() {
                let rule = Rule::SecretWithoutVault(task.section.block.body.span().clone());
                self.refuse(
                    rule,
                    secret.span_of("provider"),
                    format!("Secret {name} has provider \"vault\" but no vault block"),
                );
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
        self.refuse_if(
            secret.string("path").is_none_or(str::is_empty),
            secret.span_of("path"),
            "secret path cannot be empty",
        );
        let (block, message) = match provider {
            "nomad" | "vault" => ("env", format!("{provider} provider cannot use the env block")),
            _ => ("config", format!("custom plugin provider {provider} cannot use the config block")),
        };
        if let Some(block) = secret.child(block).filter(|block| !block.arguments.is_empty()) {
            self.refuse(Rule::Other, &block.block.header, message);
        }
    }
}

fn group_header(group: &Group) -> Option<&Span> {
    group.section.as_ref().or(group.tasks.first().map(|task| &task.section)).map(|section| &section.block.header)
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
