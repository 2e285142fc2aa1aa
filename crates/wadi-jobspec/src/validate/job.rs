//! The rules of a `job` block.

use wadi_hcl::Span;
use wadi_scenario::Change;

use super::admission::{AdmittedGroup, AdmittedJob};
use super::{enterprise, group, placement, schedule, service};
use crate::review::{Review, Seen, rules};

/// What a server allows unless it is configured otherwise.
const MOST_PRIORITY: i64 = 100;
const MOST_ALLOCATIONS: i64 = 50_000;
const LONGEST_DESCRIPTION: usize = 1000;

pub(super) fn check(review: &mut Review, admitted: &AdmittedJob) {
    let (section, kind) = (&admitted.job.section, &admitted.kind);
    names(review, admitted);
    placement::check_constraints(review, section);
    placement::check_affinities(review, section, kind);
    placement::check_spreads(review, section, kind);
    let description = section.layers("ui").field("description");
    let length = description.text().len();
    rules! { review, Job:
        length > LONGEST_DESCRIPTION => [description],
            "UI description must be under {LONGEST_DESCRIPTION} characters, currently {length}",
            "Shorten the description, or put the rest behind a `link` block.";
    }
    let mut seen = Seen::default();
    for (group, position) in admitted.groups.iter().zip(1..) {
        unique_name(
            review,
            &mut seen,
            group.name.0,
            &group.section.block.header,
            ["Job task group", "group"],
            position,
        );
        group_in_job(review, group);
    }
    admitted.for_each_group(review, &|review, group| {
        review
            .list(format_args!("Task group {} validation failed: ", group.name), &|review| group::check(review, group));
    });
    schedule::check_periodic(review, section, kind);
    schedule::check_parameterized(review, section, kind);
    enterprise::check_regions(review, admitted);
    server_limits(review, admitted);
}

fn names(review: &mut Review, AdmittedJob { job, kind, .. }: &AdmittedJob) {
    let [id, name, datacenters] = job.section.fields(["id", "name", "datacenters"]);
    let id_span = if id.is_written() { id.span() } else { job.section.label_span() };
    rules! { review, Job:
        job.id.is_empty() => [id], "Missing job ID", "A job's id is its label, unless `id` is set. It cannot be empty.";
        job.id.contains(' ') => [id], "Job ID contains a space",
            "A job's id is its label, unless `id` is set. Only its `name` may hold spaces.",
            replace("Use dashes", id_span.clone(), &id_span.text().replace(' ', "-"));
        job.id.contains('\0') && !job.id.contains(' ') => [id], "Job ID contains a null character",
            "Take the null character out of the id.";
        job.name.is_empty() => [name], "Missing job name",
            "A job's name is its label, unless `name` is set. It cannot be empty.";
        job.name.contains('\0') => [name], "Job Name contains a null character",
            "Take the null character out of the name.";
        kind.is_empty() => [kind], "Missing job type", "Without `type`, a job is a service.", choose(kind), remove(kind);
        !kind.is_empty_or_choice() && kind.text() != "_core" => [kind], "Invalid job type: {kind:?}",
            "The type decides which scheduler places the job.", choose(kind);
    }
    for datacenter in datacenters.items() {
        rules! { review, Job:
            datacenter.is_empty() => [datacenter], "Job datacenter must be non-empty string",
                "Take the empty name out of the list. Without `datacenters`, the job may run in any.";
        }
    }
    rules! { review, Job:
        job.groups.is_empty() => [job.section], "Missing job task groups", "A job needs a `group` block with a `task`.";
    }
}

/// `subject` and `noun` are what Nomad calls the block at the start of a message, and within one.
pub(super) fn unique_name<'a>(
    review: &mut Review,
    seen: &mut Seen<'a>,
    name: &str,
    header: &'a Span,
    [subject, noun]: [&str; 2],
    position: usize,
) {
    let (first, place) = seen.add(name, header).unwrap_or((0, header));
    rules! { review, Job:
        name.is_empty() => [header], "{subject} {position} missing name", "Write the {noun}'s name as the block's label.";
        !name.is_empty() && first > 0 => [header], "{subject} {position} redefines '{name}' from {noun} {first}",
            "Each {noun} needs a name of its own.", repeats(place);
    }
}

fn group_in_job(review: &mut Review, AdmittedGroup { name, section, count, job_type, .. }: &AdmittedGroup) {
    let delay = section.field("shutdown_delay");
    rules! { review, Shutdown:
        delay.number() < 0 => [delay], "ShutdownDelay must be a positive value", "A delay cannot be negative.";
    }
    rules! { review, Job:
        job_type.text() == "system" && count.number() > 1 => [count, job_type],
            "Job task group {name} has count {count}. Count cannot exceed 1 with system scheduler",
            "A system job runs each group once on every node, so it takes no count.", remove(count);
    }
}

fn server_limits(review: &mut Review, admitted: &AdmittedJob) {
    let (kind, priority) = (&admitted.kind, admitted.job.section.field("priority"));
    rules! { review, Job:
        kind.text() == "_core" => [kind], "job type cannot be core", "That type is for Nomad's own jobs.", choose(kind);
        !(0..=MOST_PRIORITY).contains(&priority.number()) => [priority],
            "job priority must be between [1, {MOST_PRIORITY}]",
            "A server allows a higher priority only if its `job_max_priority` is raised.",
            set(&priority, &priority.number().clamp(1, MOST_PRIORITY).to_string());
    }
    admitted.for_each_group(review, &|review, group| {
        service::check_identity_names(review, &group.services, "task group", group.name.0);
        group.for_each_task(review, &|review, task| {
            service::check_identity_names(review, &task.services, "task", &task.name);
            enterprise::check_vault_identity(review, group, task);
        });
    });
    let counts = || admitted.groups.iter().map(|group| &group.count);
    let total = counts().fold(0_i64, |total, count| total.wrapping_add(count.number()));
    let Some(largest) = counts().max_by_key(|count| count.number()) else { return };
    rules! { review, Job:
        total > MOST_ALLOCATIONS && review.target.has(Change::JobMaxCount) => [largest],
            "total count was greater than configured job_max_count: {total} > {MOST_ALLOCATIONS}",
            "The counts of all groups are added up. A server allows more only if its `job_max_count` is raised.";
    }
}
