"""Render scenarios with `vault agent`, one process for each, and read back what happened."""

import base64
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from cluster import PORTS, Cluster, Json, call
from recorder import unrecorded

BLOCKED_AFTER_S = 6
BASE_ENV = {"HOME": "/nonexistent"}  # Vault does not start without one
DENIED = ["plugin", "writeToFile"]
OPTIONS = {"left_delimiter", "right_delimiter", "error_on_missing_key", "function_denylist"}
# These would send the process to another address, or have it load a library or start a token helper.
STEERING_ENV = re.compile(r"(VAULT|CONSUL|LD)_.*|NOMAD_ADDR|.*_PROXY", re.IGNORECASE)
STEERING_FILE = ".vault"


def refusal(scenario: Json) -> str | None:
    files = scenario["files"]
    if scenario["mode"] != "template" or scenario.get("target", "vault-agent") != "vault-agent":
        return "only a template for Vault Agent can be recorded"
    if any(name in text for name in DENIED for text in files.values()):
        return "an input that mentions plugin or writeToFile is never run"
    if unknown := scenario.get("options", {}).keys() - OPTIONS:
        return f"Vault Agent has no option {min(unknown)}"
    if any(Path(name).is_absolute() or {"..", STEERING_FILE} & set(Path(name).parts) for name in files):
        return "a file would lie outside the working folder, or configure Vault Agent itself"
    if any(STEERING_ENV.fullmatch(name) for name in scenario.get("env", {})):
        return "the environment would configure Vault Agent itself"
    return None


def run_agent(cluster: Cluster, scenario: Json, _suffix: str) -> Json:
    if why := refusal(scenario):
        return unrecorded(why)
    folder = prepare(cluster, scenario)
    command = [str(cluster.programs / "vault"), "agent", f"-config={folder}/config.json", "-log-format=json"]
    options = cluster.process_options() | {"env": BASE_ENV | scenario.get("env", {})}
    with (folder / "log").open("w") as log:
        agent = subprocess.Popen(command, cwd=folder / "files", stdout=log, stderr=log, **options)
    try:
        return observe(agent, folder)
    finally:
        agent.kill()
        agent.wait()


def prepare(cluster: Cluster, scenario: Json) -> Path:
    """A folder with the configuration, a token that may read every path, and the scenario's `files`."""
    folder = Path(tempfile.mkdtemp(dir=cluster.home))
    os.chown(folder, cluster.user, cluster.user)
    for name, text in scenario["files"].items():
        path = folder / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    token = call("vault", "POST", "auth/token/create", {"policies": ["all"], "ttl": "1h"})
    (folder / "token").write_text(token["auth"]["client_token"])
    (folder / "config.json").write_text(json.dumps(configuration(folder, scenario.get("options", {}))))
    return folder


def configuration(folder: Path, options: Json) -> Json:
    template = options | {
        "source": "main.tpl",
        "destination": f"{folder}/out",
        "function_denylist": DENIED + options.get("function_denylist", []),
    }
    return {
        "exit_after_auth": True,
        "log_level": "debug",
        "vault": {"address": f"http://127.0.0.1:{PORTS['vault']}", "retry": {"num_retries": 1}},
        "auto_auth": {"method": [{"type": "token_file", "config": {"token_file_path": f"{folder}/token"}}]},
        "template_config": {"exit_on_retry_failure": True},
        "template": [template],
    }


def observe(agent: subprocess.Popen[str], folder: Path) -> Json:
    log, deadline = folder / "log", time.monotonic() + 120
    while agent.poll() is None:
        time.sleep(0.1)
        text = log.read_text(errors="replace")
        if "retry attempt 3" in text or time.monotonic() > deadline:
            return unrecorded("a read of Consul or Nomad keeps failing, or Vault Agent hangs")
        if "missing dependency" in text and time.time() - log.stat().st_mtime > BLOCKED_AFTER_S:
            return {"status": "blocked"}
    if agent.returncode == 0 and (folder / "out").exists():
        return {"status": "rendered", "files": {"out": shown((folder / "out").read_bytes())}}
    return failure(log.read_text(errors="replace"), folder)


def failure(log: str, folder: Path) -> Json:
    """The template server's error, without the template's name, which depends on how it was given."""
    for line in log.split("\n"):
        if line.startswith("{") and (entry := json.loads(line))["@message"] == "template server error":
            message = entry["error"].removeprefix("main.tpl: ").replace(f"{folder}/files/", "")
            return {"status": "failed", "message": message}
    return unrecorded(f"Vault Agent ended without a file or a template error: {log[-500:]}")


def shown(raw: bytes) -> str | Json:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(raw).decode()}
