"""The cards that the engine makes for the panel, and what following them does to a real request."""

import json
from pathlib import Path

import msgspec
import pytest

from context_doctor.engine import audit, history, usage
from context_doctor.features.audit.switches import switches_of
from tests.history.logs import repeat_in_the_past
from tests.plugin.first_cards import follow_first_cards
from tests.plugin.site import LARGE_SERVER
from tests.rig.dsh_oracle import record
from tests.rig.installed import LINES, dsh_command, unpack
from tests.rig.plugin import install_into, resident_tokens, skill


def listed(cards):
    """Tools on demand has a card of its own in the panel, and tests of its own."""
    return [card for card in cards if card.rule != "on-demand"]


def cards_with_history(root):
    answer = audit.run(audit.Params(str(root), profile="headless"))
    past = history.run(history.Params(str(root), "headless")).history
    return listed(
        usage.run(usage.Params(answer.report, tuple(switches_of(answer.switches)), past)).cards
    )


def apply(switch):
    """Do what `how` says, for a skill or a row of the profile."""
    file = Path(switch.file)
    text = file.read_bytes().decode()
    if switch.kind == "skill":
        text = text.replace("\n", f"\n{switch.setting}\n", 1)
    else:
        text = f"{text.removeprefix('[]')}{switch.setting}\n"
    file.write_bytes(text.encode())


def test_the_first_two_cards_of_a_new_user_save_their_figures(corpus, home):
    tools, sections = follow_first_cards("deer-flow", home.parent)

    assert (tools.rule, sections.rule) == ("on-demand", "instructions-size")
    assert tools.saved == tools.promised > 4_000
    assert sections.saved == sections.promised > 1_000


@pytest.mark.parametrize(("repo", "whole_card"), [("ruflo", False), ("plate", True)])
def test_following_the_historys_first_card_saves_its_figure(
    corpus, tmp_path, home, repo, whole_card
):
    root, dsh = unpack(repo, tmp_path.resolve()), dsh_command(LINES[0])
    install_into(home, dsh, "headless")
    before = resident_tokens(record(root, home=home, dsh=dsh).requests[0])
    [log] = home.glob(".dsh/sessions/*/*/session*.zstd")
    repeat_in_the_past(log, 50)

    cards = cards_with_history(root)
    card = next(card for card in cards if card.entries[0].switches)
    entries = card.entries if whole_card else card.entries[:1]
    for entry in entries:
        apply(*entry.switches)

    assert len(cards) == len({card.rule for card in cards})
    saved = before - resident_tokens(record(root, home=home, dsh=dsh).requests[0])
    promised = card.saves_tokens if whole_card else entries[0].saves_tokens
    assert promised > 500
    # The panel calls a sum "about": each entry was measured alone.
    assert saved == pytest.approx(promised, abs=len(entries) - 1)


def live_cards(workspace, tools):
    snapshot = {"logVersion": 4, "model": "deepseek-flash", "system": [], "tools": tools}
    params = {
        "directory": str(workspace.root),
        "snapshot": {**snapshot, "cwd": str(workspace.root)},
    }
    return listed(audit.run(msgspec.convert(params, audit.Params)).cards)


def test_a_server_that_two_rules_name_is_counted_once(workspace):
    tools = [
        {"name": f"mcp__big__t{n}", "description": f"Does thing {n}.", "parameters": {}}
        for n in range(50)
    ]

    size, number = live_cards(workspace, tools)

    assert (size.rule, number.rule) == ("server-size", "tool-count")
    assert size.saves_tokens > number.saves_tokens == 0


def test_the_terminal_shows_a_saving_second_however_much_is_broken(workspace, cli):
    for n in range(20):
        workspace.write(f".dsh/skills/s{n}/SKILL.md", skill(f"s{n}", "Use when: asked"))
    workspace.write("AGENTS.md", "Hidden \u200b text.\n\nSee [the guide](docs/gone.md).\n")
    listing = workspace.write("archive.json", json.dumps({"tools": LARGE_SERVER}))

    advice = cli(workspace.root, "--tools", listing).out.partition("What to do first")[2]

    titles = ["Skills that the host ignores (20)", "Large MCP servers: saves", "missing files"]
    assert sorted(titles, key=advice.index) == titles


def test_a_large_catalog_gives_the_setting_of_a_skill_that_nothing_names(workspace):
    for n in range(40):
        words = " ".join(f"w{n}x{m}" for m in range(60 - n))
        workspace.write(f".dsh/skills/job{n}/SKILL.md", skill(f"job{n}", words))
    workspace.write("AGENTS.md", "Always use " + ", ".join(f"job{n}" for n in range(39)) + ".\n")

    [card] = (card for card in live_cards(workspace, []) if card.rule == "catalog-size")

    [switch] = card.entries[0].switches
    assert (switch.names, switch.setting) == (("job39",), "disable-model-invocation: true")
