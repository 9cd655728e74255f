"""Help and option errors follow `--lang`."""

import re
from unicodedata import east_asian_width

import pytest

from context_doctor.cli import build_parser
from context_doctor.features import COMMANDS

HAN = re.compile("[\u4e00-\u9fff]")
ENGLISH = re.compile(r"\b(?:the|usage|error|argument|arguments|options|expected|invalid|default)\b")


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_help_is_in_one_language_and_names_the_same_options(cli, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    words = [command, "--help"] if command else ["--help"]
    chinese, english = cli(*words, "--lang", "zh").out, cli(*words).out

    assert not HAN.search(english)
    assert not ENGLISH.search(chinese)
    assert all(HAN.search(action.help) for action in build_parser(command, "zh")._actions[1:])
    assert set(re.findall(r"--[a-z]+", english)) <= set(re.findall(r"--[a-z]+", chinese))
    for line in filter(HAN.search, chinese.splitlines()):
        assert sum(1 + (east_asian_width(it) in "WF") for it in line) <= 80, line


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--nope", "无法识别的参数：--nope"),
        ("--host x", "参数 --host：'x' 无效"),
        ("--pro x", "--pro 有歧义"),
        ("--probe-mcp=1", "不接受值"),
        ("explain", "缺少必需的参数：FILE|NAME"),
        ("check --budget x", "'x' 不是合法的 int 值"),
        ("check --base", "需要一个值"),
        ("guard --watch --hook", "不能与 --watch 同时使用"),
        ("history --prices 1", "需要 2 个值"),
        ("history --since x", "请给出 12h"),
    ],
)
def test_a_wrong_option_is_explained_in_the_chosen_language(cli, words, cause):
    chinese, english = cli("--lang=zh", *words.split()), cli(*words.split())

    assert chinese.status == english.status != 0
    assert cause in chinese.err
    assert not ENGLISH.search(chinese.err)
    assert not HAN.search(english.err)


@pytest.mark.parametrize(
    "words",
    ["--lang zh check", "--lang=zh check", "check --la zh", "check --lang en --l=zh"],
)
def test_the_language_is_found_wherever_argparse_would_find_it(cli, words):
    assert cli(*words.split(), "--help").out == cli("check", "--help", "--lang", "zh").out


def test_a_command_runs_after_the_language(cli, workspace):
    outcome = cli("--lang", "zh", "check", workspace.root)

    assert (outcome.status, outcome.out.splitlines()[0]) == (0, "上下文检查通过")


def test_the_lines_of_a_chinese_usage_are_aligned(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    first, second, *_ = cli("--help", "--lang", "zh").out.splitlines()

    columns = sum(1 + (east_asian_width(it) in "WF") for it in first.partition("[")[0])
    assert columns == second.index("[")
