"""The parts of each figure, from which the map is drawn."""

from context_doctor import check_repository
from tests.check.verdicts import ALL_HOSTS, numbered
from tests.rig.repository import OTHER, PARAGRAPH, skill


def test_the_breakdown_has_every_figure_with_its_files_sections_and_cuts(repo):
    repo.add(
        {
            **ALL_HOSTS,
            "AGENTS.md": f"# Project\n\n{PARAGRAPH}\n## Style\n\n{OTHER}",
            "apps/web/AGENTS.md": f"# Web\n\n{numbered('web', 400)}",
            ".agents/skills/deploy/SKILL.md": skill("deploy"),
        }
    )

    verdict = check_repository(repo.root, breakdown=True)

    figures = {(h.host, d.directory): d.tokens for h in verdict.breakdown for d in h.directories}
    assert figures == {(r.host, r.directory): r.tokens for r in verdict.requests}
    dsh, codex, _ = verdict.breakdown
    assert [(d.directory, d.parent) for d in dsh.directories] == [(".", None), ("apps/web", ".")]
    assert [(s.heading, s.line) for s in dsh.files[0].sections] == [("Project", 1), ("Style", 5)]
    assert dsh.files[0].tokens == dsh.directories[0].files[0].tokens
    assert [item.name for item in dsh.catalogs[dsh.directories[0].catalog]] == ["deploy"]
    assert [file.state for file in dsh.directories[1].files] == ["sent", "sent"]
    cut = codex.directories[1].files[1]
    assert (cut.state, cut.cut_line) == (
        "truncated",
        328,
    )  # 32,768 bytes less 175, in lines of 100.
    assert check_repository(repo.root).breakdown is None
