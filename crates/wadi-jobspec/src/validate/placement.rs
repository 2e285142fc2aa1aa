//! The rules of `constraint`, `affinity` and `spread` blocks.

use wadi_functions::regexp::{self, Regex};
use wadi_scenario::Change;
use wadi_template::strconv::parse_uint;

use super::formats::version_range_error;
use crate::Section;
use crate::condition::Condition;
use crate::field::{Field, Name};
use crate::objection::listed;
use crate::review::{Review, Seen, rules};

const NODE_PROPERTIES: [&str; 5] =
    ["${node.unique.id}", "${node.unique.name}", "${node.datacenter}", "${node.class}", "${node.pool}"];
const OPEN_PREFIXES: [&str; 3] = ["${attr.", "${meta.", "${device."];
const COMPARISONS: [&str; 9] = ["=", "==", "is", "!=", "not", "<", "<=", ">", ">="];

pub(super) fn check_constraints(review: &mut Review, parent: &Section) {
    for (block, position) in parent.children("constraint").zip(1..) {
        let condition = Condition::of(block);
        let (operator, level) = (&condition.operator, parent.block.name.as_str());
        let is_distinct = matches!(operator.text(), "distinct_hosts" | "distinct_property");
        if !is_distinct || level != "device" {
            let lead = format_args!("Constraint {position} validation failed: ");
            review.list(lead, &|review| constraint(review, block, &condition));
        }
        rules! { review, Constraint:
            is_distinct && level == "device" => [operator],
                "Constraint {position} validation failed: using unsupported operand {operator:?}",
                "This keeps allocations apart, so it belongs in the group or the job.", remove_block(block);
            is_distinct && level == "task" => [operator],
                "Constraint {position} has disallowed Operand at task level: {operator}",
                "This keeps whole allocations apart, so it belongs in the group or the job.";
        }
    }
}

fn constraint(review: &mut Review, block: &Section, condition: &Condition) {
    let Condition { attribute, operator, value } = condition;
    let count =
        (operator.text() == "distinct_property" && !value.is_empty()).then(|| parse_uint(value.text().as_bytes(), 10));
    let why = count.as_ref().and_then(|count| count.as_ref().err()).map(ToString::to_string).unwrap_or_default();
    let mut shorthands = block.fields(["is_set", "is_not_set", "set_contains_any", "set_contains_all"]).into_iter();
    let ignored = shorthands.find(Field::is_written).map(|field| {
        format!(" Nomad ignores the argument `{0}` here. Write `operator = \"{0}\"` in its place.", field.name)
    });
    let ignored = ignored.unwrap_or_default();
    pattern(review, condition, "constraint");
    rules! { review, Constraint:
        !operator.is_choice() => [operator], "Unknown constraint type {operator:?}",
            "The operator says how the attribute is compared with the value.", choose(operator);
        operator.is_choice() && operator.text().starts_with("set_contains") && value.is_empty() => [value],
            "Set contains constraint requires an RTarget", "`value` has to list what to look for, separated by commas.";
        !why.is_empty() => [value], "Failed to convert RTarget {value:?} to uint64: {why}",
            "Here `value` is how many allocations may share one value of the property.", remove(value);
        count == Some(Ok(0)) => [value], "Distinct Property must have an allowed count of 1 or greater: 0 < 1",
            "Here `value` is how many allocations may share one value of the property.", remove(value);
        matches!(operator.text(), "is_set" | "is_not_set") && !value.is_empty() => [value, operator],
            "Operator {operator:?} does not support an RTarget",
            "This operator only asks whether the node has the attribute, so it takes no `value`.", remove(value);
        COMPARISONS.contains(&operator.text()) && value.is_empty() => [value], "Operator {operator:?} requires an RTarget",
            "The constraint needs a `value` to compare with. The operator `is_set` only asks whether the attribute exists.{ignored}";
    }
    if operator.text() != "distinct_hosts" {
        constrained_attribute(review, attribute);
    }
}

fn constrained_attribute(review: &mut Review, attribute: &Field) {
    let text = attribute.text();
    if !review.target.has(Change::ConstraintAttributesChecked) {
        return rules! { review, Constraint:
            text.is_empty() => [attribute], "No LTarget provided but is required by constraint",
                "The constraint needs an `attribute` to examine, such as `${{attr.kernel.name}}`.";
        };
    }
    let (is_opened, is_closed) = (text.starts_with("${"), text.ends_with('}'));
    let is_known = NODE_PROPERTIES.contains(&text) || OPEN_PREFIXES.iter().any(|prefix| text.starts_with(prefix));
    let name = text.trim_matches(['$', '{', '}']);
    let as_attribute =
        if name.contains('.') && !name.starts_with("node.") { format!("\"${{attr.{name}}}\"") } else { String::new() };
    let own = listed(&NODE_PROPERTIES);
    rules! { review, Constraint:
        text.is_empty() => [attribute], "no attribute provided but is required by operator",
            "The constraint needs an `attribute` to examine, such as `${{attr.kernel.name}}`.";
        text.starts_with('$') && !is_opened => [attribute], "attribute {attribute:?} is missing an opening brace",
            "A property of the node is written as `${{name}}`.",
            replace("Add braces", attribute.span().clone(), &format!("\"${{{name}}}\""));
        is_opened && !is_closed => [attribute], "attribute {attribute:?} is missing a closing brace",
            "The attribute is one `${{name}}`, with nothing after it.";
        is_opened && is_closed && !is_known => [attribute], "unsupported attribute {attribute:?}",
            "The scheduler knows the names that begin with `attr.`, `meta.` or `device.`, and {own}.",
            among(text, &NODE_PROPERTIES), replace("Put `attr.` before the name", attribute.span().clone(), &as_attribute);
    }
}

/// The operators whose value is written in a language of its own.
fn pattern(review: &mut Review, Condition { operator, value, .. }: &Condition, noun: &str) {
    let why = match operator.text() {
        "regexp" => regexp_error(review, value),
        "version" | "semver" => version_range_error(value.text(), operator.text() == "semver"),
        _ => None,
    };
    let Some(why) = why else { return };
    let as_glob = if value.text().starts_with('*') { value.text().replace('*', ".*") } else { String::new() };
    rules! { review, Constraint:
        operator.text() == "regexp" => [value], "Regular expression failed to compile: {why}",
            "The value is a regular expression in Go's syntax, where `.*` stands for any text and there is no lookahead.",
            set(value, &as_glob);
        operator.text() == "version" => [value], "Version {noun} is invalid: {why}",
            "Write conditions such as `>= 1.2, < 2`, with the operators `=`, `!=`, `<`, `<=`, `>`, `>=` and `~>`.";
        operator.text() == "semver" => [value], "Semver {noun} is invalid: {why}",
            "Write conditions such as `>= 1.2.0, < 2.0.0`. Only the operator `version` knows `~>`.";
    }
}

fn regexp_error(review: &mut Review, value: &Field) -> Option<String> {
    // Go takes a pattern that is only too large for Wadi.
    let compiled = review.scope.use_budget(|budget| Regex::new(value.text().as_bytes(), budget));
    if let Err(regexp::Error::Syntax(why)) = compiled { Some(why) } else { None }
}

pub(super) fn check_affinities(review: &mut Review, parent: &Section, job_type: &Field) {
    match parent.children("affinity").next().filter(|_| job_type.text() == "system") {
        Some(block) => rules! { review, JobType:
            true => [block, job_type], "System jobs may not have an affinity block",
                "A system job runs on every node that meets its constraints, so there is nothing to prefer.",
                remove_block(block);
        },
        None => check_each_affinity(review, parent),
    }
}

pub(super) fn check_each_affinity(review: &mut Review, parent: &Section) {
    for (block, position) in parent.children("affinity").zip(1..) {
        review.list(format_args!("Affinity {position} validation failed: "), &|review| affinity(review, block));
    }
}

fn affinity(review: &mut Review, block: &Section) {
    let condition = Condition::of(block);
    let (Condition { attribute, operator, value }, weight) = (&condition, block.field("weight"));
    // Nomad drops the fraction, and keeps only the lowest byte.
    let strength = weight.value().as_number().map_or(0, |number| number.to_f64() as i64 as i8);
    pattern(review, &condition, "affinity");
    rules! { review, Constraint:
        !operator.is_choice() => [operator], "Unknown affinity operator {operator:?}",
            "The operator says how the attribute is compared with the value.", choose(operator);
        operator.is_choice() && operator.text().starts_with("set_contains") && value.is_empty() => [value],
            "Set contains operators require an RTarget", "`value` has to list what to look for, separated by commas.";
        COMPARISONS.contains(&operator.text()) && value.is_empty() => [value], "Operator {operator:?} requires an RTarget",
            "The affinity needs a `value` to compare with.";
        attribute.is_empty() => [attribute], "No LTarget provided but is required",
            "The affinity needs an `attribute` to examine, such as `${{node.datacenter}}`.";
        strength == 0 => [weight], "Affinity weight cannot be zero",
            "The weight is a whole number from -100, to avoid such nodes, to 100, to prefer them.", remove(&weight);
        !(-100..=100).contains(&strength) => [weight], "Affinity weight must be within the range [-100,100]",
            "The weight is a whole number from -100, to avoid such nodes, to 100, to prefer them.",
            set(&weight, &weight.number().clamp(-100, 100).to_string());
    }
}

pub(super) fn check_spreads(review: &mut Review, parent: &Section, job_type: &Field) {
    for (block, position) in parent.children("spread").zip(1..) {
        if job_type.text() == "system" {
            return rules! { review, JobType:
                true => [block, job_type], "System jobs may not have a spread block",
                    "A system job runs on every node that meets its constraints, so there is nothing to spread.",
                    remove_block(block);
            };
        }
        review.list(format_args!("Spread {position} validation failed: "), &|review| spread(review, block));
    }
}

fn spread(review: &mut Review, block: &Section) {
    let [attribute, weight] = block.fields(["attribute", "weight"]);
    rules! { review, Constraint:
        attribute.is_empty() => [attribute], "Missing spread attribute",
            "`attribute` names the property of the nodes to spread over, such as `${{node.datacenter}}`.";
        !(1..=100).contains(&weight.number()) => [weight], "Spread block must have a positive weight from 0 to 100",
            "The weight lies between 1 and 100.", set(&weight, &weight.number().clamp(1, 100).to_string());
    }
    let (mut seen, mut sum) = (Seen::default(), 0);
    for target in block.children("target") {
        let (label, percent) = (Name(target.label()), target.field("percent"));
        sum += percent.number();
        rules! { review, Constraint:
            seen.add(label.0, &target.block.header).is_some() => [target], "Spread target value {label:?} already defined",
                "Each value gets one `target` block.";
            percent.number() > 100 => [percent], "Spread target percentage for value {label:?} must be between 0 and 100",
                "`percent` is this value's share of all allocations.";
        }
    }
    rules! { review, Constraint:
        sum > 100 => [block], "Sum of spread target percentages must not be greater than 100%; got {sum}%",
            "The targets share all allocations among them. What they leave goes to the other values.";
    }
}
