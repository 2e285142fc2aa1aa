//! Every kind of problem, for the tests and for `docs/problems.md`.

use std::collections::BTreeSet;
use std::fmt::Write;

use wadi_scenario::{Diagnostic, JOB_FILE, Report, Scenario, Severity, TEMPLATE_FILE};

use crate::checks;

pub(crate) struct Documented {
    pub(crate) code: &'static str,
    pub(crate) description: &'static [&'static str],
    pub(crate) example: Scenario,
}

fn sections() -> Vec<(&'static str, Vec<Documented>)> {
    use checks::syntax;
    let joined = |modules: Vec<Vec<Documented>>| modules.into_iter().flatten().collect();
    vec![
        ("The empty first pass", checks::first_pass::documented()),
        ("Wrapped types", checks::wrapped::documented()),
        ("Fields and the shape of data", checks::fields::documented()),
        (
            "Absent data",
            joined(vec![
                checks::absent_data::documented(),
                checks::vault::documented(),
                checks::empty_results::documented(),
                checks::environment::documented(),
            ]),
        ),
        (
            "Functions and their arguments",
            joined(vec![checks::arguments::documented(), checks::calls::documented(), checks::iteration::documented()]),
        ),
        (
            "The wrong language",
            joined(vec![
                checks::wrong_language::documented(),
                syntax::foreign::documented(),
                syntax::habits::documented(),
                syntax::operators::documented(),
            ]),
        ),
        (
            "Syntax and scope",
            joined(vec![
                syntax::blocks::documented(),
                syntax::literals::documented(),
                syntax::names::documented(),
                checks::scope::documented(),
                syntax::documented(),
            ]),
        ),
        ("Environment files", checks::env_output::documented()),
        ("The output", joined(vec![checks::printing::documented(), checks::output_format::documented()])),
        ("The jobspec's HCL", crate::job::problems::of_hcl()),
        ("The job around the template", crate::job::problems::of_job()),
        ("A pack's files, variables and sources", crate::pack::problems::of_variables()),
        ("A pack's templates", crate::pack::problems::of_actions()),
        ("The scenario and Wadi's limits", joined(vec![checks::scenario::documented(), checks::limits::documented()])),
    ]
}

/// Scenarios over the stores in `example-stores.json`.
pub(crate) mod examples {
    use wadi_scenario::{JOB_FILE, Mode, Scenario};

    pub(crate) use crate::pack::problems::examples::*;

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

    /// A docker task with these lines in it.
    pub(crate) fn job_task(lines: &str) -> Scenario {
        job(&format!(
            "job \"example\" {{\n  group \"app\" {{\n    task \"main\" {{\n      driver = \"docker\"\n{lines}\n    }}\n  }}\n}}\n"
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
}

fn drawn(report: Report, code: &str) -> Result<Diagnostic, String> {
    let inner = report.jobs.into_values().flat_map(|job| job.diagnostics);
    let all: Vec<_> = report.diagnostics.into_iter().chain(inner).collect();
    all.iter().find(|diagnostic| diagnostic.code == code).cloned().ok_or(format!("{code}: its example draws {all:#?}"))
}

/// The lines of a file that a diagnostic or its first fix touches, or all of a template.
fn excerpt(scenario: &Scenario, diagnostic: &Diagnostic) -> Option<String> {
    let place = diagnostic.place.as_ref()?;
    let text = &scenario.files[&place.file];
    let lines: Vec<_> = text.lines().collect();
    let shown = if place.file == TEMPLATE_FILE { &lines[..] } else { lines.get(place.line - 1..place.line)? };
    let label = if place.file == TEMPLATE_FILE || place.file == JOB_FILE {
        String::new()
    } else {
        format!("# {}\n", place.file)
    };
    Some(label + &shown.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n"))
}

fn entry(page: &mut String, problem: &Documented, diagnostic: &Diagnostic) {
    let description = problem.description.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ");
    writeln!(page, "\n### `{}`\n\n{description}\n", problem.code).unwrap();
    if let Some(excerpt) = excerpt(&problem.example, diagnostic) {
        writeln!(page, "```text\n{excerpt}\n```\n").unwrap();
    }
    let severity = match diagnostic.severity {
        Severity::Error => "Error",
        Severity::Warning => "Warning",
        Severity::Hint => "Hint",
    };
    let fix = diagnostic.fixes.first().map(|fix| format!(" Fix: {}.", fix.title)).unwrap_or_default();
    writeln!(page, "{severity}: {}.{fix}", diagnostic.title).unwrap();
}

#[test]
fn each_example_draws_its_problem_and_the_page_is_current() {
    let (mut page, mut codes, mut failures) =
        (String::from(include_str!("problems-intro.md")), BTreeSet::new(), Vec::new());
    for (title, problems) in sections() {
        writeln!(page, "\n## {title}").unwrap();
        for problem in problems {
            assert!(codes.insert(problem.code), "{} is declared twice", problem.code);
            match drawn(crate::render(&problem.example), problem.code) {
                Ok(diagnostic) => entry(&mut page, &problem, &diagnostic),
                Err(failure) => failures.push(failure),
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/problems.md");
    if std::env::var_os("WADI_UPDATE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "docs/problems.md is stale: run the test with WADI_UPDATE=1"
    );
}
