import random
import shutil
import time

import pytest

from context_doctor.features.history.work import background_history, usage_history
from context_doctor.hosts.dsh.framing import price_tools
from context_doctor.hosts.dsh.log.scan import Scanner
from context_doctor.hosts.dsh.tokens import count, count_between, count_edited
from context_doctor.hosts.shared import sweep
from tests.history.logs import DAY, Diary, schema


def item(report, name):
    (found,) = (item for item in report["items"] if item["name"] == name)
    return found


def test_a_fork_counts_only_what_follows_its_copy_of_the_parent(workspace, history):
    parent = Diary(workspace).reply(3).call("read")
    parent.save()
    parent.fork(workspace).reply(miss=7).call("grep").save()

    report = history()

    assert (report["sessions"], report["requests"], report["billedPromptTokens"]) == (2, 4, 3_007)
    assert (item(report, "read")["uses"], item(report, "grep")["uses"]) == (1, 1)
    assert item(report, "read")["requests"] == 4


def test_a_fork_of_a_fork_counts_from_its_own_mark(workspace, history):
    parent = Diary(workspace).reply(3)
    child = parent.fork(workspace).reply(2)
    for session in (parent, child, child.fork(workspace).reply()):
        session.save()

    assert history()["requests"] == 6


def test_a_fork_torn_inside_its_copy_counts_nothing(workspace, history):
    fork = Diary(workspace).reply(3).fork(workspace)
    fork.events.pop()
    fork.save()

    assert history()["requests"] == 0


def test_a_resumed_session_keeps_its_earlier_requests(workspace, history):
    Diary(workspace).reply(2).add("session/end-seed").tools("read", "grep").reply().save()

    report = history()

    assert (report["sessions"], report["requests"], report["cacheBreaks"]) == (1, 3, [])


def test_usage_written_twice_counts_once_and_output_is_no_part_of_the_prompt(workspace, history):
    Diary(workspace).reply(miss=100, hit=900, cacheWriteTokens=10, reasoningTokens=5).save()

    billed = history()["billed"]

    assert (billed["tokens"], billed["cacheHitTokens"], billed["cacheMissTokens"]) == (
        1010,
        900,
        110,
    )


def test_the_lifetime_total_is_what_was_billed_across_a_compaction(workspace, history):
    diary = Diary(workspace).say("hi").reply(miss=100_000).reply(miss=150_000)
    diary.say("summary", {"op": "replace", "startSeq": 2, "endSeq": 4}).reply(miss=20_000).save()

    assert history()["billedPromptTokens"] == 270_000


def test_a_retried_request_counts_once_and_is_billed_as_the_provider_said(workspace, history):
    broken_off = [{"type": "chunk", "chunk": {"type": "usage", "usage": {"inputTokens": 40}}}]
    diary = Diary(workspace).add("assistant/attempt", {"stream": []}).add("llm/retry")
    diary.add("assistant/attempt", {"stream": broken_off}).reply(miss=40).save()

    report = history()

    assert (report["requests"], report["billedPromptTokens"]) == (1, 80)
    assert item(report, "read")["requests"] == 1


def test_resident_tokens_are_split_by_what_the_cache_served(workspace, history):
    diary = Diary(workspace).reply(miss=1_000)
    diary.save()
    resident = history()["residentTokens"]
    diary.reply(hit=64, miss=1_000).reply(hit=1_024, miss=100).save()

    billed = history()["billedResident"]

    assert (billed["cacheHitTokens"], billed["cacheMissTokens"]) == (
        64 + resident,
        2 * resident - 64,
    )
    assert billed["share"] == round(3 * resident / 3_188, 4)


def test_money_appears_only_at_the_users_prices(workspace, history, cli):
    Diary(workspace).reply(hit=2_000_000, miss=1_000_000).save()

    assert history()["billed"]["cost"] is None
    assert "Cost" not in cli("history", workspace.root).out
    assert history("--prices", "0.1", "2")["billed"]["cost"] == 2.2


def test_an_outdated_copy_is_charged_to_its_item(workspace, history):
    Diary(workspace).catalog("a").reply().catalog("a", "b").reply().save()

    report, line = history(), count("- `a`: A skill.\n")

    assert [item(report, "a")[key] for key in ("tokens", "requests", "carriedTokens")] == [
        line,
        2,
        3 * line,
    ]
    assert item(report, "b")["requests"] == 1


@pytest.mark.parametrize(
    ("change", "part", "names"),
    [
        (lambda d: d.tools("read", "edit"), "tools", (["edit"], ["grep"], [])),
        (lambda d: d.tools("read", schema("grep", "Changed.")), "tools", ([], [], ["grep"])),
        (lambda d: d.system("Plan first."), "system", ([], [], [])),
        (lambda d: d.instructions("New.", baseline=False), "instructions", ([], [], ["AGENTS.md"])),
        (lambda d: d.catalog("b"), "catalog", (["b"], ["a"], [])),
        (lambda d: d.tools("read", "grep", model="m"), "model", (["m"], ["deepseek-flash"], [])),
    ],
)
def test_a_cache_break_says_what_changed_and_what_was_billed_again(
    workspace, history, change, part, names
):
    diary = Diary(workspace).instructions("Old.").catalog("a").reply(miss=5_000)
    change(diary).reply(hit=1_200, miss=4_100).reply(hit=5_300, miss=10).save()

    (found,) = history()["cacheBreaks"]

    assert found["changes"] == [
        {"part": part, **dict(zip(("added", "removed", "edited"), names, strict=True))}
    ]
    assert found["rebilledTokens"] == 3_800


def test_since_cuts_inside_a_session_and_the_trend_has_a_row_a_day(workspace, history):
    diary = Diary(workspace, age=10).reply(2).call("read")
    diary.time += 8 * DAY
    diary.catalog("a").reply(3).save()

    whole, recent = history(), history("--since", "5d")

    assert [day["requests"] for day in whole["trend"]] == [2, 3]
    assert whole["trend"][1]["residentTokens"] > whole["trend"][0]["residentTokens"]
    assert (recent["requests"], recent["billedPromptTokens"]) == (3, 3_000)
    assert (item(whole, "read")["uses"], item(recent, "read")["uses"]) == (1, 0)


def test_a_project_is_its_root_and_the_folders_below_it(workspace, history):
    Diary(workspace).reply().save()
    Diary(workspace, cwd=workspace.root / "since-deleted").reply(2).save()
    Diary(workspace, cwd=f"{workspace.root}-2").reply(4).save()

    assert (history()["requests"], history("--all")["requests"]) == (3, 7)


def test_several_processes_give_the_same_report_and_run_nothing_of_the_project(
    workspace, monkeypatch
):
    for n in range(6):
        Diary(workspace).catalog("a", f"s{n}").reply(n + 1).call("skill", name="a").save()
    workspace.write("pickle.py", "raise SystemExit('ran the audited project')")
    alone = usage_history(workspace.root)
    monkeypatch.chdir(workspace.root)
    monkeypatch.delenv("PYTHONPATH", raising=False)  # With "." in it, Python itself would run that.
    monkeypatch.setattr(sweep, "cores", lambda: 2)
    monkeypatch.setattr(sweep, "_BYTES_PER_PROCESS", 1)
    monkeypatch.setattr(sweep, "_BATCH_BYTES", 1)
    heard, own, scan = [], [], Scanner.scan

    def slowly(scanner, log):  # Leaves work for the other process.
        own.append(log)
        time.sleep(0.05)
        return scan(scanner, log)

    monkeypatch.setattr(Scanner, "scan", slowly)

    shared = usage_history(workspace.root, progress=lambda *at: heard.append(at))

    assert shared == alone
    assert len(own) < len(heard) == 6
    assert heard[-1][0] == heard[-1][1]


@pytest.fixture
def in_the_background(workspace, monkeypatch):
    """Gives the number of requests, and the logs that had to be read."""
    cache, read, scan = sweep.SessionCache(), [], Scanner.scan
    monkeypatch.setattr(Scanner, "scan", lambda s, log: read.append(log) or scan(s, log))

    def ask():
        read.clear()
        history = background_history("dsh", str(workspace.root), None, "en", cache)
        return history.requests, set(read)

    return ask


def test_a_cache_spares_unchanged_logs_and_sees_changed_and_deleted_ones(
    workspace, in_the_background
):
    newest, resumed = Diary(workspace, age=1).reply().save(), Diary(workspace).reply()
    resumed.save()
    old = Diary(workspace).reply(10).save()
    in_the_background()
    changed = resumed.reply().save()

    again = in_the_background()
    shutil.rmtree(old.parent)

    assert again == (13, {str(newest), str(changed)})
    assert in_the_background() == (3, {str(newest)})


def test_a_full_cache_keeps_no_more(workspace, monkeypatch, in_the_background):
    monkeypatch.setattr(sweep, "_CACHE_ENTRIES", 15)
    for age in (1, 2, 3):
        Diary(workspace, age=age).reply(10).save()
    in_the_background()

    requests, read = in_the_background()

    assert (requests, len(read)) == (30, 2)


def test_paragraphs_counted_apart_add_up_to_the_whole():
    pieces = ["\n\n", "\n\n", "\n", "\r\n", " ", "\u3000", "\x1c", "\ufeff", "\u0301", "\ud83d"]
    pieces += ["word", "12", "中文", "。", ".", "- `", "</", "😀", "'s"]
    dice = random.Random(5)
    texts = ["".join(dice.choices(pieces, k=12)) for _ in range(3_000)]

    assert list(map(count_edited, texts)) == list(map(count, texts))
    for parts in zip(texts[::3], texts[1::3], texts[2::3], strict=True):
        assert count_between(*parts) == count("".join(parts))


def test_a_system_prompt_that_names_its_directory_is_priced_for_each(workspace, history):
    folders = [workspace.root, workspace.root / "一个很长的目录名 (2)"]
    prompts = [f"Be of use.\n\nYou work in {folder}" for folder in folders]
    for folder, prompt in zip(folders, prompts, strict=True):
        Diary(workspace, cwd=folder).system(prompt).reply().save()
    tools = [price_tools([schema("read"), schema("grep")], "", prompt) for prompt in prompts]

    assert history()["residentTokens"] == sum(
        count("Be of use.") + count(prompt) + priced.tokens
        for prompt, priced in zip(prompts, tools, strict=True)
    )
