"""Boot the real host with stock_probe.mjs inside it: any profile or preset, and no browser.

standard, ptc = greet(line, project, home, presets=["standard", "ptc"])
figures(ptc), ptc.session_log
"""

import json
import subprocess
import tempfile
from pathlib import Path

from tests.rig.dsh_oracle import OracleError, Recording, host_env
from tests.rig.dsh_web import rig_rows
from tests.rig.installed import dsh_command
from tests.rig.provider import recorder

# These would run a task or wait for a client, and then end the host.
RUNNERS = ["headless-startup", "headless-runner", "sdk-app-startup", "sdk-jsonrpc-server"]
RUNNERS += ["acp-app-startup", "acp"]


def run_probe(line, profile, cwd, home, task, *, patch=(), env=None, timeout=900):
    """What the probe reported on `task` (its config), and the requests that the host sent."""
    with (
        tempfile.TemporaryDirectory(prefix="dsh-probe-") as scratch,
        Path(scratch, "host.log").open("w") as log,
        recorder() as mock,
    ):
        output, layer = Path(scratch, "output.jsonl"), Path(scratch, "patch.yml")
        probe = {
            "id": "rig-stock-probe",
            "name": Path(__file__).resolve().with_name("stock_probe.mjs").as_uri(),
            "config": {**task, "output": str(output)},
        }
        argv = [dsh_command(line), "--profile", profile, "--patch", layer]
        rows = [{"id": row, "disabled": True} for row in [*RUNNERS, "session-title-llm"]]
        if profile == "web":
            rows += rig_rows(line, Path(cwd))
            argv += ["--no-open", "--host", "127.0.0.1", "--port", "0"]
        layer.write_text(json.dumps([*rows, *patch, {"insert": [probe]}]), "utf-8")
        subprocess.run(
            argv,
            cwd=cwd,
            env={**host_env(home, mock.url, scratch=scratch), **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,  # Not a pipe, which a child of the host could hold open.
            stderr=log,
            timeout=timeout,
            check=False,
        )
        said = Path(log.name).read_text("utf-8")
        lines = output.read_bytes().splitlines() if output.exists() else []
    reports = [json.loads(line) for line in lines]
    if not reports or "error" in reports[0]:
        raise OracleError(f"the probe failed: {reports}\n{said[-3000:]}")
    return reports, mock.exchanges


def greet(line, cwd, home, presets=(None,), *, env=None):
    """Say "hi" in a new web session of each preset; None is the default one."""
    task = {"task": "greet", "presets": list(presets)}
    reports, exchanges = run_probe(line, "web", cwd, home, task, env=env, timeout=180)
    if not reports[-1].get("done") or len(exchanges) != len(presets):
        raise OracleError(f"not every preset sent one request: {reports}")
    runs = []
    for report, exchange in zip(reports[:-1], exchanges, strict=True):
        (log,) = Path(home).glob(f".dsh/sessions/*/{report['sessionId']}/session*.jsonl*")
        runs.append(Recording([exchange], log, [log], Path(home), 0, "", ""))
    return runs
