//! The rules of `update` and `migrate` blocks.

use super::admission::AdmittedGroup;
use crate::field::{Field, Layers, short_duration};
use crate::review::{Review, rules};

const NUMBERS: [&str; 6] =
    ["max_parallel", "canary", "min_healthy_time", "healthy_deadline", "progress_deadline", "stagger"];

/// Whether any setting of an `update` block, its defaults included, is not zero.
pub(super) fn has_any_setting(update: &Layers) -> bool {
    update.fields(NUMBERS).iter().any(|field| field.number() != 0)
        || update.fields(["auto_revert", "auto_promote"]).iter().any(Field::flag)
        || !update.field("health_check").is_empty()
}

/// A deadline that leaves room after `time`.
pub(super) fn twice(time: &Field) -> String {
    if time.number() > 0 { short_duration(time.number().saturating_mul(2)) } else { String::new() }
}

pub(super) fn check_update(review: &mut Review, AdmittedGroup { update, job_type, .. }: &AdmittedGroup) {
    let Some(update) = update else { return };
    if let Some(block) = update.block() {
        rules! { review, JobType:
            !matches!(job_type.text(), "service" | "system") => [block, job_type],
                "Job type {job_type:?} does not allow update block",
                "Only service and system jobs are deployed step by step.", remove_block(block);
        }
    }
    let [parallel, canary, least, deadline, progress, stagger] = update.fields(NUMBERS);
    let [health, promote] = update.fields(["health_check", "auto_promote"]);
    rules! { review, Update:
        !health.is_choice() => [health], "Invalid health check given: {health:?}",
            "`health_check` says what makes a new allocation healthy.", choose(&health);
        parallel.number() < 0 => [parallel], "Max parallel can not be less than zero: {parallel} < 0",
            "This is how many allocations are replaced at once. With 0, all are, without a deployment.";
        canary.number() < 0 => [canary], "Canary count can not be less than zero: {canary} < 0",
            "This is how many new allocations run beside the old ones.";
        canary.number() == 0 && promote.flag() => [promote, canary],
            "Auto Promote requires a Canary count greater than zero",
            "Only canaries are promoted, and this update has none.", set(&canary, "1"), remove(&promote);
        least.number() < 0 => [least], "Minimum healthy time may not be less than zero: {least}",
            "A time cannot be negative.";
        deadline.number() <= 0 => [deadline], "Healthy deadline must be greater than zero: {deadline}",
            "An allocation needs some time to become healthy.", remove(&deadline);
        progress.number() < 0 => [progress], "Progress deadline must be zero or greater: {progress}",
            "With 0, the deployment fails at the first unhealthy allocation.";
        least.number() >= deadline.number() => [least, deadline],
            "Minimum healthy time must be less than healthy deadline: {least} > {deadline}",
            "An allocation has to stay healthy for `min_healthy_time` before its `healthy_deadline` is over.",
            set(&deadline, &twice(&least));
        progress.number() != 0 && deadline.number() >= progress.number() => [deadline, progress],
            "Healthy deadline must be less than progress deadline: {deadline} > {progress}",
            "The whole deployment has to wait longer, by its `progress_deadline`, than one allocation may take.",
            set(&progress, &twice(&deadline));
        stagger.number() <= 0 => [stagger], "Stagger must be greater than zero: {stagger}",
            "The pause between sets of allocations cannot be left out.", remove(&stagger);
    }
}

pub(super) fn check_migrate(review: &mut Review, AdmittedGroup { migrate, job_type, .. }: &AdmittedGroup) {
    let Some(block) = migrate.block() else { return };
    if job_type.text() != "service" {
        return rules! { review, JobType:
            true => [block, job_type], "Job type {job_type:?} does not allow migrate block",
                "Only the allocations of a service job move off a draining node.", remove_block(block);
        };
    }
    let [parallel, health, least, deadline] =
        migrate.fields(["max_parallel", "health_check", "min_healthy_time", "healthy_deadline"]);
    rules! { review, Migrate:
        parallel.number() < 0 => [parallel], "MaxParallel must be >= 0 but found {parallel}",
            "This is how many allocations move at once.";
        health.is_empty() && parallel.number() > 0 => [health], "Missing HealthCheck",
            "`health_check` says what makes a moved allocation healthy.", choose(&health), remove(&health);
        !health.is_empty_or_choice() => [health], "Invalid HealthCheck: {health:?}",
            "`health_check` says what makes a moved allocation healthy.", choose(&health);
        least.number() < 0 => [least], "MinHealthyTime is {least} and must be >= 0", "A time cannot be negative.";
        deadline.number() < 0 => [deadline], "HealthyDeadline is {deadline} and must be >= 0",
            "A time cannot be negative.";
        least.number() > deadline.number() => [least, deadline], "MinHealthyTime must be less than HealthyDeadline",
            "An allocation has to stay healthy for `min_healthy_time` before its `healthy_deadline` is over.",
            set(&deadline, &twice(&least));
    }
}
