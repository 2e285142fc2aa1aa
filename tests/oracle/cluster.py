"""Development-mode Consul, Vault and Nomad on loopback, filled from a scenario's stores."""

import base64
import json
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Self
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

Json = dict[str, Any]

PORTS = {"nomad": 4646, "consul": 8500, "vault": 8200}
NODE_FLAGS = {"datacenter": "-dc", "region": "-region", "pool": "-node-pool", "name": "-node"}
HTTP = build_opener(ProxyHandler({}))

# The env_* fingerprinters would ask cloud metadata addresses, so they are off.
# Retries are cut short: by default a failing read is retried for minutes first.
NOMAD_CONFIG = """
name = "node-1"
log_level = "ERROR"
disable_update_check = true
client {
  network_interface = "lo"
  cpu_total_compute = 100000
  memory_total_mb = 100000
  gc_max_allocs = 100000
  gc_disk_usage_threshold = 100
  gc_inode_usage_threshold = 100
  options = {
    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean"
    "driver.allowlist" = "raw_exec"
  }
  template {
    consul_retry { attempts = 1 }
    vault_retry { attempts = 1 }
    nomad_retry { attempts = 1 }
  }
}
limits { http_max_conns_per_client = 0 }
consul {
  address = "127.0.0.1:8500"
  auto_advertise = false
  server_auto_join = false
  client_auto_join = false
}
vault {
  enabled = true
  address = "http://127.0.0.1:8200"
  default_identity {
    aud = ["vault.io"]
    ttl = "1h"
  }
}
"""
CONSUL_CONFIG = "disable_update_check = true\nlimits { http_max_conns_per_client = 10000 }"


class Refused(Exception):
    """A server answered with an error."""


def call(server: str, method: str, path: str, body: Any = None) -> Any:
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    url = f"http://127.0.0.1:{PORTS[server]}/v1/{path}"
    try:
        reply = HTTP.open(Request(url, data, {"X-Vault-Token": "root"}, method=method), timeout=60).read()
    except HTTPError as error:
        raise Refused(error.read().decode()) from None
    return json.loads(reply) if reply else None


def until(probe: Callable[[], Any], seconds: float = 90) -> Any:
    """Poll until `probe` gives something true."""
    deadline, last = time.monotonic() + seconds, None
    while time.monotonic() < deadline:
        try:
            if result := probe():
                return result
        except (OSError, Refused) as error:
            last = error
        time.sleep(0.1)
    raise TimeoutError(f"gave up waiting; last error: {last}")


def capitalized(fields: Json) -> Json:
    return {name.capitalize(): value for name, value in fields.items()}


def catalog_entry(service: Json) -> Json:
    """A scenario's Consul service, with its node and one check."""
    service_id, status = service.get("id", service["name"]), service.get("status", "passing")
    check = {"CheckID": f"service:{service_id}", "Name": "check", "ServiceID": service_id, "Status": status}
    if status == "maintenance":
        check |= {"CheckID": f"_service_maintenance:{service_id}", "Status": "critical"}
    tagged = service.get("tagged_addresses", {})
    return {
        "Node": service.get("node", "node1"),
        "Address": service.get("node_address", "192.0.2.1"),
        "NodeMeta": service.get("node_meta", {}),
        "TaggedAddresses": service.get("node_tagged_addresses"),
        "Service": {
            "ID": service_id,
            "Service": service["name"],
            "Address": service.get("address", ""),
            "Port": service["port"],
            "Tags": service.get("tags", []),
            "Meta": service.get("meta", {}),
            "Kind": "connect-proxy" if "proxy" in service else "",
            "Proxy": service.get("proxy", {}),
            "Connect": {"Native": service.get("connect", False)},
            "Weights": {"Passing": 1, "Warning": 1} | capitalized(service["weights"]) if "weights" in service else None,
            "TaggedAddresses": {tag: capitalized(address) for tag, address in tagged.items()} or None,
            "EnableTagOverride": service.get("enable_tag_override", False),
        },
        "Check": check,
    }


class Cluster:
    def __init__(self, programs: Path, home: Path, user: int, node: Json | None = None) -> None:
        self.programs, self.home, self.user, self.node = programs, home, user, node or {}
        self.servers: list[subprocess.Popen[str]] = []
        self.undo: list[tuple[Any, ...]] = []

    def __enter__(self) -> Self:
        self.serve(
            "consul", "agent", "-dev", "-node=node-1", "-bind=127.0.0.1", "-log-level=err", f"-hcl={CONSUL_CONFIG}"
        )
        self.serve("vault", "server", "-dev", "-dev-root-token-id=root", "-dev-no-store-token", "-log-level=error")
        until(lambda: call("consul", "GET", "catalog/nodes"))
        until(lambda: "secret/" in call("vault", "GET", "sys/mounts"))
        (self.home / "nomad.hcl").write_text(self.nomad_config())
        flags = [f"-data-dir={self.home}/data", f"-alloc-dir={self.allocs}"]
        flags += [f"{NODE_FLAGS[setting]}={value}" for setting, value in self.node.items()]
        self.serve("nomad", "agent", "-dev", "-config=nomad.hcl", *flags)
        until(lambda: any(node["Status"] == "ready" for node in call("nomad", "GET", "nodes")))
        self.trust_nomad_in_vault()
        return self

    def __exit__(self, *_: object) -> None:
        for server in self.servers:
            server.kill()
            server.wait()

    @property
    def allocs(self) -> Path:
        return self.home / "allocs"

    def nomad_config(self) -> str:
        return NOMAD_CONFIG

    def process_options(self) -> Json:
        env = {
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "TZ": "UTC",
            "CHECKPOINT_DISABLE": "1",
            "PATH": "/usr/bin:/bin:/usr/sbin",
        }
        return {"env": env, "user": self.user, "group": self.user, "extra_groups": []}

    def serve(self, program: str, *args: str) -> None:
        log = (self.home / f"{program}.log").open("w")
        command = [str(self.programs / program), *args]
        self.servers.append(subprocess.Popen(command, cwd=self.home, stdout=log, stderr=log, **self.process_options()))

    def trust_nomad_in_vault(self) -> None:
        call("vault", "DELETE", "sys/mounts/secret")
        policy = 'path "*" { capabilities = ["create", "read", "update", "list"] }'
        call("vault", "PUT", "sys/policies/acl/all", {"policy": policy})
        call("vault", "POST", "sys/auth/jwt-nomad", {"type": "jwt"})
        keys = {"jwks_url": "http://127.0.0.1:4646/.well-known/jwks.json", "default_role": "tasks"}
        until(lambda: call("vault", "POST", "auth/jwt-nomad/config", keys) or True)  # success is an empty reply
        role = {
            "role_type": "jwt",
            "bound_audiences": ["vault.io"],
            "user_claim": "sub",
            "token_policies": ["all"],
            "token_period": "30m",
        }
        call("vault", "POST", "auth/jwt-nomad/role/tasks", role)

    def load(self, stores: Json) -> None:
        """Replace whatever the servers hold with `stores`."""
        while self.undo:
            call(*self.undo.pop())
        self.load_consul(stores.get("consul", {}))
        self.load_vault(stores.get("vault", {}))
        self.load_nomad(stores.get("nomad", {}))

    def load_consul(self, consul: Json) -> None:
        self.undo.append(("consul", "DELETE", "kv/?recurse"))
        for key, value in consul.get("kv", {}).items():
            raw = value.encode() if isinstance(value, str) else base64.b64decode(value["base64"])
            call("consul", "PUT", f"kv/{quote(key)}", raw)
        for service in consul.get("services", []):
            entry = catalog_entry(service)
            self.undo.append(("consul", "PUT", "catalog/deregister", {"Node": entry["Node"]}))
            call("consul", "PUT", "catalog/register", entry)

    def load_vault(self, vault: Json) -> None:
        for mount, engine in vault.get("mounts", {}).items():
            version = engine["type"].removeprefix("kv-v")
            call("vault", "POST", f"sys/mounts/{mount}", {"type": "kv", "options": {"version": version}})
            self.undo.append(("vault", "DELETE", f"sys/mounts/{mount}"))
            for path, secret in engine.get("secrets", {}).items():
                if version == "1":
                    call("vault", "POST", f"{mount}/{quote(path)}", secret)
                    continue
                url = f"{mount}/data/{quote(path)}"
                for data in secret if isinstance(secret, list) else [secret]:
                    until(partial(call, "vault", "POST", url, {"data": data or {}}), 10)  # a new mount needs a moment
                    if data is None:
                        call("vault", "DELETE", url)

    def load_nomad(self, nomad: Json) -> None:
        for variable in nomad.get("variables", []):
            namespace = variable.get("namespace", "default")
            self.add_namespace(namespace)
            url = f"var/{quote(variable['path'])}?namespace={namespace}"
            call("nomad", "PUT", url, {"Path": variable["path"], "Items": variable["items"]})
            self.undo.append(("nomad", "DELETE", url))
        if services := nomad.get("services"):
            self.register(services)
        else:
            until(lambda: self.count_registrations() == 0)

    def add_namespace(self, name: str) -> None:
        if name != "default":
            call("nomad", "POST", f"namespace/{name}", {"Name": name})

    def register(self, services: list[Json]) -> None:
        """Only a running task can register a Nomad service. Task names keep the listed order."""
        until(lambda: self.count_registrations() == 0)
        tasks = [
            {
                "Name": f"s{index:03}",
                "Driver": "raw_exec",
                "Config": {"command": "/bin/sleep", "args": ["9999"]},
                "LogConfig": {"Disabled": True},
                "Services": [
                    {
                        "Provider": "nomad",
                        "Name": s["name"],
                        "Address": s["address"],
                        "PortLabel": f"p{s['port']}",
                        "Tags": s.get("tags"),
                    }
                ],
            }
            for index, s in enumerate(services)
        ]
        ports = [{"Label": f"p{port}", "Value": port} for port in {s["port"] for s in services}]
        group = {"Name": "services", "Tasks": tasks, "Networks": [{"ReservedPorts": ports}]}
        call("nomad", "POST", "jobs", {"Job": {"ID": "services", "TaskGroups": [group]}})
        self.undo.append(("nomad", "DELETE", "job/services?purge=true"))
        until(lambda: self.count_registrations() == len(services))

    def count_registrations(self) -> int:
        names = [s["ServiceName"] for space in call("nomad", "GET", "services") for s in space["Services"]]
        return sum(len(call("nomad", "GET", f"service/{name}")) for name in names)
