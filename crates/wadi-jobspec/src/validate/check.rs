//! The rules of `check` and `check_restart` blocks.

use wadi_functions::url::Url;

use super::admission::{Check, Service};
use crate::field::{Field, Name, in_ascii};
use crate::review::{Review, Seen, rules};

const SECOND: i64 = 1_000_000_000;
const THRESHOLDS: [&str; 3] = ["success_before_passing", "failures_before_critical", "failures_before_warning"];

impl<'a> Check<'a> {
    /// Here the letter case of the type counts, unlike in most of the rules.
    fn needs_port(&self) -> bool {
        matches!(self.section.string("type"), Some("http" | "tcp" | "grpc"))
    }

    /// A setting of its `check_restart` block if `is_set` holds for that, and else of its service's.
    fn restart_field(&self, name: &'static str, is_set: fn(&Field<'a>) -> bool) -> Option<Field<'a>> {
        let [own, shared] = self.restarts.map(|block| block.map(|block| block.field(name)));
        own.clone().filter(is_set).or(shared).or(own)
    }
}

/// Nomad reports only the first error of each check. `on_update` is the service's.
pub(super) fn check_all(review: &mut Review, service: &Service, on_update: &Field) {
    let (is_consul, has_sidecar) = (service.provider.text() == "consul", service.sidecar().is_some());
    for check in &service.checks {
        let (name, service_name) = (&check.name, in_ascii(service.name.text()));
        let [kind, port] = check.section.fields(["type", "port"]);
        let on_update = check.section.field("on_update").or(on_update);
        let lead = format!("Check {name} invalid: ");
        let _ = review.first(format_args!("{lead}"), &|review| {
            rules! { review, Check:
                check.needs_port() && port.is_empty() && service.port.is_empty() => [port],
                    "check requires a port but neither check nor service {service_name} have a port",
                    "Set `port`, in the service or in the check, to the label of the port to check.";
                is_consul && has_sidecar && kind.text() == "tcp" => [kind],
                    "tcp checks are not valid for Connect enabled services",
                    "The sidecar would accept the connection even while the service is down. Use an HTTP check with `expose`.";
            }
        }) || review.first(format_args!("{}", if is_consul { &lead } else { "" }), &|review| {
            request(review, check, is_consul);
            timing(review, check);
            reporting(review, check, &on_update);
            if is_consul { in_consul(review, check) } else { in_nomad(review, check, &on_update) }
        });
    }
}

fn request(review: &mut Review, check: &Check, is_consul: bool) {
    let [kind, path, command] = check.section.fields(["type", "path", "command"]);
    let lower = kind.text().to_lowercase();
    let (lower, url) = (Name(&lower), Url::parse(path.text().as_bytes()));
    let kinds: &[&str] = if is_consul { &["grpc", "tcp", "http", "script"] } else { &["tcp", "http"] };
    let (allowed, is_http) = (kinds.join(", "), lower.0 == "http");
    let own_path = path.text().splitn(4, '/').nth(3).map(|rest| format!("/{rest}")).unwrap_or_default();
    rules! { review, Check:
        !kinds.contains(&lower.0) => [kind], "invalid check type ({lower:?}), must be one of {allowed}",
            "A check needs a `type`. HTTPS is `type = \"http\"` with `protocol = \"https\"`, and only Consul runs gRPC and script checks.",
            among(kind.text(), kinds), set(&kind, if kind.is_empty() && !path.is_empty() { "http" } else { "" });
        is_http && path.is_empty() => [path], "http type must have http path",
            "An HTTP check needs the `path` to ask for, even if that is only `/`.", set(&path, "/");
        is_http && url.is_err() => [path], "http type must have valid http path",
            "The path has to be valid in a URL, where `%` begins an escape of two hexadecimal digits.";
        is_http && url.as_ref().is_ok_and(|url| !url.scheme.is_empty()) => [path], "http type must have relative http path",
            "Nomad supplies the address and the port, so `path` is only the part from the first `/` after them.",
            set(&path, &own_path);
        lower.0 == "script" && command.is_empty() => [command], "script type must have a valid script path",
            "A script check needs the `command` to run.";
    }
}

fn timing(review: &mut Review, check: &Check) {
    let [interval, timeout] = check.section.fields(["interval", "timeout"]);
    // A bare number counts nanoseconds, and was surely meant as seconds.
    let mended =
        |time: &Field| if (1..1000).contains(&time.number()) { format!("{}s", time.number()) } else { "1s".into() };
    rules! { review, Check:
        interval.number() == 0 => [interval], "missing required value interval. Interval cannot be less than 1s",
            "A check has no default for `interval`, the time from one check to the next.", set(&interval, "10s");
        interval.number() < SECOND => [interval], "interval ({interval}) cannot be lower than 1s",
            "Checks run at most once a second. A number without a unit counts nanoseconds.", set(&interval, &mended(&interval));
        timeout.number() == 0 => [timeout], "missing required value timeout. Timeout cannot be less than 1s",
            "A check has no default for `timeout`, the time that one check may take.", set(&timeout, "2s");
        timeout.number() < SECOND => [timeout], "timeout ({timeout}) is lower than required minimum timeout 1s",
            "A check gets at least one second. A number without a unit counts nanoseconds.", set(&timeout, &mended(&timeout));
    }
}

fn reporting(review: &mut Review, check: &Check, on_update: &Field) {
    let [status, mode] = check.section.fields(["initial_status", "address_mode"]);
    rules! { review, Check:
        !status.is_empty_or_choice() => [status],
            "invalid initial check state ({status}), must be one of \"passing\", \"warning\", \"critical\" or empty",
            "This is the status until the first check has run.", choose(&status);
        mode.text() == "auto" => [mode], "invalid address_mode \"auto\" - auto only valid for services",
            "Without `address_mode`, a check uses the host's address.", remove(&mode);
        !mode.is_empty_or_choice() => [mode], "invalid address_mode {mode:?}",
            "The address inside a bridge network is that of the mode `alloc`.", choose(&mode);
        !on_update.is_choice() => [on_update],
            "on_update must be \"require_healthy\", \"ignore_warnings\", or \"ignore\"; got {on_update:?}",
            "`on_update` says how the check counts in a deployment.", choose(on_update);
    }
    let (Some(ignores), Some(limit), Some(grace)) = (
        check.restart_field("ignore_warnings", Field::flag),
        check.restart_field("limit", |limit| limit.number() > 0),
        check.restart_field("grace", Field::is_written),
    ) else {
        return;
    };
    rules! { review, Check:
        on_update.text() == "ignore" => [on_update], "on_update value \"ignore\" is not compatible with check_restart",
            "The deployment would count a task as healthy that `check_restart` keeps restarting.", remove(on_update);
        on_update.text() == "ignore_warnings" && !ignores.flag() => [on_update, ignores],
            "on_update value \"ignore_warnings\" not supported with check_restart ignore_warnings value \"false\"",
            "If a warning counts as healthy in a deployment, `check_restart` has to ignore it too.", set(&ignores, "true");
    }
    let nanoseconds = grace.number();
    review.list(format_args!(""), &|review| {
        rules! { review, Check:
            limit.number() < 0 => [limit], "limit must be greater than or equal to 0 but found {limit}",
                "`limit` is how many failures in a row cause a restart. With 0, none does.";
            nanoseconds < 0 => [grace], "grace period must be greater than or equal to 0 but found {nanoseconds}",
                "A time cannot be negative.";
        }
    });
}

fn in_consul(review: &mut Review, check: &Check) {
    let [kind, expose, notes] = check.section.fields(["type", "expose", "notes"]);
    rules! { review, Check:
        expose.flag() && !matches!(kind.text().to_lowercase().as_str(), "http" | "grpc") => [expose, kind],
            "expose may only be set on HTTP or gRPC checks", "The sidecar can only let a path through.", remove(&expose);
    }
    for threshold in check.section.fields(THRESHOLDS) {
        let name = threshold.name;
        rules! { review, Check:
            threshold.number() > 0 && !check.needs_port() => [threshold, kind], "{name} not supported for check of type {kind:?}",
                "Consul counts results in a row only for the types `http`, `tcp` and `grpc`, in lower case.", remove(&threshold);
        }
    }
    rules! { review, Check:
        notes.text().len() > 255 => [notes], "notes must not be longer than 255 characters", "Shorten the notes.";
    }
}

fn in_nomad(review: &mut Review, check: &Check, on_update: &Field) {
    let [kind, expose, mode, method] = check.section.fields(["type", "expose", "address_mode", "method"]);
    let ignores = check.restart_field("ignore_warnings", Field::flag).unwrap_or_else(|| check.section.field(""));
    let is_method = method.is_empty() || method.choices().contains(&method.text().to_uppercase().as_str());
    rules! { review, Check:
        expose.flag() => [expose], "expose may only be set for Consul service checks",
            "Only Consul's service mesh has a sidecar to expose a path through.", remove(&expose);
        on_update.text() == "ignore_warnings" => [on_update], "on_update may only be set to ignore_warnings for Consul service checks",
            "Nomad's own checks either pass or fail, and never warn.", remove(on_update);
        ignores.flag() => [ignores], "ignore_warnings on check_restart only supported for Consul service checks",
            "Nomad's own checks either pass or fail, and never warn.", remove(&ignores);
        mode.text() == "driver" => [mode], "address_mode = driver may only be set for Consul service checks",
            "Nomad's own checks use the host's address, or the allocation's with the mode `alloc`.", remove(&mode);
        kind.text() == "http" && !is_method => [method], "method type {method:?} not supported in Nomad http check",
            "Nomad's own checks know only the standard methods.", choose(&method);
    }
    for setting in check.section.fields(THRESHOLDS).into_iter().chain([check.section.field("tls_server_name")]) {
        let name = setting.name;
        rules! { review, Check:
            setting.number() > 0 || !setting.is_empty() => [setting], "{name} may only be set for Consul service checks",
                "The service has `provider = \"nomad\"`, and Nomad's own checks lack this setting.", remove(&setting);
        }
    }
}

/// The rules that hold only inside a task. Gives the ports that the checks name by a label.
pub(super) fn check_in_task<'a>(review: &mut Review, service: &Service<'a>) -> Vec<Field<'a>> {
    let (mut seen, mut labels, service_name) = (Seen::default(), Vec::new(), &service.name);
    for check @ Check { section, name, .. } in &service.checks {
        let (mode, port) = (section.field("address_mode"), section.field("port").or(&service.port));
        let number = port.text().parse::<i64>().ok().filter(|_| check.needs_port());
        let (value, is_by_driver) = (number.unwrap_or(1), mode.text() == "driver");
        rules! { review, Check:
            seen.add(name.text(), &section.block.header).is_some() => [name], "check {name:?} is duplicate",
                "Each check of a task's service needs a `name` of its own. Without one, all get the same.",
                set(name, &format!("{service_name}-{}", section.field("type")));
            matches!(mode.text(), "alloc" | "alloc_ipv6") => [mode],
                "check {service_name:?} cannot use address_mode={mode:?}, only checks defined in a \"group\" service block can use this mode",
                "Move the service up into the group. A task's own address is that of the mode `driver`.";
            check.needs_port() && port.is_empty() => [port], "check {name:?} is missing a port",
                "Set `port`, in the service or in the check, to the label of the port to check.";
            is_by_driver && value <= 0 => [port], "check {name:?} has invalid numeric port {value}",
                "A port's number lies between 1 and 65535.";
        }
        rules! { review, PortLabel:
            !is_by_driver && number.is_some() => [port],
                "check {name:?} cannot use a numeric port {value} without setting address_mode=\"driver\"",
                "`port` is the label of a `port` block in the group's `network`. A check does not take its service's `address_mode`.",
                set(&mode, "driver");
        }
        labels.extend(Some(port).filter(|port| check.needs_port() && number.is_none() && !port.is_empty()));
    }
    labels
}
