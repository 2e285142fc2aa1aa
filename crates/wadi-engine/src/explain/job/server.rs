//! The kinds of problem that Nomad's server finds in a job.

use wadi_jobspec::Topic;

use super::paths::ESCAPES;
use crate::explain::problem::{Code, problems};

problems! {
    /// The server refuses a `template` block: it lacks its text or its destination, or its settings do not go together.
    INVALID_TEMPLATE = "invalid-template-block", job_task("      template {\n        data = \"a\"\n      }");

    /// The server refuses the job's outline: a name, a type, a count, a port, an amount of resources, a secret, or a mount
    /// of a volume that the group lacks.
    INVALID_JOB = "invalid-job", job("job \"example\" {\n  type = \"servise\"\n  task \"main\" { driver = \"exec\" }\n}\n");

    /// Jobs of this type cannot have the block. A batch job has no `update` or `migrate`, and a system job no `reschedule`,
    /// `affinity` or `spread`.
    JOB_TYPE = "block-not-for-job-type", in_job("type = \"batch\"\nupdate {}");

    /// The settings of an `update` block do not go together. Those that are not written take part with their defaults.
    UPDATE = "invalid-update", in_group("update { healthy_deadline = \"10m\" }");

    /// The settings of a `migrate` block do not go together.
    MIGRATE = "invalid-migrate", in_group("migrate { min_healthy_time = \"6m\" }");

    /// The attempts of a `restart` block do not fit into its interval, or its mode is unknown.
    RESTART = "invalid-restart", in_group("restart { attempts = 200 }");

    /// The settings of a `reschedule` block do not go together. A service is rescheduled without limit unless
    /// `unlimited` is `false`.
    RESCHEDULE = "invalid-reschedule", in_group("reschedule { attempts = 3 }");

    /// The settings of a `disconnect` block do not go together.
    DISCONNECT = "invalid-disconnect", in_group("disconnect { reconcile = \"keep_orginal\" }");

    /// A `kill_timeout` or a `shutdown_delay` is negative, or longer than a deployment would wait.
    SHUTDOWN = "invalid-shutdown", job_task("      kill_timeout = \"15m\"");

    /// A task's logs do not fit on its group's `ephemeral_disk`, or a size is below the least.
    DISK = "invalid-disk", job_task("      logs { max_files = 50 }");

    /// The settings of a `volume` or a `volume_mount` block do not go together.
    VOLUME = "invalid-volume", in_group("volume \"data\" { type = \"host\" }");

    /// The group's `count` lies outside the bounds of its `scaling` block, or the bounds are the wrong way round.
    SCALING = "invalid-scaling", in_group("count = 5\nscaling { max = 3 }");

    /// The server refuses a network's host name or CNI arguments, or a shared port outside the host's network.
    NETWORK = "invalid-network", in_group("network { hostname = \"a..b\" }");

    /// The server cannot use a `constraint`, an `affinity` or a `spread` block.
    CONSTRAINT = "invalid-constraint", in_group("constraint {\n  attribute = \"${cpu.arch}\"\n  value = \"amd64\"\n}");

    /// A `periodic` block has no schedule, a cron expression that Nomad cannot read, or an unknown time zone.
    PERIODIC = "invalid-periodic", in_job("type = \"batch\"\nperiodic { crons = [\"0 4 * *\"] }");

    /// The server refuses a `parameterized` or a `dispatch_payload` block, or the metadata or payload of the dispatch.
    DISPATCH = "invalid-dispatch", in_job("type = \"batch\"\nparameterized { payload = \"requierd\" }");

    /// A parameterized job requires metadata or a payload that the scenario does not give yet.
    DISPATCH_INCOMPLETE = "dispatch-incomplete", in_job("type = \"batch\"\nparameterized { meta_required = [\"order\"] }");

    /// A service's name becomes part of a DNS name, so it holds only letters, digits and dashes.
    SERVICE_NAME = "invalid-service-name", in_group("service { name = \"shop_web\" }");

    /// The settings of a `service` block do not go together, or it clashes with another of the group.
    SERVICE = "invalid-service", in_group("service { provider = \"Nomad\" }");

    /// A `check` block lacks something that its type needs, or has something that its service's provider cannot do.
    CHECK = "invalid-check", in_group("service {\n  port = \"80\"\n  check { type = \"http\" }\n}");

    /// A service, a check or a driver's `ports` names a port that the group's `network` block does not declare.
    PORT_LABEL = "unknown-port-label", job_task("      service { port = \"http\" }");

    /// The server refuses a `connect` block, or the network of its group.
    CONNECT = "invalid-connect", in_group("service {\n  connect {\n    sidecar_service {}\n  }\n}");

    /// The server refuses a Connect `gateway` block.
    GATEWAY = "invalid-gateway", in_group("network { mode = \"bridge\" }\nservice {\n  connect {\n    gateway {}\n  }\n}");

    /// A `lifecycle` block's hook is not `prestart`, `poststart` or `poststop`.
    LIFECYCLE = "invalid-lifecycle", job_task("      lifecycle { hook = \"pre-start\" }");

    /// The server refuses an `artifact` block's source, mode, destination or checksum.
    ARTIFACT = "invalid-artifact", job_task("      artifact { destination = \"local/bin\" }");

    /// The settings of an `identity` block do not go together.
    IDENTITY = "invalid-identity", job_task("      identity { filepath = \"local/token\" }");

    /// An `action` block has no command, or a name that is not valid or not its own.
    ACTION = "invalid-action", job_task("      action \"flush cache\" { command = \"flush\" }");

    /// The server refuses a `device` or a `numa` block.
    DEVICE = "invalid-device", job_task("      resources {\n        device \"\" {}\n      }");

    /// The server refuses a `csi_plugin` block's id, type or folders.
    CSI_PLUGIN = "invalid-csi-plugin", job_task("      csi_plugin { type = \"node\" }");

    /// The job uses something that only Nomad Enterprise has. If your servers run it, say so in the settings (`enterprise` in a scenario file).
    ENTERPRISE = "needs-enterprise", job_task("      vault { namespace = \"shop\" }");

    /// Nomad ignores this setting, or will in a later version.
    DEPRECATED = "deprecated-setting", in_group("network { mbits = 10 }");

    /// The server takes the job, and prints this warning.
    WARNING = "server-warning", in_group("count = 2\nupdate { max_parallel = 3 }");
}

pub(super) fn code_of(topic: Topic) -> Code {
    match topic {
        Topic::Template => INVALID_TEMPLATE,
        Topic::Destination => ESCAPES,
        Topic::JobType => JOB_TYPE,
        Topic::Update => UPDATE,
        Topic::Migrate => MIGRATE,
        Topic::Restart => RESTART,
        Topic::Reschedule => RESCHEDULE,
        Topic::Disconnect => DISCONNECT,
        Topic::Shutdown => SHUTDOWN,
        Topic::Disk => DISK,
        Topic::Volume => VOLUME,
        Topic::Scaling => SCALING,
        Topic::Network => NETWORK,
        Topic::Constraint => CONSTRAINT,
        Topic::Periodic => PERIODIC,
        Topic::Dispatch => DISPATCH,
        Topic::DispatchMeta => DISPATCH_INCOMPLETE,
        Topic::ServiceName => SERVICE_NAME,
        Topic::Service => SERVICE,
        Topic::Check => CHECK,
        Topic::PortLabel => PORT_LABEL,
        Topic::Connect => CONNECT,
        Topic::Gateway => GATEWAY,
        Topic::Lifecycle => LIFECYCLE,
        Topic::Artifact => ARTIFACT,
        Topic::Identity => IDENTITY,
        Topic::Action => ACTION,
        Topic::Device => DEVICE,
        Topic::CsiPlugin => CSI_PLUGIN,
        Topic::Enterprise => ENTERPRISE,
        Topic::Deprecated => DEPRECATED,
        Topic::Warning => WARNING,
        _ => INVALID_JOB,
    }
}
