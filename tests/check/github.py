"""Enough of GitHub to run the action: its runner, and its comments API on loopback."""

import json
import os
import re
import subprocess
import sys
import tempfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from ruamel.yaml import YAML

PROJECT = Path(__file__).parents[2]
ACTION = YAML(typ="safe").load(PROJECT / "action.yml")
BOT = {"login": "github-actions[bot]", "type": "Bot"}


class Api(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.comments, self.writes, self.read_only = [], [], False

    def add(self, body, user):
        self.comments.append({"id": len(self.comments), "body": body, "user": user})


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        api, url = self.server, urlsplit(self.path)
        route = self.command, url.path.removeprefix("/repos/acme/shop/issues")
        if self.headers["Authorization"] != "Bearer dummy":
            return 401, {}
        if route == ("GET", "/7/comments"):
            size, page = (int(parse_qs(url.query)[key][0]) for key in ("per_page", "page"))
            return 200, api.comments[size * (page - 1) : size * page]
        if api.read_only or route == ("GET", "/user"):
            return 403, {}
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        api.writes.append(self.command)
        if route == ("POST", "/7/comments"):
            api.add(body, BOT)
        else:
            api.comments[int(route[1].removeprefix("/comments/"))]["body"] = body
        return 200, {}

    def do_GET(self):
        status, value = self.answer()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass


class Job:
    """Runs the steps of action.yml for pull request 7. It only records those of other actions."""

    def __init__(self, workspace, api, *, install=False, **inputs):
        temp = Path(tempfile.mkdtemp(dir=workspace.parent))
        self.log, self.used, self.status, self.summary = "", {}, 0, temp / "summary"
        self.values = {
            "github.token": "dummy",
            "github.base_ref": "main",
            "github.workspace": str(workspace),
            "github.event.pull_request.number": "7",
            "steps.python.outputs.python-path": sys.executable,
            "steps.install.outputs.python": sys.executable,
        }
        for name, about in ACTION["inputs"].items():
            self.values[f"inputs.{name}"] = inputs.get(name, self._expand(about["default"]))
        self._workspace, self._output = workspace, temp / "output"
        self._environ = os.environ | {
            "GITHUB_ACTION_PATH": str(PROJECT),
            "GITHUB_API_URL": f"http://127.0.0.1:{api.server_port}",
            "GITHUB_BASE_REF": "main",
            "GITHUB_JOB": "context",
            "GITHUB_OUTPUT": str(self._output),
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(temp),
            "no_proxy": "127.0.0.1",
        }
        for step in ACTION["runs"]["steps"]:
            skipped = step.get("id") == "install" and not install
            if not (self.status or skipped) and self._holds(step.get("if")):
                self._run(step)

    def _run(self, step):
        if "uses" in step:
            self.used[step["uses"]] = {k: self._expand(str(v)) for k, v in step["with"].items()}
            return
        self._output.write_text("")
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self._workspace / self._expand(step.get("working-directory", ".")),
            env=self._environ | {k: self._expand(v) for k, v in step.get("env", {}).items()},
            capture_output=True,
            text=True,
        )
        self.log += done.stdout + done.stderr
        self.status = done.returncode
        for name, value in re.findall(r"(.+?)=(.*)", self._output.read_text()):
            self.values[f"steps.{step['id']}.outputs.{name}"] = value

    def _expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.values[match[1]], text)

    def _holds(self, condition):
        for term in condition.split(" && ") if condition else ():
            name, operator, literal = (*term.split(), "!=", "''")[:3]
            if (self.values[name] == literal.strip("'")) != (operator == "=="):
                return False
        return True
