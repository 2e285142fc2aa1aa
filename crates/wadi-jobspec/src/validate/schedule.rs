//! The rules of `periodic` and `parameterized` blocks.

use std::collections::BTreeSet;

use wadi_functions::rare::zone_names;

use super::formats::cron_error;
use crate::Section;
use crate::field::Field;
use crate::review::{Review, rules};

fn check_job_type(review: &mut Review, block: &Section, job_type: &Field, subject: &str) {
    rules! { review, Job:
        !matches!(job_type.text(), "batch" | "sysbatch") => [block, job_type],
            "{subject} can only be used with \"batch\" or \"sysbatch\" scheduler",
            "Each launch of such a job runs to its end, which is what a batch job does.", set(job_type, "batch");
    }
}

pub(super) fn check_periodic(review: &mut Review, job: &Section, job_type: &Field) {
    let Some(periodic) = job.child("periodic").filter(|periodic| periodic.field("enabled").flag()) else { return };
    check_job_type(review, periodic, job_type, "Periodic");
    let [cron, crons, zone] = periodic.fields(["cron", "crons", "time_zone"]);
    // Go knows these without its database, for which the page would fetch a module.
    let is_known = matches!(zone.text(), "" | "Local" | "UTC") || zone_names().iter().any(|name| name == zone.text());
    let is_path = zone.text().contains("..") || zone.text().starts_with(['/', '\\']);
    let why = if is_path { "time: invalid location name".to_owned() } else { format!("unknown time zone {zone}") };
    review.list(format_args!(""), &|review| {
        rules! { review, Periodic:
            !cron.is_empty() && !crons.is_empty() => [cron, crons], "Only cron or crons may be used",
                "Put all the expressions in `crons`.", remove(&cron);
            cron.is_empty() && crons.is_empty() => [crons], "Must specify a spec",
                "The job needs a schedule, such as `crons = [\"15 3 * * *\"]`.";
            !is_known => [zone], "Invalid time zone {zone:?}: {why}",
                "A zone is named after a place, with its capitals, as in `Europe/Berlin`.",
                among(zone.text(), &zone_names().iter().map(String::as_str).collect::<Vec<_>>());
        }
        for spec in Some(cron.clone()).filter(|cron| !cron.is_empty()).into_iter().chain(crons.items()) {
            let Some(why) = cron_error(spec.text()) else { continue };
            rules! { review, Periodic:
                true => [spec], "Invalid cron spec {spec:?}: {why}",
                    "Five fields are the minute, hour, day, month and weekday. A sixth is the year, and only with seven \
                     is the first the second. A step cannot exceed its field's range. The names are `@hourly`, `@daily`, \
                     `@weekly`, `@monthly` and `@yearly`.";
            }
        }
    });
}

pub(super) fn check_parameterized(review: &mut Review, job: &Section, job_type: &Field) {
    let Some(block) = job.child("parameterized") else { return };
    check_job_type(review, block, job_type, "Parameterized job");
    let [payload, required, optional] = block.fields(["payload", "meta_required", "meta_optional"]);
    let [required_keys, optional_keys] =
        ["meta_required", "meta_optional"].map(|name| BTreeSet::from_iter(block.strings(name)));
    let both = required_keys.intersection(&optional_keys).copied().collect::<Vec<_>>().join(" ");
    review.list(format_args!(""), &|review| {
        rules! { review, Dispatch:
            !payload.is_choice() => [payload], "Unknown payload requirement: {payload:?}",
                "`payload` says whether a dispatch brings one.", choose(&payload);
            !required_keys.is_disjoint(&optional_keys) => [optional, required],
                "Required and optional meta keys should be disjoint. Following keys exist in both: [{both}]",
                "A key is either required or optional, so take it out of one list.";
        }
    });
}
