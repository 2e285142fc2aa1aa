//! The `volumes` and `mount` settings of the docker driver.

use crate::field::{Field, Name, in_ascii};
use crate::review::{Review, rules};
use crate::{Objection, Section, TaskFolders};

const ENABLING: &str = "The task fails unless the client's docker plugin has `volumes { enabled = true }`.";

impl Objection {
    /// `/local`, `/secrets` and `/alloc` are names inside the container, so on the host they were surely meant as relative.
    fn unless_in_task(&mut self, field: &Field, source: &str) -> &mut Self {
        let folder = source.strip_prefix('/').and_then(|rest| rest.split('/').next()).unwrap_or_default();
        let (relative, variable) = match folder {
            "local" => ("local", "${NOMAD_TASK_DIR}"),
            "secrets" => ("secrets", "${NOMAD_SECRETS_DIR}"),
            "alloc" => ("../alloc", "${NOMAD_ALLOC_DIR}"),
            _ => return self,
        };
        self.help += &format!(" The source is a path on the host, where the task's `/{folder}` is `{relative}`.");
        let span = field.text_span();
        let written = if span.text().contains(variable) { variable.to_owned() } else { format!("/{folder}") };
        let mended = span.text().replacen(&written, relative, 1);
        self.replace(&format!("Use `{relative}`"), span, &mended)
    }
}

pub(super) fn check_volumes(review: &mut Review, config: &Section, folders: &TaskFolders) {
    let [driver, volumes] = config.fields(["volume_driver", "volumes"]);
    rules! { review, HostVolume:
        !driver.is_empty() => [driver], "volumes are not enabled; cannot use volume driver {driver:?}", "{ENABLING}",
            titled("The client has to allow Docker's volumes");
    }
    for volume in volumes.items() {
        let source = volume.text().split_once(':').map(|(source, _)| source);
        let is_on_host = driver.is_empty() && source.is_some_and(|source| folders.outside_allocation(source).is_some());
        let quoted = in_ascii(volume.text());
        rules! { review, Mount:
            source.is_none() => [volume], "invalid docker volume {volume:?}: not <src>:<destination> format",
                "A volume is written as `source:target`, with the path in the container after the colon.";
        }
        rules! { review, HostVolume:
            is_on_host => [volume], "volumes are not enabled; cannot mount host paths: {quoted}", "{ENABLING}",
                titled("The client has to allow a path outside the allocation"), unless_in_task(&volume, source.unwrap_or_default());
        }
    }
}

pub(super) fn check_mount(review: &mut Review, mount: &Section, folders: &TaskFolders) {
    let [kind, source] = mount.fields(["type", "source"]);
    let outside = folders.outside_allocation(source.text()).filter(|_| kind.text() == "bind");
    let (host, allocation) = (Name(outside.as_deref().unwrap_or_default()), Name(folders.allocation()));
    let as_bind = if source.text().contains('/') && !kind.is_written() { "bind" } else { "" };
    rules! { review, Mount:
        !kind.is_choice() => [kind], "invalid mount type, must be \"bind\", \"volume\", \"tmpfs\": {kind:?}",
            "A path of the host or of the task is mounted with `bind`.", choose(&kind), set(&kind, "bind");
        kind.text() == "tmpfs" && !source.is_empty() => [source], "invalid source, must be \"\" for tmpfs",
            "A `tmpfs` mount starts empty, so it has only a `target`.", remove(&source);
    }
    rules! { review, HostVolume:
        outside.is_some() => [source], "volumes are not enabled; cannot mount host path: {host:?} {allocation:?}", "{ENABLING}",
            titled("The client has to allow a path outside the allocation"), unless_in_task(&source, source.text());
        kind.text() == "volume" && mount.is_complete() => [source, kind], "volumes are not enabled; cannot mount volume: {source:?}",
            "{ENABLING} A path is mounted with `type = \"bind\"`.",
            titled("The client has to allow Docker's volumes"), set(&kind, as_bind);
    }
}
