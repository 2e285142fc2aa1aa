//! The kinds of problem that a client finds in a driver's `config`.

use wadi_jobspec::Topic;

use crate::explain::problem::{Code, problems};

problems! {
    /// The driver has no setting of this name. The server takes the job, and the task then fails on the client.
    NAME = "config-unknown-setting", with_config("image = \"busybox\"\nworkdir = \"/srv\"");

    /// The task has no `config` block, or the block does not say what to run.
    MISSING = "config-missing-setting", with_config("args = [\"serve\"]");

    /// A setting of the driver has the wrong type, such as one string where a list is needed.
    TYPE = "config-wrong-type", with_config("image = \"busybox\"\nargs = \"serve --quiet\"");

    /// The client expands `${…}` in a `config` once more, and the task fails if it does not know a name there.
    UNRESOLVED = "config-unresolved", with_config("image = \"busybox\"\nargs = [\"${NOMAD_TASKDIR}\"]");

    /// The driver refuses the value of a setting.
    VALUE = "config-invalid-value", with_config("image = \"busybox\"\nimage_pull_timeout = \"600\"");

    /// `image` is empty, or is not of the form `registry/path:tag`.
    IMAGE = "invalid-image", with_config("image = \"BusyBox\"");

    /// The docker driver cannot read an entry of `volumes`, or a `mount` block.
    MOUNT = "invalid-mount", with_config("image = \"busybox\"\nvolumes = [\"local/site\"]");

    /// By default a client mounts only paths inside the allocation. This is a hint, unless the scenario has `stock_client`.
    HOST_VOLUME = "needs-host-volumes", with_config("image = \"busybox\"\nvolumes = [\"/local/site:/srv\"]");

    /// The task starts only on a client that is set up for it, for example to allow a capability or to have some metadata.
    /// This is a hint, unless the scenario has `stock_client`.
    CLIENT_SETTING = "needs-client-setting", with_config("image = \"busybox\"\nprivileged = true");

    /// Wadi checks the `config` of `docker`, `exec`, `java` and `raw_exec`, and of no other driver.
    UNCHECKED = "config-not-checked", job("job \"example\" {\n  task \"main\" { driver = \"podman\" }\n}\n");
}

pub(super) fn code_of(topic: Topic) -> Option<Code> {
    Some(match topic {
        Topic::ConfigName => NAME,
        Topic::ConfigMissing => MISSING,
        Topic::ConfigType => TYPE,
        Topic::ConfigVariable => UNRESOLVED,
        Topic::ConfigValue => VALUE,
        Topic::Image => IMAGE,
        Topic::Mount => MOUNT,
        Topic::HostVolume => HOST_VOLUME,
        Topic::ClientSetting => CLIENT_SETTING,
        Topic::OtherDriver => UNCHECKED,
        _ => return None,
    })
}
