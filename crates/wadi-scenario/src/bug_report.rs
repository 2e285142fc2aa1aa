//! A reproduction in Markdown. Whatever a person typed stands in code spans or fences that it cannot close.

use crate::{Content, Diagnostic, Mode, Report, Scenario, Severity, Status, Target};

/// The releases whose behaviour the default target reproduces.
const MODELLED: &str = "Nomad 1.11.3 (consul-template 0.41.4, Go 1.26)";
/// The nomad-pack whose behaviour pack mode reproduces.
const MODELLED_PACK: &str = "nomad-pack at commit 027bb9c";

/// The link, its placeholders, the source and the outcome. Pass the scenario that the link holds and its own report, so
/// that masked values stay out of the output too.
pub fn bug_report(scenario: &Scenario, report: &Report, link: &str) -> String {
    let escape =
        |c: char| if c.is_control() || " <>\\".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.into() };
    let link: String = link.chars().map(escape).collect();
    let pack = if scenario.mode == Mode::Pack { format!(" and {MODELLED_PACK}") } else { String::new() };
    let mut blocks = vec![format!("[Open this reproduction in Wadi](<{link}>)")];
    let masked: Vec<_> = scenario.placeholders().iter().map(|it| format!("- {}", span(&it.label))).collect();
    if !masked.is_empty() {
        let lead = "These were masked, so their values in the link and below are placeholders of the same shape:";
        blocks.extend([lead.to_owned(), masked.join("\n")]);
    }
    blocks.push("### Source".to_owned());
    for (name, text) in &scenario.files {
        blocks.extend([span(name), fenced(text)]);
    }
    outcome("### Outcome", report, &mut blocks);
    for (name, job) in &report.jobs {
        outcome(&format!("### Outcome of {}", span(name)), job, &mut blocks);
    }
    steps(scenario, report, &mut blocks);
    let modelled = match Target::of(scenario) {
        Some(target) if target == Target::default() => MODELLED.to_owned(),
        Some(target) if target.is_recorded() => target.to_string(),
        Some(target) => format!("{target} from its source"),
        None => format!("no target {}", span(&scenario.target())),
    };
    blocks.push(format!("Rendered by Wadi {}, which models {modelled}{pack}.", env!("CARGO_PKG_VERSION")));
    blocks.join("\n\n") + "\n"
}

fn outcome(heading: &str, report: &Report, blocks: &mut Vec<String>) {
    let summary = match report.status {
        Status::Rendered => "It renders.",
        Status::Failed => "It fails.",
        Status::Blocked => "It waits for ever for:",
        Status::Invalid => "It is rejected before any template runs.",
        Status::Unknown => "Wadi cannot tell.",
    };
    blocks.extend([heading.to_owned(), summary.to_owned()]);
    blocks.extend((!report.missing.is_empty()).then(|| fenced(&report.missing.join("\n"))));
    blocks.extend(report.message.as_deref().map(fenced));
    report.files.iter().for_each(|(name, content)| file(name, content, blocks));
    problems(&report.diagnostics, blocks);
}

/// Each step's patch and what came of it, with the files that it changed.
fn steps(scenario: &Scenario, report: &Report, blocks: &mut Vec<String>) {
    for (index, step) in scenario.steps().iter().enumerate() {
        let title = if step.title.is_empty() { String::new() } else { format!(": {}", span(&step.title)) };
        let patch = step.patch.iter().map(|operation| serde_json::to_string(operation).unwrap_or_default() + "\n");
        blocks.extend([format!("### Step {}{title}", index + 1), fenced(&patch.collect::<String>())]);
        let Some(outcome) = report.steps.get(index) else {
            blocks.push("It is never reached.".to_owned());
            continue;
        };
        let effects: String = outcome.effects.iter().map(|effect| format!("{}\n", effect.text)).collect();
        blocks.extend((!effects.is_empty()).then(|| fenced(&effects)));
        blocks.extend(outcome.message.as_deref().map(fenced));
        for report in std::iter::once(report).chain(report.jobs.values()) {
            let Some(now) = report.steps.get(index) else { continue };
            let before = report.steps[..index].last().map_or(&report.files, |last| &last.files);
            for (name, content) in now.files.iter().filter(|(name, content)| before.get(*name) != Some(content)) {
                file(name, content, blocks);
            }
            problems(&now.diagnostics, blocks);
        }
    }
}

fn file(name: &str, content: &Content, blocks: &mut Vec<String>) {
    blocks.extend(match content {
        Content::Text(text) => [span(name), fenced(text)],
        Content::Binary { base64 } => [format!("{}, in base64", span(name)), fenced(base64)],
    });
}

fn problems(diagnostics: &[Diagnostic], blocks: &mut Vec<String>) {
    let problems = diagnostics.iter().filter(|problem| problem.severity != Severity::Hint).map(|problem| {
        let place = problem.place.as_ref().map(|place| format!("{}:{}:{}: ", place.file, place.line, place.column));
        format!("{}{} [{}]\n", place.unwrap_or_default(), problem.title, problem.code)
    });
    let problems: String = problems.collect();
    if !problems.is_empty() {
        blocks.extend(["Problems that Wadi found:".to_owned(), fenced(&problems)]);
    }
}

/// More backticks than any run of them in the text, and at least `least`.
fn delimiter(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn fenced(text: &str) -> String {
    let fence = delimiter(text, 3);
    format!("{fence}text\n{}\n{fence}", text.strip_suffix('\n').unwrap_or(text))
}

fn span(text: &str) -> String {
    let ticks = delimiter(text, 1);
    let padding = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{padding}{}{padding}{ticks}", text.replace(char::is_control, " "))
}
