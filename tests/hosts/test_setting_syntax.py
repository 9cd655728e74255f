"""The text of an off-switch, read back by an independent parser, holds the setting's data."""

import json
import tomllib

import pytest
from ruamel.yaml import YAML

from context_doctor.core.setting_syntax import Setting

pytestmark = pytest.mark.parametrize(
    "name", ["docs", "a.b c", "True", "12", 'say "hi"', "C:\\技能\\😀", "x: y\nz"]
)


def test_toml(name):
    table = Setting("enabled", False, table=("servers", name)).text("toml")
    entry = Setting("enabled", False, table=("skills",), entry=("path", name)).text("toml")

    assert tomllib.loads(table) == {"servers": {name: {"enabled": False}}}
    assert tomllib.loads(entry) == {"skills": [{"path": name, "enabled": False}]}


def test_yaml(name):
    text = Setting("tool", False, table=("config",), entry=("id", name)).text("yaml")

    assert YAML().load(text) == [{"id": name, "config": {"tool": False}}]


def test_json(name):
    text = Setting("deny", (name,), table=("permissions",)).text("json")

    assert json.loads(f"{{{text}}}") == {"permissions": {"deny": [name]}}
