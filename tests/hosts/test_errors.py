"""A broken config gives an error that a program can place, in both languages."""

import re

import pytest

import context_doctor

PATCH = "~/.dsh/cordis.patch.yml"
CASES = [
    ("dsh", PATCH, "[" * 99 + "]" * 99),
    ("dsh", "context-doctor.toml", "budget = -1"),
    ("dsh", "context-doctor.toml", "budget ="),
]


@pytest.mark.parametrize(("host", "name", "text"), CASES)
def test_an_error_has_the_path_and_both_languages(workspace, host, name, text):
    path = workspace.write(name, text)

    with pytest.raises(context_doctor.InputError) as error:
        context_doctor.audit(
            workspace.root, host=host, profile="headless" if host == "dsh" else None
        )

    assert error.value.path == str(path)
    assert error.value.cause.en.isascii()
    assert re.search("[\u4e00-\u9fff]", error.value.cause.zh)
