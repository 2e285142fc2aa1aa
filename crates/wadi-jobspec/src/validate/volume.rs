//! The rules of `volume`, `volume_mount` and `csi_plugin` blocks.

use wadi_scenario::Change;

use super::admission::AdmittedGroup;
use crate::Section;
use crate::objection::listed;
use crate::review::{Review, rules};

pub(super) fn check(review: &mut Review, volume: &Section, group: &AdmittedGroup) {
    let AdmittedGroup { job_type, count, update, .. } = group;
    let [kind, source, read_only, sticky] = volume.fields(["type", "source", "read_only", "sticky"]);
    let [access, attachment, per_alloc] = volume.fields(["access_mode", "attachment_mode", "per_alloc"]);
    let canary = update.as_ref().map_or_else(|| volume.field("canary"), |update| update.field("canary"));
    let options = volume.child("mount_options").map_or(volume, AsRef::as_ref);
    let has_options = volume.child("mount_options").is_some();
    let (is_host, is_shared) = (kind.text() == "host", count.number() > 1 && !per_alloc.flag());
    let modes = Change::HostVolumeAccessModes;
    let is_for_one_node = access.is_choice() && access.text().starts_with("single-node-");
    let only_reads =
        access.text() == "single-node-reader-only" || !is_host && access.text() == "multi-node-reader-only";
    rules! { review, Volume:
        source.is_empty() => [source], "volume has an empty source",
            "The label names the volume only within this group. `source` is its name in the cluster.",
            set(&source, volume.label());
        per_alloc.flag() && matches!(job_type.text(), "system" | "sysbatch") => [per_alloc, job_type],
            "volume cannot be per_alloc for system or sysbatch jobs",
            "Every allocation of such a job has the index 0, so all would get the same volume.", remove(&per_alloc);
        per_alloc.flag() && canary.number() > 0 => [per_alloc, canary],
            "volume cannot be per_alloc when canaries are in use",
            "A canary has the index of an allocation that is still running, so both would claim one volume.",
            remove(&canary);
        per_alloc.flag() && sticky.flag() => [sticky, per_alloc], "volume cannot be per_alloc and sticky at the same time",
            "With `per_alloc`, an allocation's index already decides which volume it gets.", remove(&sticky);
        is_host && has_options => [options], "host volumes cannot have mount options",
            "Mount options are for CSI volumes.", remove_block(options);
        is_host && !access.is_empty() && !review.target.has(modes) => [access], "host volumes cannot have an access mode",
            "{modes}", remove(&access);
        is_host && !access.is_empty() && review.target.has(modes) && !is_for_one_node => [access],
            "host volumes cannot be mounted with {access} access mode",
            "A host volume lies on one node, so it takes only the modes that begin with `single-node-`.",
            among(access.text(), &access.choices()[..4]), remove(&access);
        !is_host && attachment.is_empty() => [attachment], "CSI volumes must have an attachment mode",
            "`attachment_mode` says whether the volume appears as a folder or as a device.",
            set(&attachment, "file-system");
        !is_host && attachment.text() == "block-device" && has_options => [options, attachment],
            "block devices cannot have mount options", "A block device has no file system to mount.",
            remove_block(options);
        !is_host && access.is_empty() => [access], "CSI volumes must have an access mode",
            "`access_mode` says how many nodes use the volume, and has to be one that it was created with.",
            set(&access, "single-node-writer");
        only_reads && !read_only.flag() && (!is_host || review.target.has(modes)) => [access, read_only],
            "{access} volumes must be read-only",
            "This mode allows no writing, so the group has to say that it only reads.", set(&read_only, "true");
    }
    let allowed = match access.text() {
        "single-node-reader-only" => "reader",
        "single-node-writer" => "reader or writer",
        "multi-node-single-writer" if !read_only.flag() => "writer",
        _ => return,
    };
    rules! { review, Volume:
        !is_host && is_shared => [access, count], "volume with {access} access mode allows only one {allowed}",
            "All {count} allocations would claim this one volume. With `per_alloc`, each claims its own, named `SOURCE[INDEX]`.",
            set(&per_alloc, "true");
    }
}

/// The server drops a mount that names no volume.
fn mounts(task: &Section) -> impl Iterator<Item = &Section> {
    task.children("volume_mount").map(AsRef::as_ref).filter(|mount| mount.has("volume"))
}

/// The agent crashes on a mount without a destination, so the command only sees its connection close.
pub(super) fn check_mounts_complete(review: &mut Review, group: &AdmittedGroup) {
    group.for_each_task(review, &|review, task| {
        for mount in mounts(task.section) {
            let destination = mount.field("destination");
            rules! { review, Volume:
                !destination.is_written() => [mount], "Error submitting job: EOF",
                    "Nomad closes the connection without an answer when a `volume_mount` does not say where the volume goes.",
                    titled("This mount has no `destination`"),
                    set(&destination, &format!("/{}", mount.field("volume")));
            }
        }
    });
}

pub(super) fn check_mounts(review: &mut Review, task: &Section, group: &AdmittedGroup) {
    for (index, mount) in mounts(task).enumerate() {
        let [volume, propagation, label] = mount.fields(["volume", "propagation_mode", "selinux_label"]);
        if !group.volumes.contains_key(volume.text()) && review.has_room() {
            undefined(review, index, mount, group);
        }
        review.list_between(format_args!("Volume Mount ({index}) is invalid: \""), "\"", &|review| {
            rules! { review, Volume:
                volume.is_empty() => [volume], "volume mount references an empty volume",
                    "`volume` is the label of one of the group's `volume` blocks.";
                !propagation.is_empty_or_choice() => [propagation],
                    "volume mount has an invalid propagation mode: {propagation:?}",
                    "Nomad has its own names for the modes that Docker calls `rprivate`, `rslave` and `rshared`.",
                    choose(&propagation), set(&propagation, match propagation.text().trim_start_matches('r') {
                        "shared" => "bidirectional",
                        "slave" => "host-to-task",
                        _ => "",
                    });
                !label.is_empty_or_choice() => [label], "volume mount has an invalid SELinux label: \"{label}\"",
                    "The label says whether other containers may share the volume.", choose(&label);
            }
        });
    }
}

fn undefined(review: &mut Review, index: usize, mount: &Section, group: &AdmittedGroup) {
    let volume = mount.field("volume");
    let written = || group.section.children("volume");
    if let Some(dropped) = written().find(|block| block.label() == volume.text()) {
        let kind = dropped.field("type");
        return rules! { review, Job:
            true => [kind, volume], "Volume Mount ({index}) references undefined volume {volume}",
                "The group has this `volume` block, but Nomad drops it because it has no valid `type`.",
                choose(&kind), set(&kind, "host");
        };
    }
    let labels: Vec<&str> = group.volumes.keys().copied().collect();
    let (known, by_source) = (listed(&labels), written().find(|block| block.string("source") == Some(volume.text())));
    rules! { review, Job:
        true => [volume], "Volume Mount ({index}) references undefined volume {volume}",
            "A mount names the label of one of the group's `volume` blocks, and not its `source`. The group has {known}.",
            among(volume.text(), &labels), set(&volume, by_source.map_or("", |block| block.label()));
    }
}

pub(super) fn check_plugin(review: &mut Review, task: &Section) {
    let Some(plugin) = task.child("csi_plugin") else { return };
    let [id, kind, socket, stage] = plugin.fields(["id", "type", "mount_dir", "stage_publish_base_dir"]);
    rules! { review, CsiPlugin:
        id.is_empty() => [id], "CSIPluginConfig must have a non-empty PluginID",
            "Give the plugin an `id`, by which volumes refer to it.";
        !kind.is_choice() => [kind],
            "CSIPluginConfig PluginType must be one of 'node', 'controller', or 'monolith', got: \"{kind}\"",
            "A plugin that is both a node and a controller has the `type` `monolith`.", choose(&kind);
        stage.text().starts_with(socket.text()) => [stage, socket],
            "CSIPluginConfig StagePublishBaseDir must not be a subdirectory of MountDir, got: StagePublishBaseDir=\"{stage}\" MountDir=\"{socket}\"",
            "The path in `stage_publish_base_dir` must not begin with the one in `mount_dir`.";
    }
}
