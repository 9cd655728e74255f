"""Hold one agent of the real host open over many turns, with no browser.

with recorder() as mock, agent(dsh, project, home, mock) as host:
    host.say("hi"), host.command("/compact")
"""

import json
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.rig.dsh_oracle import host_env

TIMEOUT_SECONDS = 300


class Agent:
    """Each call returns when the agent is idle again, with what `driver.mjs` reports."""

    def __init__(self, process, errors):
        self._process, self._errors = process, errors

    def say(self, text):
        return self._ask({"say": text})

    def command(self, line):
        return self._ask({"command": line})

    def pick(self, model):
        return self._ask({"pick": model})

    def look(self):
        return self._ask({})

    def _ask(self, request):
        watchdog = threading.Timer(TIMEOUT_SECONDS, self._process.kill)
        watchdog.start()
        try:
            print(json.dumps(request), file=self._process.stdin, flush=True)
            answer = self._process.stdout.readline()
        finally:
            watchdog.cancel()
        if not answer:
            raise RuntimeError(f"the host ended: {self._errors.read_text(encoding='utf-8')}")
        return json.loads(answer)


@contextmanager
def agent(dsh, cwd, home, mock, *, resume=None):
    """A new session of the headless profile, or the one whose id is `resume`."""
    driver = Path(__file__).resolve().with_name("driver.mjs").as_uri()
    off = ("session-title-llm", "headless-startup", "headless-runner")
    rows = [{"id": row, "disabled": True} for row in off]
    rows.append({"insert": [{"id": "rig-driver", "name": driver, "config": {"resume": resume}}]})
    with tempfile.TemporaryDirectory(prefix="dsh-driver-") as scratch:
        patch, errors = Path(scratch, "patch.yml"), Path(scratch, "stderr")
        patch.write_text(json.dumps(rows), encoding="utf-8")
        with (
            errors.open("w") as stderr,
            subprocess.Popen(
                [dsh, "--profile", "headless", "--patch", patch],
                cwd=cwd,
                env=host_env(home, mock.url, scratch=scratch),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                encoding="utf-8",
            ) as process,
        ):
            try:
                yield Agent(process, errors)
            finally:
                process.stdin.close()
                try:
                    process.wait(30)
                except subprocess.TimeoutExpired:
                    process.kill()
