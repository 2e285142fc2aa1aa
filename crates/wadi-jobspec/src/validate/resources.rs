//! The rules of a `resources` block, with its devices.

use super::admission::AdmittedTask;
use super::placement;
use crate::Section;
use crate::field::Field;
use crate::review::{Review, rules};

const LEAST_MEMORY: i64 = 10;
/// What a task that Connect adds has in place of 0.
const ENVOY_CPU: i64 = 250;
const ENVOY_MEMORY: i64 = 128;

pub(super) fn check<'a>(review: &mut Review, task: &AdmittedTask<'a>) {
    let Some(resources): Option<&Section> = task.section.child("resources").map(AsRef::as_ref) else { return };
    let [cpu, cores, memory, most, secrets] = resources.fields(["cpu", "cores", "memory", "memory_max", "secrets"]);
    let cpu = if cores.is_written() && !cpu.is_written() { cpu.with_value(0) } else { cpu };
    let or_envoys = |amount: Field<'a>, own| {
        if task.own.is_none() && amount.number() == 0 { amount.with_value(own) } else { amount }
    };
    let (cpu, memory) = (or_envoys(cpu, ENVOY_CPU), or_envoys(memory, ENVOY_MEMORY));
    rules! { review, Job:
        cores.number() > 0 && cpu.number() > 0 => [cores, cpu], "Task can only ask for 'cpu' or 'cores' resource, not both.",
            "`cpu` asks for a share of the processors, and `cores` for whole ones. A Connect sidecar always has `cpu`.",
            remove(&cpu), remove(&cores);
    }
    review.list(format_args!(""), &|review| {
        rules! { review, Job:
            cpu.number() < 1 && cores.number() == 0 => [cpu, cores], "minimum CPU value is 1; got {cpu}",
                "`cpu` counts in MHz.", set(&cpu, "100");
            memory.number() < LEAST_MEMORY => [memory], "minimum MemoryMB value is {LEAST_MEMORY}; got {memory}",
                "`memory` counts in MB.",
                set(&memory, &if memory.number() > 0 { (memory.number() * 1024).to_string() } else { String::new() });
        }
    });
    devices(review, resources, task.own.is_some());
    rules! { review, Job:
        !matches!(most.number(), -1 | 0) && most.number() < memory.number() => [most, memory],
            "MemoryMaxMB value ({most}) should be larger than MemoryMB value ({memory})",
            "`memory` is what is reserved, and `memory_max` what the task may grow to.", remove(&most);
        secrets.number() > memory.number() => [secrets, memory],
            "SecretsMB value ({secrets}) cannot be larger than MemoryMB value ({memory})",
            "The `secrets/` folder lies in memory, and counts as part of the task's.";
        secrets.number() < 0 => [secrets], "SecretsMB value ({secrets}) cannot be negative", "The size counts in MB.";
    }
}

fn devices(review: &mut Review, resources: &Section, heeds_numa: bool) {
    for (device, position) in resources.children("device").zip(1..) {
        review.list(format_args!("device {position} failed validation: "), &|review| {
            rules! { review, Device:
                device.label().is_empty() => [device],
                    "device name must be given as one of the following: type, vendor/type, or vendor/type/name",
                    "The label names the device, as in `nvidia/gpu`.";
            }
            placement::check_constraints(review, device);
            placement::check_each_affinity(review, device);
        });
    }
    let Some(numa) = resources.child("numa").filter(|_| heeds_numa) else { return };
    let mut requested: Vec<&str> = resources.children("device").map(|device| device.label()).collect();
    requested.sort_unstable();
    for device in numa.field("devices").items() {
        rules! { review, Device:
            requested.binary_search(&device.text()).is_err() => [device], "numa device {device:?} not requested as task resource",
                "Each has to be the label of one of the task's `device` blocks.", among(device.text(), &requested);
        }
    }
    let affinity = numa.field("affinity");
    rules! { review, Device:
        !affinity.is_choice() => [affinity], "numa affinity must be one of none, prefer, or require",
            "This says how strictly the task's cores are kept on one NUMA node.", choose(&affinity);
    }
}
