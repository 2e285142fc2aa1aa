//! The rules of a `group` block, with its disk and its `scaling` block.

use super::admission::AdmittedGroup;
use super::job::unique_name;
use super::task::Surroundings;
use super::{deployment, network, placement, retry, service, task, volume};
use crate::Section;
use crate::review::{Review, Seen, rules};

const LEAST_DISK: i64 = 10;

pub(super) fn check(review: &mut Review, group: &AdmittedGroup) {
    let AdmittedGroup { name, section, count, job_type, disk, .. } = group;
    rules! { review, Job:
        name.0.is_empty() => [section], "Missing task group name", "Write the group's name as the block's label.";
        name.0.contains('\0') => [section], "Task group name contains null character",
            "Take the null character out of the name.";
        count.number() < 0 => [count], "Task group count can't be negative", "A count of 0 runs no allocation.";
        group.tasks.is_empty() => [section], "Missing tasks for task group", "A group needs a `task` block.";
    }
    retry::check_disconnect(review, group);
    let deadline = section.field("max_run_duration");
    rules! { review, Job:
        deadline.is_written() && deadline.number() <= 0 => [deadline], "MaxRunDuration must be greater than zero",
            "Leave it out to let the group run for any time.", remove(&deadline);
    }
    rules! { review, JobType:
        deadline.is_written() && !job_type.text().ends_with("batch") => [deadline, job_type],
            "Job type {job_type:?} does not allow max_run_duration", "Only batch work has a deadline.", remove(&deadline);
    }
    placement::check_constraints(review, section);
    placement::check_affinities(review, section, job_type);
    retry::check_restart(review, group);
    placement::check_spreads(review, section, job_type);
    retry::check_reschedule(review, group);
    rules! { review, Disk:
        disk.number() < LEAST_DISK => [disk], "minimum DiskMB value is {LEAST_DISK}; got {disk}",
            "The size counts in MB, and has to hold the logs of the group's tasks.",
            set(disk, &if disk.number() > 0 { format!("{disk}000") } else { String::new() });
    }
    deployment::check_update(review, group);
    deployment::check_migrate(review, group);
    task_names(review, group);
    for (name, volume) in &group.volumes {
        let lead = format_args!("Task group volume validation for {name} failed: ");
        review.list(lead, &|review| volume::check(review, volume, group));
    }
    type Check = fn(&mut Review, &AdmittedGroup);
    let parts: [(&str, Check); 4] = [
        ("network", network::check),
        ("service", service::check_in_group),
        ("service check", service::check_script_tasks),
        ("scaling policy", scaling),
    ];
    for (part, rules) in parts {
        review.list(format_args!("Task group {part} validation failed: "), &|review| rules(review, group));
    }
    let around = Surroundings::of(group);
    group.for_each_task(review, &|review, task| {
        review
            .list(format_args!("Task {} validation failed: ", task.name), &|review| task::check(review, task, &around));
    });
}

fn task_names(review: &mut Review, group: &AdmittedGroup) {
    let mut seen = Seen::default();
    // Nomad finds another name for a task that it adds, unless `sidecar_task` gives one.
    let named = group.tasks.iter().zip(1..).filter(|(task, _)| task.own.is_some() || task.section.has("name"));
    for (task, position) in named {
        unique_name(review, &mut seen, &task.name, &task.section.block.header, ["Task", "task"], position);
    }
    let leaders: Vec<_> = group.tasks.iter().map(|task| task.section.field("leader")).filter(|it| it.flag()).collect();
    let [first, second, ..] = &leaders[..] else { return };
    rules! { review, Job:
        true => [second, first], "Only one task may be marked as leader",
            "When the leader ends, the group's other tasks are stopped, so there is only one.", remove(second);
    }
}

fn scaling(review: &mut Review, AdmittedGroup { section, count, .. }: &AdmittedGroup) {
    let Some(scaling): Option<&Section> = section.child("scaling").map(AsRef::as_ref) else { return };
    let [min, max] = scaling.fields(["min", "max"]);
    let least = if min.is_written() { min.number() } else { count.number() };
    rules! { review, Scaling:
        max.number() < 0 => [max], "Scaling policy invalid: maximum count must be specified and non-negative",
            "`max` is the greatest count that the group may be scaled to.";
        (0..least).contains(&max.number()) => [max, min],
            "Scaling policy invalid: maximum count must not be less than minimum count",
            "`max` is {max}, but the least count is {least}. Without `min`, that is the group's `count`.";
        least < 0 => [min], "Scaling policy invalid: minimum count must be specified and non-negative",
            "`min` is the least count that the group may be scaled to.", set(&min, "0");
        count.number() > max.number() => [count, max],
            "Scaling policy invalid: task group count must not be greater than maximum count in scaling policy",
            "The group starts with a count of {count}, which has to lie within the bounds of its `scaling` block.",
            set(&max, &count.to_string());
        count.number() < least => [count, min],
            "Scaling policy invalid: task group count must not be less than minimum count in scaling policy",
            "The group starts with a count of {count}, which has to lie within the bounds of its `scaling` block.",
            set(count, &least.to_string());
    }
}
