"""Turn a scenario into a job of Nomad's API, have the server check it, and make it safe to run."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from cluster import Cluster, Json, Refused, call

# Settings that would keep a job from running once on the lone node, or make it reach beyond its templates.
UNSET_IN_JOB = ["Region", "NodePool", "Periodic", "ParameterizedJob", "Update", "Migrate", "Reschedule", "Constraints"]
UNSET_IN_GROUP = ["Services", "Volumes", "Update", "Migrate", "Constraints", "Scaling"]
UNSET_IN_TASK = [
    "Services",
    "Artifacts",
    "VolumeMounts",
    "Constraints",
    "Lifecycle",
    "RestartPolicy",
    "CSIPluginConfig",
]


class Invalid(Exception):
    """Nomad rejected the jobspec."""


def template_job(scenario: Json) -> Json:
    options, text = scenario.get("options", {}), scenario["files"]["main.tpl"]
    template = {
        "EmbeddedTmpl": text,
        "DestPath": "local/out",
        "Envvars": options.get("env", False),
        "LeftDelim": options.get("left_delimiter"),
        "RightDelim": options.get("right_delimiter"),
        "ErrMissingKey": options.get("error_on_missing_key", False),
    }
    task: Json = {
        "Name": "main",
        "Templates": [template],
        "Vault": {} if re.search("secret|pkiCert|VAULT", text) else None,
    }
    return {"ID": "example", "Name": "example", "TaskGroups": [{"Name": "app", "Tasks": [task]}]}


def read_jobspec(cluster: Cluster, scenario: Json) -> Json:
    folder = Path(tempfile.mkdtemp(dir=cluster.home))
    folder.chmod(0o755)
    for name, text in scenario["files"].items():
        path = (folder / name).resolve()
        path.relative_to(folder)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    flags = [f"-var={name}={value}" for name, value in scenario.get("vars", {}).items()]
    flags += [f"-var-file={name}" for name in scenario.get("var_files", [])]
    command = [str(cluster.programs / "nomad"), "job", "run", "-output", *flags, "job.nomad.hcl"]
    parsed = subprocess.run(
        command, cwd=folder, capture_output=True, errors="replace", check=False, **cluster.process_options()
    )
    if parsed.returncode:
        lines = [line for line in parsed.stderr.splitlines() if line.strip()]
        raise Invalid(lines[min(1, len(lines) - 1)])  # the first problem, below the heading
    job: Json = json.loads(parsed.stdout)["Job"]
    return job


def validate(cluster: Cluster, job: Json) -> tuple[str, str]:
    """The server's errors and its warnings."""
    cluster.add_namespace(job.get("Namespace") or "default")
    try:
        reply = call("nomad", "POST", "validate/job", {"Job": {**job, "Region": None}})
    except Refused as error:
        return str(error), ""
    return reply["Error"], reply["Warnings"]


def details(listing: str) -> list[str]:
    """The lines of a nested list of errors or warnings, without its headings."""
    lines = (line.strip("\t *") for line in listing.splitlines())
    return [line for line in lines if line and not line.endswith(("occurred:", " warning:", " warnings:"))]


def parse_job(cluster: Cluster, scenario: Json) -> Json:
    job = read_jobspec(cluster, scenario)
    errors, _ = validate(cluster, job)
    if errors:
        raise Invalid(details(errors)[0])
    return job


def make_harmless(job: Json, suffix: str, env: Json, start: bool) -> None:
    """Keep what templates can see; replace each command with `env`, or with none that could start."""
    job |= {
        "ID": job["ID"] + suffix,
        "Type": "batch",
        "Namespace": job.get("Namespace") or "default",
        "Datacenters": ["*"],
    }
    job |= dict.fromkeys(UNSET_IN_JOB)
    for group in job["TaskGroups"]:
        group |= dict.fromkeys(UNSET_IN_GROUP)
        group |= {
            "Count": 1,
            "RestartPolicy": {"Attempts": 0, "Mode": "fail"},
            "ReschedulePolicy": {"Attempts": 0, "Unlimited": False},
        }
        for network in group.get("Networks") or []:
            network["Mode"] = "host"
        for task in group["Tasks"] or []:
            task |= dict.fromkeys(UNSET_IN_TASK)
            task |= {"Driver": "raw_exec", "User": "", "Leader": False, "Env": env | (task.get("Env") or {})}
            task |= {
                "Config": {"command": "/usr/bin/env", "args": ["-0"]} if start else {},
                "LogConfig": {"Disabled": not start},
            }
            if task.get("Vault"):
                task["Vault"]["Role"] = ""
            for template in task.get("Templates") or []:
                template |= {"ChangeMode": "noop", "ChangeScript": None, "ChangeSignal": None}
