//! The checks of `template` blocks.

use wadi_functions::time::format_duration;
use wadi_template::strconv::quote;

use super::{Checker, Seen};
use crate::path::leaves_allocation;
use crate::{Rule, Section, Task};

const CHANGE_MODES: &[&str] = &["restart", "noop", "signal", "script"];

impl Checker {
    pub(super) fn templates(&mut self, task: &Task) {
        let mut destinations = Seen::default();
        for (template, position) in task.templates().zip(1..) {
            let (destination, span) =
                (template.string("destination").unwrap_or_default(), template.span_of("destination"));
            self.template = Some(destination.to_owned()).filter(|destination| !destination.is_empty());
            self.under(format_args!("Template {position} validation failed"), &|checker| checker.template(template));
            if let Some((first, place)) = destinations.add(destination, span) {
                let message = format!("Template {position} has same destination as {first}");
                self.refuse(Rule::RepeatedDestination(place), span, message);
            }
        }
        self.template = None;
    }

    fn template(&mut self, template: &Section) {
        let string = |name: &str| template.string(name).unwrap_or_default();
        if string("source").is_empty() && string("data").is_empty() {
            let message = "Must specify a source path or have an embedded template";
            self.refuse(Rule::TemplateWithoutText, template.span_of("data"), message);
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
                let message = "must specify change script configuration value when change mode is script";
                self.refuse(Rule::TemplateSetting, span, message);
            }
            ("script", Some(script)) if script.string("command").is_none_or(str::is_empty) => {
                let message = "must specify script path value when change mode is script";
                self.refuse(Rule::TemplateSetting, script.span_of("command"), message);
            }
            (mode, _) if CHANGE_MODES.contains(&mode) => {}
            _ => {
                let message = "Invalid change mode. Must be one of the following: noop, signal, script, restart";
                self.refuse(Rule::OneOf(CHANGE_MODES), span, message);
            }
        }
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
