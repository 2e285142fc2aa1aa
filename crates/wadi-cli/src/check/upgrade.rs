//! `wadi check --upgrade-to`: only the inputs that would end differently on another target.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wadi_scenario::{Mode, Scenario, Status, Target, TargetDifference};

use super::summary::{Cause, Summary};
use super::{Output, github};
use crate::arguments::{Check, CheckFormat};
use crate::discover::Survey;
use crate::input::Input;
use crate::loader::Loader;
use crate::shown::{self, counted, first_few};
use crate::terminal::{print, printable_line, say};
use crate::{Verdict, diagnostics, secrets};

/// What the other target means for one input.
enum Prospect {
    Changes(TargetDifference),
    Stays,
    /// It renders on neither, so its files could not be compared.
    NeverRenders,
}

pub(super) fn run(arguments: &Check, target: Target, survey: &Survey, loader: &mut Loader<'_>) -> Result<Verdict> {
    let mut output = Output { arguments, summary: Summary::default(), results: Vec::new() };
    let (mut changed, mut same, mut uncompared) = (0, 0, Vec::new());
    for path in &survey.inputs {
        let compared =
            loader.load(path).and_then(|mut input| Ok((compare(&mut input, target, arguments)?, input.label)));
        match compared {
            Ok((Prospect::Changes(difference), label)) => {
                changed += 1;
                tell(&mut output, &label, &difference)?;
            }
            Ok((Prospect::Stays, _)) => same += 1,
            Ok((Prospect::NeverRenders, label)) => uncompared.push(label),
            Err(error) => output.unusable(path, &error)?,
        }
    }
    survey.unusable.iter().try_for_each(|(path, error)| output.unusable(path, error))?;
    let verdict = match changed {
        _ if output.summary.has(Cause::Unusable) => Verdict::Unusable,
        0 => Verdict::Passed,
        _ => Verdict::Failed,
    };
    if arguments.format == CheckFormat::Json {
        let (passed, results) = (verdict == Verdict::Passed, output.results);
        print(format!(
            "{:#}\n",
            json!({ "passed": passed, "results": results, "unchanged": same, "uncompared": uncompared })
        ))?;
        return Ok(verdict);
    }
    diagnostics::note_skipped(&survey.skipped, arguments.log.verbose);
    say(&format!("{changed} would change on {}, {same} would not", shown::label(target)));
    if !uncompared.is_empty() {
        let (count, names) = (counted(uncompared.len(), "input renders", "inputs render"), first_few(&uncompared));
        say(&format!("  {count} on neither, so not all was compared: {names}. `wadi check` says why"));
    }
    Ok(verdict)
}

fn compare(input: &mut Input, target: Target, arguments: &Check) -> Result<Prospect> {
    let label = input.label.clone();
    Target::of(&input.scenario)
        .with_context(|| format!("{label}: its own target is unknown; give one with --target"))?;
    ensure!(
        input.scenario.mode == Mode::Template || !target.is_vault_agent(),
        "{label}: {target} runs no jobs or packs"
    );
    // The other target may get further, and need a side file that this one does not.
    input.read_the_rest();
    let status = shown::status(&input.render());
    let of = |scenario: &Scenario| wadi_engine::compare_targets(scenario, &[target]).pop();
    let Some(mut difference) = of(&input.scenario).filter(|_| input.unfit.is_none()) else {
        return Ok(if status == Status::Rendered { Prospect::Stays } else { Prospect::NeverRenders });
    };
    // A reason may quote a value, so its words come from masked data.
    if let Some(masked) = secrets::masked(&input.scenario).filter(|_| !arguments.log.show_secrets) {
        let withheld = || vec!["The cause lies in a secret's value, and --show-secrets prints it.".to_owned()];
        difference.reasons = of(&masked).map_or_else(withheld, |masked| masked.reasons);
    }
    Ok(Prospect::Changes(difference))
}

fn tell(output: &mut Output<'_>, label: &str, difference: &TargetDifference) -> Result<()> {
    let TargetDifference { own_status, status, files, reasons, .. } = difference;
    let title = match own_status == status {
        true => format!("other bytes in {}", first_few(files)),
        false => format!("{}, and would be {}", shown::name_of(*own_status), shown::name_of(*status)),
    };
    match output.arguments.format {
        CheckFormat::Text => {
            say(&format!("CHANGES {label}: {title}"));
            reasons.iter().for_each(|reason| say(&format!("  {reason}")));
        }
        CheckFormat::Short => print(printable_line(&format!("{label}: {title}. {}", reasons.join(" "))) + "\n")?,
        CheckFormat::Github => print(github::changed(label, &title, reasons))?,
        CheckFormat::Json => {
            let mut result = json!(difference);
            (result["path"], result["passed"]) = (label.into(), false.into());
            output.results.push(result);
        }
    }
    Ok(())
}
