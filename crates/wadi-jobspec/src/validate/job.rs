//! The checks of a job, its groups and their ports.

use std::collections::{BTreeMap, BTreeSet};

use wadi_hcl::Span;
use wadi_template::strconv::quote;

use super::{Checker, Seen};
use crate::{Group, Job, Rule, Section, Task};

const JOB_TYPES: &[&str] = &["service", "batch", "system", "sysbatch"];

impl Checker {
    pub(super) fn job(&mut self, job: &Job) {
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
        let mut names = Seen::default();
        for group in &job.groups {
            let (name, span) = (&group.name, group_header(group).unwrap_or(header));
            self.unique_name(&mut names, name, span, ["Job task group", "group"]);
            let count = group.section.as_ref().and_then(|group| group.integer("count")).unwrap_or(1);
            if kind == "system" && count > 1 {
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
        for (name, subject) in [("periodic", "Periodic"), ("parameterized", "Parameterized job")] {
            let enabled = section.child(name).filter(|block| block.flag("enabled") != Some(false));
            if let Some(block) = enabled.filter(|_| !kind.ends_with("batch")) {
                let message = format!("{subject} can only be used with \"batch\" or \"sysbatch\" scheduler");
                self.refuse(Rule::Other, &block.block.header, message);
            }
        }
    }

    /// `subject` and `noun` are what Nomad calls the block at the start of a message, and within one.
    fn unique_name<'a>(&mut self, names: &mut Seen<'a>, name: &'a str, span: &'a Span, [subject, noun]: [&str; 2]) {
        let (earlier, position) = (names.add(name, span), names.position);
        if name.is_empty() {
            self.refuse(Rule::Other, span, format!("{subject} {position} missing name"));
        } else if let Some((first, place)) = earlier {
            let message = format!("{subject} {position} redefines '{name}' from {noun} {first}");
            self.refuse(Rule::Repeated(place), span, message);
        }
    }

    fn group(&mut self, group: &Group) {
        if let Some(section) = &group.section {
            let is_negative = section.integer("count").is_some_and(i64::is_negative);
            self.refuse_if(is_negative, section.span_of("count"), "Task group count can't be negative");
            let is_empty = group.tasks.is_empty() && section.descendants(&["service", "connect"]).is_empty();
            self.refuse_if(is_empty, &section.block.header, "Missing tasks for task group");
        }
        let mut names = Seen::default();
        for Task { name, section, .. } in &group.tasks {
            self.unique_name(&mut names, name, &section.block.header, ["Task", "task"]);
        }
        if let Some(second) = group.tasks.iter().filter(|task| task.section.flag("leader") == Some(true)).nth(1) {
            self.refuse(Rule::Other, second.section.span_of("leader"), "Only one task may be marked as leader");
        }
        let ports = group.descendants(&["network", "port"]);
        self.under(format_args!("Task group network validation failed"), &|checker| checker.ports(&ports));
        let volumes: BTreeSet<&str> = group.descendants(&["volume"]).into_iter().map(Section::label).collect();
        for task in &group.tasks {
            self.task = Some(task.name.clone());
            self.under(format_args!("Task {} validation failed", task.name), &|checker| checker.task(task, &volumes));
        }
        self.task = None;
    }

    fn ports(&mut self, ports: &[&Section]) {
        let (mut labels, mut taken) = (Seen::default(), BTreeMap::new());
        for (port, position) in ports.iter().zip(1..) {
            let (label, span) = (port.label(), &port.block.header);
            if let Some((_, place)) = labels.add(label, span) {
                let message = format!("Port label {label} already in use by taskgroup network");
                self.refuse(Rule::Repeated(place), span, message);
            }
            let network = port.string("host_network").filter(|name| !name.is_empty()).unwrap_or("default");
            match port.integer("static").unwrap_or(0) {
                ..=0 => {}
                number @ 65536.. => {
                    let message = format!("Port {label} ({number}) cannot be greater than 65535");
                    self.refuse(Rule::Other, port.span_of("static"), message);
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
}

fn group_header(group: &Group) -> Option<&Span> {
    group.section.as_ref().or(group.tasks.first().map(|task| &task.section)).map(|section| &section.block.header)
}
