import codecs
import os
import shutil
import subprocess
import sys

import pytest

from context_doctor import audit
from context_doctor.core.errors import InputError
from context_doctor.hosts.dsh.log.chunks import MAX_LINE_BYTES
from context_doctor.hosts.dsh.log.find import find_session, list_logs
from context_doctor.hosts.dsh.log.reader import Log
from context_doctor.hosts.dsh.log.request import latest_request
from tests.history.logs import Diary, frames, line_of
from tests.rig.dsh_oracle import zstd


def reasons(report):
    return [skip["reason"] for skip in report["skipped"]]


def dated(path, seconds):
    os.utime(path, (seconds, seconds))
    return str(path)


@pytest.mark.parametrize("plain", [False, True])
def test_a_growing_log_gives_each_event_once_wherever_it_is_cut(workspace, plain):
    diary = Diary(workspace).say("你好").reply(2)
    path = diary.save(plain=plain)
    whole, log, seen = path.read_bytes(), Log(str(path)), []

    for size in range(len(line_of(diary.header)) + 20, len(whole) + 1):
        path.write_bytes(whole[:size])
        seen += (event.seq for event in log.events())

    assert seen == list(range(len(diary.events)))
    assert (log.problems, log.cut_short) == ([], None)


def test_a_frame_too_large_to_hold_is_streamed_and_resumed(workspace):
    diary = Diary(workspace)
    for _ in range(300):
        diary.say(os.urandom(5_000).hex())
    path = diary.save()
    whole = frames([diary.header]) + zstd.compress(b"".join(map(line_of, diary.events)))
    path.write_bytes(whole[:-200_000])
    log = Log(str(path))

    early = [event.seq for event in log.events()]
    path.write_bytes(whole)

    assert early
    assert early + [event.seq for event in log.events()] == list(range(len(diary.events)))


def test_a_torn_last_frame_is_listed_and_the_rest_counts(workspace, history):
    path = Diary(workspace).reply(3).save()
    path.write_bytes(path.read_bytes()[:-5])

    report = history()

    assert report["requests"] == 2
    assert report["skipped"] == [{"path": str(path), "reason": "its unfinished end was skipped"}]


def test_damage_ends_one_log_and_spares_the_others(workspace, history):
    diary = Diary(workspace).reply(3)
    diary.save().write_bytes(frames(diary.rows[:-2]) + b"not zstd" + frames(diary.rows[-2:]))
    Diary(workspace).reply(5).save()

    report = history()

    assert (report["requests"], reasons(report)) == (6, ["damaged data; the rest was skipped"])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "the file is empty"),
        (bytes(range(256)), "not a DSH session log"),
        (b"[" * 100_000 + b"\n", "not a DSH session log"),
        (b'{"type":"session","version":4,"cwd":"a\\u0000"}\n', "not a DSH session log"),
        (frames([{"type": "session", "version": 4, "cwd": "\0"}]), "not a DSH session log"),
        (frames([{"type": "session", "version": 9}]), "log format 9 is newer"),
        (frames([{"type": "session", "version": 2}]), "log format 2 is older"),
        (frames([{"type": "session", "version": 4}])[:-3], "its first row is unfinished"),
        (frames([{}])[:2], "its first row is unfinished"),
    ],
    ids=["empty", "binary", "nested", "nul", "surrogate", "newer", "older", "torn", "barely-begun"],
)
def test_an_unreadable_log_is_listed_with_the_reason(workspace, history, content, reason):
    Diary(workspace).reply().save()
    Diary(workspace).save().write_bytes(content)

    report = history()

    assert report["requests"] == 1
    assert [found[: len(reason)] for found in reasons(report)] == [reason]


def test_an_unknown_event_is_listed_unless_it_says_that_it_may_be_ignored(workspace, history):
    diary = Diary(workspace).reply().add("future/thing").add("future/thing")
    diary.add("plugin/note", ignorable=True).reply().save()

    report = history()

    assert (report["requests"], reasons(report)) == (2, ["unknown event future/thing was skipped"])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda diary: diary.events.append("a string"),
        lambda diary: diary.add("turn/start", time=10**30),
        lambda diary: diary.say("x", "prepend"),
        lambda diary: diary.tools({"name": "nothing-else"}),
        lambda diary: diary.say("x", kind="skill-catalog", entries=[{"name": 1}]),
        lambda diary: diary.say("x", kind="agent-instructions", changes=[{}]),
        lambda diary: diary.say("x", kind="agent-instructions", baselineIdentity="["),
        lambda diary: diary.say("x", {"op": "replace", "startSeq": 90, "endSeq": 91}),
    ],
)
def test_a_malformed_event_costs_only_itself(workspace, history, spoil):
    diary = Diary(workspace).reply()
    spoil(diary)
    path = diary.reply(miss=7).save()

    report = history()

    assert (report["requests"], reasons(report)) == (2, ["a malformed event was skipped"])
    assert latest_request(str(path)).billed_tokens == 7


@pytest.mark.parametrize("figure", ["many", -5, 1.5, None])
def test_an_odd_usage_figure_loses_neither_the_request_nor_its_tool_use(workspace, history, figure):
    diary = Diary(workspace).reply()
    diary.events[-1]["data"]["usage"]["inputTokens"] = figure
    path = diary.call("read").save()

    report = history()

    assert (report["requests"], report["skipped"]) == (1, [])
    assert {item["name"]: item["uses"] for item in report["items"]}["read"] == 1
    assert latest_request(str(path)).problems == ()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda diary: diary.events.pop(-2),
        lambda diary: diary.events.insert(-1, diary.events[-2]),
        lambda diary: diary.add("plugin/note"),
    ],
    ids=["gap", "repeat", "unknown event"],
)
def test_a_log_that_the_host_refuses_gets_no_all_clear(workspace, history, spoil):
    diary = Diary(workspace).reply(3)
    spoil(diary)
    path = diary.save()

    assert history()["skipped"]
    assert not audit(workspace.root, session=path).total.exact


def test_half_a_surrogate_pair_loses_no_event(workspace, history):
    Diary(workspace).catalog("cut", description="an emoji \ud83d...").say("\ud83d").reply().save()

    report = history()

    assert (report["requests"], report["skipped"]) == (1, [])
    assert "cut" in [item["name"] for item in report["items"]]


def test_a_plain_log_saved_by_an_editor_counts_the_same(workspace, history):
    path = Diary(workspace).reply(2).call("read").save(plain=True)
    clean = history()

    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())

    assert clean["requests"] == 2
    assert history() == clean


@pytest.mark.parametrize(
    ("filler", "reason"),
    [(b"x", "a line is over the limit"), (b"x" * 99_999 + b"\n", "over 100 malformed events")],
    ids=["line", "rows"],
)
def test_a_log_past_a_limit_is_cut_short(workspace, history, filler, reason):
    path = Diary(workspace).reply().save()
    noise = line_of({"type": "turn/end", "seq": 3, "data": os.urandom(50_000).hex()})
    flood = zstd.compress(noise + filler * (MAX_LINE_BYTES // len(filler) + 1) + b"\n")
    path.write_bytes(path.read_bytes() + flood)

    report = history()

    assert report["requests"] == 1
    assert reasons(report)[-1].startswith(reason)


def test_a_decompression_bomb_is_refused(workspace, history):
    path = Diary(workspace).reply().save()
    path.write_bytes(path.read_bytes() + zstd.compress(b"\n" * 2**24) * 1_000)

    report = history()

    assert report["requests"] == 1
    assert reasons(report) == ["it expands more than 1,000 times; the rest was skipped"]


def test_a_session_that_the_host_upgraded_or_that_was_copied_counts_once(workspace, history):
    diary = Diary(workspace, version=3).reply(2)
    diary.save()
    diary.header["version"] = 4
    folder = diary.reply().save().parent
    shutil.copytree(folder, folder.with_name("a-copy"))

    assert history()["requests"] == 3


def test_latest_is_the_newest_session_of_a_person_in_this_project(workspace):
    nested = workspace.write("vendor/.git", "").parent
    wanted = dated(Diary(workspace).reply().save(), 100)
    dated(Diary(workspace).reply().save(), 50)
    Diary(workspace, origin="subagent").reply().save()
    Diary(workspace, cwd=f"{workspace.root}-2").reply().save()
    Diary(workspace, cwd=nested).reply().save()
    unstarted = Diary(workspace)
    unstarted.events.clear()
    unstarted.save()
    home = str(workspace.path("~/.dsh"))

    assert find_session([f"{home}/sessions"], str(workspace.root), "latest") == wanted
    assert (
        find_session([f"{home}/sessions"], str(workspace.write("src/a", "").parent), "latest")
        == wanted
    )


def test_a_session_is_found_by_its_id_its_folder_or_its_file(workspace):
    path = Diary(workspace, id="session-abc").reply().save()
    home = str(workspace.path("~/.dsh"))

    for name in ("session-abc", "abc", path, path.parent):
        assert find_session([f"{home}/sessions"], str(workspace.root), str(name)) == str(path)
    with pytest.raises(InputError, match="abd: neither a log file nor the id"):
        find_session([f"{home}/sessions"], str(workspace.root), "abd")
    with pytest.raises(InputError, match="no session of this project"):
        find_session([f"{home}/sessions"], str(workspace.home), "latest")


def test_a_project_with_a_chinese_name_finds_its_logs(workspace):
    root = workspace.root / "我的 项目"
    path = Diary(workspace, cwd=root).save()

    assert list_logs([str(workspace.path("~/.dsh/sessions"))], str(root)) == [str(path)]


def test_listing_logs_loads_no_decompressor(workspace):
    Diary(workspace).save()
    script = (
        "import sys; from context_doctor.hosts.dsh.log.find import list_logs;"
        "logs = list_logs([sys.argv[1] + '/sessions']);"
        "print(len(logs), any('zstd' in name for name in sys.modules))"
    )

    out = subprocess.check_output([sys.executable, "-c", script, workspace.path("~/.dsh")])

    assert out.split() == [b"1", b"False"]


def test_a_replacement_goes_by_position_in_the_request(workspace):
    diary = Diary(workspace).catalog("old").instructions("Kept.").say("last")
    diary.say("first summary", {"op": "replace", "startSeq": 2, "endSeq": 2})
    diary.catalog("new").say("second summary", {"op": "replace", "startSeq": 5, "endSeq": 3})

    observed = latest_request(str(diary.reply().catalog("unsent").save()))

    assert [block.text for block in observed.blocks] == ["- `new`: A skill.\n"]
