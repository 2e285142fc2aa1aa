//! Scenarios for the examples of problems, over the stores in `example-stores.json`.

use wadi_scenario::{JOB_FILE, Mode, Scenario};

pub(crate) use super::pack_examples::*;

pub(crate) fn json(text: &str) -> Scenario {
    Scenario::from_json(text).unwrap()
}

pub(crate) fn template(text: &str) -> Scenario {
    let mut scenario = Scenario::template(text);
    scenario.stores = serde_json::from_str(include_str!("example-stores.json")).unwrap();
    with(scenario, "TIER", "prod")
}

fn with(mut scenario: Scenario, name: &str, value: &str) -> Scenario {
    scenario.env.insert(name.into(), value.into());
    scenario
}

pub(crate) fn with_env(text: &str, name: &str, value: &str) -> Scenario {
    with(template(text), name, value)
}

pub(crate) fn env_template(text: &str) -> Scenario {
    let mut scenario = template(text);
    scenario.options.env = true;
    scenario
}

/// A whole jobspec.
pub(crate) fn job(text: &str) -> Scenario {
    let mut scenario = template("");
    (scenario.mode, scenario.files) = (Mode::Job, [(JOB_FILE.into(), text.into())].into());
    scenario
}

/// A docker task with these lines in it, and with an image unless they bring a `config`.
pub(crate) fn job_task(lines: &str) -> Scenario {
    let config = if lines.contains("config ") { "" } else { "\n      config { image = \"busybox\" }" };
    job(&format!(
        "job \"example\" {{\n  group \"app\" {{\n    task \"main\" {{\n      driver = \"docker\"\n{lines}{config}\n    }}\n  }}\n}}\n"
    ))
}

pub(crate) fn job_writing(destination: &str, text: &str) -> Scenario {
    job_task(&format!(
        "      template {{\n        destination = \"{destination}\"\n        data        = <<EOT\n{text}\nEOT\n      }}"
    ))
}

pub(crate) fn job_template(text: &str) -> Scenario {
    job_writing("local/app.conf", text)
}

pub(crate) fn with_key(text: &str, key: &str, value: &str) -> Scenario {
    let mut scenario = template(text);
    std::sync::Arc::make_mut(&mut scenario.stores).consul.kv.insert(key.into(), value.into());
    scenario
}

/// A scenario whose template is plain text, with these further fields.
pub(crate) fn plain_with(fields: &str) -> Scenario {
    json(&format!(r#"{{"version": 1, "mode": "template", "files": {{"main.tpl": "a"}}, {fields}}}"#))
}

/// A group with these lines, and a docker task with these lines in its `config` and these after it.
pub(crate) fn job_group(group: &str, config: &str, task: &str) -> Scenario {
    let task =
        format!("task \"main\" {{\ndriver = \"docker\"\nconfig {{\nimage = \"busybox\"\n{config}\n}}\n{task}\n}}");
    job(&format!("job \"example\" {{\ngroup \"app\" {{\n{group}\n{task}\n}}\n}}\n"))
}

/// A job with these lines beside a sound task.
pub(crate) fn in_job(lines: &str) -> Scenario {
    job(&format!(
        "job \"example\" {{\n{lines}\ntask \"main\" {{\ndriver = \"exec\"\nconfig {{ command = \"app\" }}\n}}\n}}\n"
    ))
}

pub(crate) fn in_group(lines: &str) -> Scenario {
    job_group(lines, "", "")
}

/// A docker task with only these lines in its `config`.
pub(crate) fn with_config(lines: &str) -> Scenario {
    job_task(&format!("config {{\n{lines}\n}}"))
}

/// A `template` block with these further lines.
pub(crate) fn block(destination: &str, settings: &str, text: &str) -> String {
    format!("template {{\ndestination = \"{destination}\"\n{settings}\ndata = <<EOT\n{text}\nEOT\n}}\n")
}

/// A job whose task has these blocks, and a step that gives the key `app/name` a new value or deletes it.
pub(crate) fn changing(blocks: &str, value: Option<&str>) -> Scenario {
    use wadi_scenario::{PatchOperation, Step};
    let (mut scenario, path) = (job_task(blocks), "/stores/consul/kv/app~1name".to_owned());
    let operation = match value {
        Some(value) => PatchOperation::Replace { path, value: value.into() },
        None => PatchOperation::Remove { path },
    };
    scenario.set_steps(vec![Step::new("", vec![operation])]);
    scenario
}

pub(crate) fn on(target: &str, mut scenario: Scenario) -> Scenario {
    scenario.set_target(target.into());
    scenario
}
