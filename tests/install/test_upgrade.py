"""What a user of release 0.1.0 has stored works on the real host after the documented upgrade."""

import json

from context_doctor.hosts.dsh.plugin import PACKAGE
from tests.install.conftest import edit_json
from tests.rig.dsh_web import web_host
from tests.rig.guard_page import logged_in

# The files as 0.1.0 left them, without its scripts. Do not bring them up to date.
OLD_PACKAGE = {
    "package.json": json.dumps(
        {
            "name": "dsh-context-doctor",
            "version": "0.1.0",
            "type": "module",
            "exports": {".": "./index.js", "./client": "./client.js"},
            "dsh": {"bundle": {"patch": "./cordis.patch.yml"}},
            "contextDoctor": {"engine": "context-doctor"},
        }
    ),
    "cordis.patch.yml": "- insert:\n    - id: context-doctor\n      name: dsh-context-doctor\n",
    "engine.json": '{"python": "/a/replaced/environment/bin/python"}\n',
    "index.js": "throw new Error('the old build')\n",
    "client.js": "throw new Error('the old build')\n",
    "locale/en.json": "{}\n",
}
ROW = "- id: context-doctor\n  name: dsh-context-doctor\n  config:\n"
BY_HAND = "    cacheTtlMs: 1000\n    defaultCwd: ~/shop\n"
# The settings form saves the threshold in another file on each line of DSH.
OLD_SETTINGS = {
    "0.2.1": {"profiles/web/cordis.patch.yml": f"{ROW}{BY_HAND}    thresholdRatio: 0.03\n"},
    "0.1.5": {
        "profiles/web/cordis.patch.yml": ROW + BY_HAND,
        "settings.yaml": "context-doctor:\n  thresholdRatio: 0.03\n",
    },
}
OLD_TOML = """\
hosts = ["dsh", "codex", "claude"]
budget = 8000
fail-on = "medium"
disable = ["missing-reference"]
"""


def list_the_old_package(manifest):
    manifest.setdefault("dependencies", {})["dsh-context-doctor"] = "file:local/dsh-context-doctor"
    manifest["dsh"]["profile"]["bundles"].append("dsh-context-doctor")


def test_a_profile_and_settings_of_0_1_0_work_after_install(machine, workspace, cli, line):
    machine.dump()
    for folder in ("local", "node_modules"):
        for name, text in OLD_PACKAGE.items():
            workspace.write(f"~/.dsh/profiles/web/{folder}/{PACKAGE}/{name}", text)
    edit_json(machine.web / "package.json", list_the_old_package)
    stored = {workspace.write(f"~/.dsh/{n}", text): text for n, text in OLD_SETTINGS[line].items()}
    workspace.write("~/shop/context-doctor.toml", OLD_TOML)
    rules = workspace.write("~/shop/AGENTS.md", "Read [the guide](docs/gone.md).\nHid\u202eden.\n")

    assert "Updated in" in cli("install", "--profile", "web").out

    with web_host(workspace.root, home=machine.home, dsh=machine.dsh) as host:
        client = logged_in(host)
        guard, audit = (
            json.load(client.open(f"{host.origin}/api/context-doctor/{route}"))
            for route in ("guard", "audit")
        )
    assert guard["thresholdRatio"] == 0.03
    assert [file["path"] for file in audit["injected"]["instructions"]["files"]] == [str(rules)]
    assert {
        finding["rule"] for finding in audit["suggestions"] if finding["path"] == str(rules)
    } == {"invisible-character"}
    assert {file: file.read_text() for file in stored} == stored
