//! Every kind of problem, for the tests and for `docs/problems.md`.

use std::collections::BTreeSet;
use std::fmt::Write;

use wadi_scenario::{Diagnostic, JOB_FILE, Report, Scenario, Severity, TEMPLATE_FILE};

use crate::explain::problem::{Documented, limits, stored_paths};
use crate::explain::target;
use crate::explain::template::absent_data::{
    access, empty_results, environment, files, first_pass, stored_names, unanswered, vault,
};
use crate::explain::template::branches;
use crate::explain::template::output::{empty_blocks, env_file, env_references, format, printing};
use crate::explain::template::releases;
use crate::explain::template::syntax::{self, blocks, foreign, habits, literals, names, operators, wrong_language};
use crate::explain::template::values::{arguments, calls, fields, iteration, key_lists, scope, wrapped};
use crate::explain::{allowances, job, pack, placement, scenario, steps, stores};

type Module = fn() -> Vec<Documented>;

const SECTIONS: &[(&str, &[Module])] = &[
    ("The empty first pass", &[first_pass::documented]),
    ("Wrapped types", &[wrapped::documented]),
    ("Fields and the shape of data", &[fields::documented, key_lists::documented]),
    (
        "Absent data",
        &[
            unanswered::documented,
            vault::documented,
            access::documented,
            empty_results::documented,
            environment::documented,
            stored_names::documented,
            files::documented,
        ],
    ),
    ("Functions and their arguments", &[arguments::documented, calls::documented, iteration::documented]),
    ("Branches that did not run", &[branches::documented]),
    (
        "The wrong language",
        &[wrong_language::documented, foreign::documented, habits::documented, operators::documented],
    ),
    (
        "Syntax and scope",
        &[blocks::documented, literals::documented, names::documented, scope::documented, syntax::documented],
    ),
    ("Environment files", &[env_file::documented, env_references::documented]),
    ("The output", &[printing::documented, format::documented, empty_blocks::documented]),
    ("The jobspec's HCL", &[job::of_hcl]),
    ("The job around the template", &[job::of_job]),
    ("What the server refuses", &[job::of_server]),
    ("The driver's config", &[job::of_driver]),
    ("Mistakes that Nomad accepts", &[job::pitfalls::documented]),
    ("When the data changes", &[steps::silent::documented, steps::documented]),
    ("A pack's files, variables and sources", &[pack::of_variables]),
    ("A pack's templates", &[pack::of_actions]),
    ("The mock data and the settings", &[stores::documented, stored_paths::documented, placement::documented]),
    ("Comments that allow a code", &[allowances::documented]),
    ("The target", &[releases::documented, target::documented]),
    ("The scenario and Wadi's limits", &[scenario::documented, limits::documented, crate::assume::documented]),
];

fn drawn(report: Report, code: &str) -> Result<Diagnostic, String> {
    let inner = report.jobs.into_values().flat_map(|job| job.diagnostics);
    let all: Vec<_> = report
        .diagnostics
        .into_iter()
        .chain(inner)
        .chain(report.steps.into_iter().flat_map(|step| step.diagnostics))
        .collect();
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
    for (title, modules) in SECTIONS {
        writeln!(page, "\n## {title}").unwrap();
        for problem in modules.iter().flat_map(|documented| documented()) {
            assert!(codes.insert(problem.code), "{} is declared twice", problem.code);
            match drawn(crate::render(&problem.example), problem.code) {
                Ok(diagnostic) => entry(&mut page, &problem, &diagnostic),
                Err(failure) => failures.push(failure),
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_current("../../docs/problems.md", &page);
    assert_current(
        "src/explain/allowances/codes.txt",
        &codes.into_iter().flat_map(|code| [code, "\n"]).collect::<String>(),
    );
}

#[test]
fn lists_of_codes_name_only_codes_that_exist() {
    let modules = SECTIONS.iter().flat_map(|(_, modules)| *modules);
    let codes: BTreeSet<_> = modules.flat_map(|documented| documented()).map(|problem| problem.code).collect();
    let listed = crate::fixes::MEANING_KEPT.iter().chain(crate::assume::OF_VALUES);
    assert_eq!(listed.filter(|code| !codes.contains(*code)).collect::<Vec<_>>(), Vec::<&&str>::new());
}

fn assert_current(name: &str, text: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if std::env::var_os("WADI_UPDATE").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "{name} is stale: run the test with WADI_UPDATE=1");
}
