//! Linux capabilities, in `cap_add` and `cap_drop`.

use std::collections::BTreeSet;

use crate::Section;
use crate::review::{Review, rules};

/// What a client allows unless it is configured otherwise.
const ALLOWED: &str =
    "audit_write chown dac_override fowner fsetid kill mknod net_bind_service setfcap setgid setpcap setuid sys_chroot";
const OTHERS: &str = "audit_control audit_read block_suspend bpf checkpoint_restore dac_read_search ipc_lock ipc_owner lease \
    linux_immutable mac_admin mac_override net_admin net_broadcast net_raw perfmon sys_admin sys_boot sys_module sys_nice \
    sys_pacct sys_ptrace sys_rawio sys_resource sys_time sys_tty_config syslog wake_alarm";

/// The capabilities of a list that are not among `known`, in order and as Nomad spells them.
fn beyond(config: &Section, list: &str, known: &[&str]) -> String {
    let mut names = BTreeSet::new();
    for name in config.strings(list).map(|name| name.trim().to_lowercase()) {
        match name.strip_prefix("cap_").unwrap_or(&name) {
            "" => {}
            "all" => names.extend(OTHERS.split(' ').map(str::to_owned)),
            name => drop(names.insert(name.to_owned())),
        }
    }
    let is_beyond = |name: &String| !known.iter().any(|known| known.split(' ').any(|known| known == name));
    Vec::from_iter(names.into_iter().filter(is_beyond)).join(", ")
}

pub(super) fn check_exist(review: &mut Review, config: &Section) {
    for list in config.fields(["cap_add", "cap_drop"]) {
        let (name, unknown) = (list.name, beyond(config, list.name, &[ALLOWED, OTHERS]));
        rules! { review, ConfigValue:
            !unknown.is_empty() => [list],
                "failed driver config validation: {name} configured with capabilities not supported by system: {unknown}",
                "Linux has no capability of this name.";
        }
    }
}

pub(super) fn check_allowed(review: &mut Review, config: &Section) {
    let (list, refused) = (config.field("cap_add"), beyond(config, "cap_add", &[ALLOWED]));
    rules! { review, ClientSetting:
        !refused.is_empty() => [list], "driver does not allow the following capabilities: {refused}",
            "The task fails unless the client's plugin for this driver lists them in `allow_caps`: {refused}.",
            titled("The client has to allow these capabilities");
    }
}
