"""How far a session that starts at the root grows, against the real hosts."""

import json

from context_doctor.features.check.map.growth import growth
from context_doctor.features.check.work import check_repository
from tests.rig import client_provider
from tests.rig.client_sessions import Run, Stage
from tests.rig.dsh_oracle import record
from tests.rig.encoder import count_tokens
from tests.rig.provider import Reply
from tests.rig.repository import git, prose

SIZES = {".": 30, "a": 300, "a/deep": 300, "b": 450, "c": 150, "d": 60, "e": 30}


def steps_of(root, host):
    verdict = check_repository(root, host=host, breakdown=True)
    at_root = next(request.tokens for request in verdict.requests if request.directory == ".")
    return at_root, growth(verdict.breakdown[0])


def test_dsh_sends_each_step_and_only_its_own_few_lines_more(repo):
    for folder, words in SIZES.items():
        repo.add({f"{folder}/AGENTS.md": prose(words), f"{folder}/x.txt": "x\n"})
    at_root, steps = steps_of(repo.root, "dsh")
    assert [step[:2] for step in steps] == [("a/deep", 2), ("b", 3), ("c", 4), (None, 6)]

    reads = [("read", {"file_path": f"{folder}/x.txt"}) for folder in ("a/deep", *"bcde")]
    run = record(repo.root, home=repo.home, replies=[Reply(tool_calls=[read]) for read in reads])

    for step, request in zip(steps, [*run.requests[1:4], run.requests[5]], strict=True):
        parts = [
            p for m in request["messages"] if isinstance(m["content"], list) for p in m["content"]
        ]
        joined = [p["text"] for p in parts if "Additional instructions" in p.get("text", "")]
        framing = at_root + sum(map(count_tokens, joined)) - step.tokens
        assert 45 * step.files < framing < 65 * step.files


def test_claude_code_sends_as_many_files_as_are_counted(tmp_path):
    files = {
        "CLAUDE.md": "Root.\n",
        "a/AGENTS.md": "JOINED, though CLAUDE.md turns this name off.\n",
        "b/CLAUDE.md": "JOINED as a nested file. @more.md\n",
        "b/more.md": "JOINED as an import.\n",
        ".claude/rules/a.md": "---\npaths: ['a/**']\n---\nJOINED as a scoped rule.\n",
        "a/x.txt": "x\n",
        "b/x.txt": "x\n",
    }
    stage = Stage("claude", tmp_path).write({f"project/{name}": t for name, t in files.items()})
    git(stage.project, "init", "-q")
    paths = (str(stage.project / folder / "x.txt") for folder in "ab")
    reads = [client_provider.Reply(tool="Read", input={"file_path": path}) for path in paths]

    last = stage.play(Run("Go.", replies=reads))[-1]

    _, steps = steps_of(stage.project, "claude")
    assert steps[-1].files == json.dumps(last["body"]).count("JOINED") == 3
