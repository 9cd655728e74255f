"""A secret stands in every input, and in no output."""

import io
import json
from itertools import product

import pytest

from context_doctor.engine.server import serve
from tests.rig.plugin import request_line
from tests.robustness import samples

MARK = "Zq7Xw2Lm9Rt4"  # Part of every secret, so that a shortened one is found too.
KEY = f"ghp_{MARK}Vb8Nc3Kd6Hs1Jp5Gf0Ty2Ue7"
OPAQUE = f"plain {MARK.lower()} words"  # Nothing marks it as a secret but where it stands.
LEAKY = f"Sign in to the staging registry with the token {KEY} before you publish any package."
COMMANDS = {
    "--host all --detail developer --skill-bodies 9": "text markdown json",
    "--detail developer --tools git.json": "text markdown json",
    "--host codex --detail developer --tools git.json": "text markdown",
    "--host claude --detail developer --tools git.json": "text markdown",
    "--session latest --detail developer": "text markdown json",
    "guard": "text json",
    "history --detail developer --min-days 0": "text markdown json",
    "check": "text markdown json sarif",
    "fix": "text markdown json",
    "fix web --target 90% --hide one": "text markdown json",
    "fix --move web/AGENTS.md#Routes": "text json",
    "explain web/AGENTS.md": "text markdown json",
    "explain one": "text json",
    "explain bad1": "text json",
    "explain git --tools git.json": "text json",
}


@pytest.fixture
def planted(furnished, monkeypatch):
    monkeypatch.setenv("TOKEN", OPAQUE)
    monkeypatch.setenv("DEEPSEEK_API_KEY", OPAQUE)
    for name, text in samples.MARKDOWN.items():
        furnished.write(name, f"{text}\n{LEAKY}\n\nRead @{KEY}.md and [this](docs/{KEY}.md).\n")
    routes = samples.REFERENCE.replace("part 7.", LEAKY).replace("Service", f"Service {KEY}")
    furnished.write("web/AGENTS.md", routes)
    furnished.write(f"{KEY}/AGENTS.md", f"# {KEY}\n\n{LEAKY}\n")
    furnished.write("context-doctor.toml", f'{samples.SETTINGS}"{KEY}/a" = 1\n')
    for host, name in product((".agents", ".claude"), ("one", "two")):
        text = f"---\nname: {name}\ndescription: {LEAKY}\n---\n{LEAKY}\n"
        furnished.write(f"{host}/skills/{name}/SKILL.md", text)
        for n, fields in enumerate(
            (
                f"name: {KEY} {KEY}\ndescription: x",
                f"name: a\ndescription: Use: {KEY}",
                f"a: *{KEY}",
            )
        ):
            furnished.write(f"{host}/skills/bad{n}/SKILL.md", f"---\n{fields}\n---\n")
    local = {"transport": "stdio", "command": OPAQUE, "args": [OPAQUE], "env": {"A": OPAQUE}}
    remote = {"url": f"http://127.0.0.1/{OPAQUE}", "headers": {"Authorization": OPAQUE}}
    remote["transport"] = "streamable-http"
    script = {"env": {"A": {"__jsExpr": f"decrypt('{OPAQUE}')"}}}
    servers = {"git": local, "web": remote, "js": local | script}
    rows = [
        {"id": name, "name": "@deepseek-ai/dsh-mcp-client", "config": {"serverName": name, **more}}
        for name, more in servers.items()
    ]
    persona = {"id": "system-prompt", "config": {"persona": OPAQUE}}
    furnished.write("~/.dsh/cordis.patch.yml", json.dumps([{"insert": rows}, persona]))
    furnished.write("~/.dsh/.env", f"A={OPAQUE}\n")
    codex = samples.CODEX.replace("none", OPAQUE).replace("Be brief.", OPAQUE)
    furnished.write("~/.codex/config.toml", codex)
    furnished.write(".mcp.json", json.dumps({"mcpServers": {"git": local, "web": remote}}))
    settings = {"env": {"A": OPAQUE}, "hooks": {"SessionStart": [{"command": OPAQUE}]}}
    furnished.write(".claude/settings.json", json.dumps(settings))
    tools = [{**tool, "description": LEAKY} for tool in samples.TOOLS]
    furnished.write("git.json", json.dumps({"tools": tools, "instructions": LEAKY}))
    [log] = furnished.home.glob(".dsh/sessions/*/*/*")
    log.unlink()
    diary = samples.session(furnished, OPAQUE).system(OPAQUE).instructions(f"{LEAKY}\n\n{LEAKY}")
    diary.catalog("one", "two", description=LEAKY).call("skill", name=KEY).reply().save()
    return furnished


def assert_clean(output):
    leaks = [line for line in output.splitlines() if MARK[:6].lower() in line.lower()]
    assert not leaks


@pytest.mark.parametrize("words", COMMANDS)
def test_no_format_or_language_shows_a_secret(planted, cli, words):
    for form, lang in [*product(COMMANDS[words].split(), ("en", "zh")), ("html", "en")]:
        outcome = cli(*words.split(), "--format", form, "--lang", lang)

        assert outcome.status != 2, outcome.err
        assert_clean(outcome.out + outcome.err)


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json", "sarif"])
def test_a_change_that_adds_and_removes_secrets_shows_none(planted, cli, form):
    planted.write("api/AGENTS.md", "# API\n\nNever sign in to the staging registry as root.\n")
    samples.commit(planted)
    planted.write("api/AGENTS.md", f"# API\n\nSign in to the staging registry as root: {KEY}\n")
    planted.path("web/AGENTS.md").rename(planted.path(f"web/{KEY}.md"))
    planted.write(f"{KEY}/AGENTS.md", f"# Now {KEY}\n")
    planted.write("context-doctor.toml", f'exclude = ["x/{KEY}"]')

    outcome = cli("check", "--base", "HEAD", "--format", form)

    assert outcome.status == 1
    assert_clean(outcome.out + outcome.err)


def test_the_planted_text_does_reach_the_report_masked(planted, cli):
    report = cli("--detail", "developer", "--format", "json").out

    assert LEAKY.replace(KEY, "[masked]") in report


def test_the_engine_shows_no_secret(planted):
    root, replies = str(planted.root), io.BytesIO()
    lines = [
        request_line("audit", {"directory": root, "arguments": {"detail": "developer"}}),
        request_line("guard", {"events": samples.session(planted, OPAQUE).events}),
        request_line("history", {"cwd": root}),
    ]

    serve(io.BytesIO(b"\n".join(lines)), replies)

    assert all("result" in json.loads(line) for line in replies.getvalue().splitlines())
    assert_clean(replies.getvalue().decode())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("~/.dsh/cordis.patch.yml", "- id: a\n  config: {key: [SECRET}\n"),
        ("~/.dsh/cordis.patch.yml", "- id: a\n  config: {key: *SECRET}\n"),
        ("~/.dsh/cordis.patch.yml", "- id: agent-instructions\n  config: {maxBytes: SECRET}\n"),
        ("~/.dsh/settings.yaml", "key: SECRET: x\n"),
        ("~/.codex/config.toml", "key = SECRET\n"),
        ("~/.codex/config.toml", 'project_doc_max_bytes = "SECRET"\n'),
        (".claude/settings.json", '{"env": SECRET}'),
        (".mcp.json", '{"mcpServers": SECRET}'),
        ("context-doctor.toml", 'budget = "SECRET"\n'),
        ("context-doctor.toml", "budget = SECRET\n"),
        ("git.json", '{"error": {"message": "SECRET"}}'),
    ],
)
def test_the_error_for_a_broken_config_does_not_quote_it(furnished, cli, name, text):
    furnished.write(name, text.replace("SECRET", MARK))

    outcome = cli("--host", "all", "--profile", "headless", "--tools", "git.json")

    # A host's broken config is a finding. Only our own inputs stop the audit.
    assert outcome.status == (2 if name in ("context-doctor.toml", "git.json") else 0)
    assert_clean(outcome.out + outcome.err)
