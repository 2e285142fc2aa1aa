"""Run a bash script from standard input with the real `consul`, `vault` and `nomad` commands.

The servers are the oracle's own: empty, unprivileged, and in namespaces that hold only a loopback interface.
The script's output and exit status become this program's.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from cluster import PORTS, Cluster
from oracle import NOBODY, PREFIX, isolate


def main() -> None:
    if os.getpid() != 1:
        isolate()
    script = sys.stdin.buffer.read()
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryDirectory(prefix="oracle-", ignore_cleanup_errors=True) as home:
        os.chown(home, NOBODY, NOBODY)
        Path(home, "script.sh").write_bytes(script)
        with Cluster(PREFIX / "bin", Path(home), NOBODY) as cluster:
            options = cluster.process_options()
            options["env"] |= {
                "PATH": f"{cluster.programs}:{options['env']['PATH']}",
                "VAULT_ADDR": f"http://127.0.0.1:{PORTS['vault']}",
                "VAULT_TOKEN": "root",
            }
            ran = subprocess.run(["bash", "script.sh"], cwd=home, stdin=subprocess.DEVNULL, check=False, **options)
    sys.exit(ran.returncode)


if __name__ == "__main__":
    main()
