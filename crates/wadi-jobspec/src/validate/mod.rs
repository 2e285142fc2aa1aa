//! The checks that Nomad's server makes when a job is submitted, in its order and its words.

mod admission;
mod artifact;
mod check;
mod connect;
mod deployment;
mod enterprise;
mod formats;
mod gateway;
mod group;
mod identity;
mod job;
mod network;
mod placement;
mod resources;
mod retry;
mod schedule;
mod secret;
mod service;
mod task;
mod template;
mod volume;
mod warnings;

use admission::AdmittedJob;
use wadi_hcl::Scope;

use crate::review::Review;
use crate::{Circumstances, Job, Objection, Rejection};

/// `objections` gets the server's errors, or else its warnings.
pub(crate) fn check(
    job: &Job,
    circumstances: &Circumstances,
    scope: &Scope<'static>,
    objections: &mut Vec<Objection>,
) -> Result<(), Rejection> {
    let (mut review, job) = (Review::on(scope), AdmittedJob::new(job, circumstances.enterprise, scope)?);
    review.target = circumstances.target;
    let message = refusal(&mut review, &job);
    if let Some(limit) = review.limit {
        return Err(limit.into());
    }
    *objections = if message.is_some() { review.objections } else { warnings::of(&job) };
    message.map_or(Ok(()), |message| Err(Rejection::of(message, objections)))
}

fn refusal(review: &mut Review, job: &AdmittedJob) -> Option<String> {
    let first_in_groups = |review: &mut Review, lead: &str, rules: admission::GroupRules| {
        review.first(format_args!("{lead}"), &|review| job.for_each_group(review, rules))
    };
    // While it completes the job, the server gives up at the first error.
    if first_in_groups(review, "", &volume::check_mounts_complete)
        || first_in_groups(review, "error in job mutator connect: ", &connect::check_injection)
        || first_in_groups(review, "error in job mutator expose-check: ", &connect::check_exposed_paths)
    {
        return Some(review.objections[0].message.clone());
    }
    first_in_groups(review, "", &connect::check_group);
    first_in_groups(review, "", &connect::check_exposure);
    review.first(format_args!(""), &|review| enterprise::check_vault(review, job));
    first_in_groups(review, "", &enterprise::check_consul);
    job::check(review, job);
    first_in_groups(review, "", &enterprise::check_numa);
    first_in_groups(review, "", &enterprise::check_schedule);
    (!review.objections.is_empty()).then(|| review.message())
}
