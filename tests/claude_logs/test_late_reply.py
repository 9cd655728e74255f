"""Claude Code starts the Stop hook before its log holds the turn's last reply."""

import io
import json

import pytest

from context_doctor.features.guard.hook import run_hook
from context_doctor.hosts.claude.log import flush


def line(kind, message, **more):
    record = {"type": kind, "sessionId": "s", "cwd": "/", "message": message, **more}
    return json.dumps(record) + "\n"


def prompt(name):
    return line("user", {"content": "Go."}, promptId=name)


def reply(text, tokens):
    said = {"id": f"m{tokens}", "model": "claude-opus-5-6", "usage": {"input_tokens": tokens}}
    return line("assistant", said | {"content": [{"type": "text", "text": text}]})


FIRST = prompt("one") + reply("Done.", 20_000)
ASKED = FIRST + prompt("two")
WORKING = ASKED + reply("Reading.", 21_000)
WHOLE = WORKING + reply("Done.", 300_000)


class Clock:
    """Time passes only while the hook sleeps. At `due`, the client writes the rest of its log."""

    def __init__(self, log, due):
        self.now, self.log, self.due = 0, log, due

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        if self.now >= self.due:
            self.log.write_text(WHOLE)


@pytest.fixture
def hook(home, monkeypatch, capsys):
    def run(written, *, due, prompt_id="two"):
        log = home / ".claude/projects/p/s.jsonl"
        log.parent.mkdir(parents=True)
        if written:
            log.write_text(written)
        given = {"transcript_path": str(log), "prompt_id": prompt_id}
        data = json.dumps(given | {"last_assistant_message": "Done."}).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        monkeypatch.setattr(flush, "time", clock := Clock(log, due))
        run_hook(host=None, threshold=None, lang="en")
        return capsys.readouterr().out, clock.now

    return run


@pytest.mark.parametrize(
    ("written", "prompt_id"),
    [("", "two"), (FIRST, "two"), (ASKED, "two"), (ASKED, None), (WORKING, "two")],
    ids=["no log", "same words before", "prompt only", "no prompt id", "earlier reply"],
)
def test_the_notice_waits_for_the_last_reply(hook, written, prompt_id):
    out, waited = hook(written, due=0.3, prompt_id=prompt_id)

    assert "Compact now" in out
    assert waited == pytest.approx(0.3, abs=0.05)


def test_a_complete_log_costs_no_wait(hook):
    out, waited = hook(WHOLE, due=9)

    assert ("Compact now" in out, waited) == (True, 0)


def test_another_clients_log_costs_no_wait(hook):
    assert hook('{"type":"session_meta","payload":{}}\n', due=9, prompt_id=None)[1] == 0


def test_a_reply_that_never_comes_costs_one_second_and_the_log_is_still_judged(hook):
    out, waited = hook(ASKED + reply("Reading.", 300_000), due=9)

    assert "Compact now" in out
    assert waited == pytest.approx(1, abs=0.05)
