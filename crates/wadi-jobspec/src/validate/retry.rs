//! The rules of `restart`, `reschedule` and `disconnect` blocks.

use wadi_functions::time::format_duration;
use wadi_scenario::Change;

use super::admission::AdmittedGroup;
use crate::Section;
use crate::field::{Layers, short_duration};
use crate::review::{Review, rules};

const SECOND: i64 = 1_000_000_000;

pub(super) fn check_restart(review: &mut Review, AdmittedGroup { section, job_type, .. }: &AdmittedGroup) {
    let restart = section.layers("restart").with_defaults(match job_type.text() {
        "service" | "system" => &[("attempts", "2"), ("interval", "30m")],
        _ => &[("attempts", "3"), ("interval", "24h")],
    });
    let [mode, attempts, interval, delay] = restart.fields(["mode", "attempts", "interval", "delay"]);
    let needed = attempts.number().wrapping_mul(delay.number());
    rules! { review, Restart:
        !mode.is_choice() => [mode], "Unsupported restart mode: {mode:?}",
            "`mode` says what happens to a task that has used up its attempts.", choose(&mode);
        attempts.number() == 0 && mode.text() != "fail" => [mode, attempts],
            "Restart policy {mode:?} with 0 attempts is ambiguous",
            "With no attempts the task is never restarted, which only the mode `fail` can mean.", set(&mode, "fail");
        interval.number() < 5 * SECOND => [interval], "Interval can not be less than 5s (got {interval})",
            "`interval` is the period in which attempts are counted. The pause before each is `delay`.";
        needed > interval.number() => [attempts, interval, delay],
            "Nomad can't restart the TaskGroup {attempts} times in an interval of {interval} with a delay of {delay}",
            "All the attempts, each after its `delay`, have to fit into one `interval`.",
            set(&interval, &short_duration(needed));
    }
}

pub(super) fn reschedule_of<'a>(group: &'a Section, job_type: &str) -> Layers<'a> {
    group.layers("reschedule").with_defaults(match job_type {
        "service" => &[("delay", "30s"), ("delay_function", "exponential"), ("max_delay", "1h"), ("unlimited", "true")],
        "batch" => &[("attempts", "1"), ("interval", "24h"), ("delay", "5s"), ("delay_function", "constant")],
        _ => &[],
    })
}

pub(super) fn check_reschedule(review: &mut Review, AdmittedGroup { reschedule, job_type, .. }: &AdmittedGroup) {
    let Some(block) = reschedule.block() else { return };
    let covers_sysbatch = review.target.has(Change::SysbatchRescheduleRefused);
    if job_type.text() == "system" || job_type.text() == "sysbatch" && covers_sysbatch {
        let types = if covers_sysbatch { "System or sysbatch" } else { "System" };
        return rules! { review, JobType:
            true => [block, job_type], "{types} jobs should not have a reschedule policy",
                "Such a job runs on every node already, so there is no other node to move to.", remove_block(block);
        };
    }
    let [attempts, interval, unlimited] = reschedule.fields(["attempts", "interval", "unlimited"]);
    let [delay, function, longest] = reschedule.fields(["delay", "delay_function", "max_delay"]);
    let (is_counted, grows) = (attempts.number() > 0, function.text() != "constant");
    if !is_counted && !unlimited.flag() {
        return;
    }
    rules! { review, Reschedule:
        is_counted && interval.number() <= 0 => [interval, attempts], "Interval must be a non zero value if Attempts > 0",
            "`attempts` are counted within an `interval`, so that has to be set too.", set(&interval, "24h");
        is_counted && unlimited.flag() => [attempts, unlimited],
            "Reschedule Policy with Attempts = {attempts}, Interval = {interval}, and Unlimited = true is ambiguous",
            "Rescheduling is either unlimited or limited to some attempts.", set(&unlimited, "false");
        is_counted && unlimited.flag() => [attempts, unlimited], "If Attempts >0, Unlimited cannot also be set to true",
            "Rescheduling is either unlimited or limited to some attempts.", set(&unlimited, "false");
    }
    let found = review.objections.len();
    rules! { review, Reschedule:
        delay.number() < 5 * SECOND => [delay], "Delay cannot be less than 5s (got {delay})",
            "Nomad waits at least five seconds before it places an allocation again.", set(&delay, "5s");
        !function.is_choice() => [function],
            "Invalid delay function {function:?}, must be one of [\"constant\" \"exponential\" \"fibonacci\"]",
            "`delay_function` says how the delay grows from one attempt to the next.", choose(&function);
        grows && longest.number() < 5 * SECOND => [longest, function], "Max Delay cannot be less than 5s (got {delay})",
            "A delay that grows needs a `max_delay` of at least five seconds.", set(&longest, "1h");
        grows && longest.number() < delay.number() => [longest, delay],
            "Max Delay cannot be less than Delay {delay} (got {longest})",
            "The delay starts at `delay` and grows up to `max_delay`.", set(&longest, &short_duration(delay.number()));
    }
    let are_delays_sound = review.has_room() && review.objections.len() == found;
    rules! { review, Reschedule:
        !unlimited.flag() && interval.number() < 15 * SECOND => [interval, attempts],
            "Interval cannot be less than 15s (got {interval})",
            "`interval` is the period in which attempts are counted. The pause before each is `delay`.";
    }
    if unlimited.flag() || !are_delays_sound {
        return;
    }
    let steps = if grows { usize::try_from(attempts.number()).unwrap_or(usize::MAX) } else { 0 };
    let plan = Plan {
        attempts: attempts.number(),
        interval: interval.number(),
        first: delay.number(),
        longest: longest.number(),
    };
    let shortfall = review.afford(steps / 8, attempts.span()).then(|| plan.shortfall(function.text())).flatten();
    let Some((possible, needed)) = shortfall else { return };
    let rounded = needed.saturating_add(SECOND / 2) / SECOND * SECOND;
    let (wanted, enough) = (format_duration(rounded), short_duration(rounded.saturating_mul(2)));
    rules! { review, Reschedule:
        !grows => [attempts, interval, delay],
            "Nomad can only make {possible} attempts in {interval} with initial delay {delay} and delay function {function:?}",
            "All the attempts, each after its `delay`, have to fit into one `interval`.",
            set(&interval, &short_duration(needed));
        grows => [attempts, interval, delay, function, longest],
            "Nomad can only make {possible} attempts in {interval} with initial delay {delay}, delay function {function:?}, and delay ceiling {longest}",
            "All the attempts, each after a longer delay, have to fit into one `interval`.", set(&interval, &enough);
        true => [interval], "Set the interval to at least {wanted} to accommodate {attempts} attempts",
            "Either lengthen the interval, or ask for fewer attempts.";
    }
}

/// A limited `reschedule` block, with its times in nanoseconds.
struct Plan {
    attempts: i64,
    interval: i64,
    first: i64,
    longest: i64,
}

impl Plan {
    /// If the attempts do not fit, how many do and how long all would take, both by Nomad's own rough reckoning.
    fn shortfall(&self, function: &str) -> Option<(i64, i64)> {
        let Self { attempts, interval, first, .. } = *self;
        match function {
            "exponential" => {
                let (fitting, end) =
                    self.doubling().fold((0, 0), |(count, _), end| (count + i64::from(end < interval), end));
                (fitting < attempts).then_some((fitting, end))
            }
            "fibonacci" => {
                let end = self.adding().last().filter(|end| *end > interval)?;
                Some((self.adding().take_while(|end| *end <= interval).count() as i64, end))
            }
            _ => Some(attempts.wrapping_mul(first))
                .filter(|end| *end > interval)
                .map(|end| ((interval / first).max(0), end)),
        }
    }

    /// When each attempt is due. Nomad adds the delays up only once they have reached their ceiling.
    fn doubling(&self) -> impl Iterator<Item = i64> {
        (0..self.attempts).scan(0_i64, |end, attempt| {
            let delay = self.first.wrapping_shl(attempt.min(63) as u32);
            *end = if delay > self.longest { end.wrapping_add(self.longest) } else { delay };
            Some(*end)
        })
    }

    fn adding(&self) -> impl Iterator<Item = i64> {
        let later = (2..self.attempts).scan((self.first, self.first, false), |(before, last, is_capped), _| {
            let next = last.wrapping_add(if *is_capped { self.longest } else { *before });
            let end = if *is_capped { next } else { next.min(self.longest) };
            (*before, *last, *is_capped) = (*last, end, *is_capped || next > self.longest);
            Some(end)
        });
        [self.first; 2].into_iter().chain(later)
    }
}

pub(super) fn check_disconnect(review: &mut Review, AdmittedGroup { section, job_type, .. }: &AdmittedGroup) {
    let [stop, lost, reconcile] =
        section.layers("disconnect").fields(["stop_on_client_after", "lost_after", "reconcile"]);
    rules! { review, Disconnect:
        stop.number() < 0 => [stop], "stop_after cannot be a negative duration", "A time cannot be negative.";
        stop.is_written() && !matches!(job_type.text(), "service" | "batch") => [stop, job_type],
            "stop_after can only be used with service or batch job types",
            "The allocations of a system job stay on their node, so they are not stopped there.", remove(&stop);
        lost.number() < 0 => [lost], "lost_after cannot be a negative duration", "A time cannot be negative.";
        stop.is_written() && lost.number() != 0 => [stop, lost],
            "Disconnect cannot be configured with both lost_after and stop_after",
            "`lost_after` keeps the allocations of a lost node running, and `stop_on_client_after` stops them. Keep one.";
        !reconcile.is_empty_or_choice() => [reconcile], "reconcile option is invalid: {reconcile}",
            "`reconcile` says which allocation stays when the node returns.", choose(&reconcile);
    }
}
