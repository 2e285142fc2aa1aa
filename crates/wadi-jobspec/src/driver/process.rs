//! The rules of the drivers that run a process on the node itself: `raw_exec`, `exec` and `java`.

use super::capabilities;
use crate::field::Field;
use crate::review::{Review, rules};
use crate::{Section, Task};

const INVALID: &str = "failed driver config validation";

pub(super) fn check_user(review: &mut Review, task: &Task) {
    let user = task.section.field("user");
    rules! { review, ClientSetting:
        matches!(task.driver.as_str(), "exec" | "java") && matches!(user.text(), "root" | "Administrator") => [user],
            "validate: running as user {user:?} is disallowed",
            "The task fails unless the client's option `user.denylist` leaves this user out.",
            titled(&format!("The client has to allow the user `{user}`"));
    }
}

fn check_work_dir(review: &mut Review, folder: &Field, complaint: &str) {
    let from_task = folder.text().strip_prefix("local").filter(|rest| rest.is_empty() || rest.starts_with('/'));
    let mended =
        from_task.map_or_else(|| folder.span().text().to_owned(), |rest| format!("\"${{NOMAD_TASK_DIR}}{rest}\""));
    rules! { review, ConfigValue:
        !folder.is_empty() && !folder.text().starts_with('/') => [folder], "{INVALID}: work_dir must be {complaint}",
            "The path has to begin with `/`. The task's `local` folder is `${{NOMAD_TASK_DIR}}`.",
            titled("`work_dir` has to be an absolute path"), replace("Use `${NOMAD_TASK_DIR}`", folder.span().clone(), &mended);
    }
}

pub(super) fn check_raw(review: &mut Review, config: &Section) {
    let [old, new, score, folder] =
        config.fields(["cgroup_v1_override", "cgroup_v2_override", "oom_score_adj", "work_dir"]);
    rules! { review, ConfigValue:
        old.value().items().iter().any(|map| map.parts().next().is_some()) && !new.is_empty() => [new, old],
            "{INVALID}: only one of cgroups_v1_override and cgroups_v2_override may be set",
            "A node has one version of cgroups, so keep the setting for that one.";
        score.number() < 0 => [score], "{INVALID}: oom_score_adj must not be negative",
            "A task may only make itself likelier to be killed when memory runs out.", remove(&score);
    }
    check_work_dir(review, &folder, "an absolute path");
}

pub(super) fn check_isolated(review: &mut Review, config: &Section, is_java: bool) {
    for mode in config.fields(["pid_mode", "ipc_mode"]) {
        let name = mode.name;
        rules! { review, ConfigValue:
            !mode.is_empty_or_choice() => [mode], "{INVALID}: {name} must be \"private\" or \"host\", got {mode:?}",
                "This says whether the task has a namespace of its own, or shares the host's.", choose(&mode);
        }
    }
    capabilities::check_exist(review, config);
    let [folder, class, archive] = config.fields(["work_dir", "class", "jar_path"]);
    let complaint = if is_java {
        format!("an absolute path: {folder}")
    } else {
        format!("absolute but got relative path {folder:?}")
    };
    check_work_dir(review, &folder, &complaint);
    rules! { review, ConfigMissing:
        is_java && class.is_empty() && archive.is_empty() && config.is_complete() => [archive], "jar_path or class must be specified",
            "The driver has to be told what to run: an archive in `jar_path`, or a `class`.";
    }
    capabilities::check_allowed(review, config);
}
