"""A `.env` file that stops DSH from starting is a finding."""

import re

import pytest

from context_doctor import audit, check_repository
from tests.rig.dsh_oracle import OracleError
from tests.stock.conftest import rules, total

LOOK_ALIKES = """\
\ufeffPATH=a BOM becomes part of the name
# PYTHONPATH=src
MY_DSH_HOME=x
NODE_ENV=test
KEY="first
EDITOR=vi"
BLANK=\x20
PAGER=less
SHELL
"""


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        (".env", "A=1\r\n  export https_proxy = 'hunter2'\r\n", "https_proxy"),
        ("~/.dsh/.env", "A=\nDSH_TOOLS_MODE=hunter2", "DSH_TOOLS_MODE"),
    ],
    ids=["project", "home"],
)
def test_a_refused_variable_is_named_without_its_value(
    workspace, headless, dsh, cli, file, text, name
):
    path = workspace.write(file, text)

    report = audit(workspace.root, profile="headless")

    with pytest.raises(OracleError, match=re.escape(f'{path} sets "{name}"')):
        headless(dsh=dsh)
    (finding,) = report.suggestions
    assert (finding.rule, finding.path, finding.line) == ("rejected-config", str(path), 2)
    assert name in finding.text
    assert not report.total.exact
    for form in ("text", "json"):
        assert "hunter2" not in cli(workspace.root, "--format", form).out


def test_look_alikes_stop_nothing(workspace, headless):
    workspace.write(".env", LOOK_ALIKES)
    workspace.write("~/.dsh/.env", "NO_PROXY=127.0.0.1\n")

    report = audit(workspace.root, profile="headless")

    assert (report.total.tokens, report.total.exact) == (total(headless()), True)
    assert rules(report) == []


def test_the_file_counts_only_where_dsh_starts(workspace):
    workspace.write(".env", "ENV=dev\nPYTHONPATH=src\n")
    workspace.write("api/.env/pyvenv.cfg", "home = /usr/bin\n")

    assert rules(audit(workspace.root)) == ["rejected-config"]
    assert rules(audit(workspace.root / "api")) == []
    assert rules(audit(workspace.root, profile="desktop")) == []
    assert check_repository(workspace.root).passed


def test_one_finding_names_every_variable_and_a_comment_turns_it_off(workspace):
    text = "ENV=dev\nPORT=80\nPYTHONPATH=src\nDSH_KEY: hunter2=\n"
    workspace.write(".env", f"A=1\n{text}")

    (finding,) = audit(workspace.root).suggestions

    assert finding.line == 2
    assert "may not set ENV, PYTHONPATH, DSH_KEY. " in finding.text
    workspace.write(".env", f"# context-doctor: ignore rejected-config\n{text}")
    assert rules(audit(workspace.root)) == []
