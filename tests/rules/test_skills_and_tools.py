from msgspec.structs import replace

from context_doctor.core.model import Conflict, Origin, Server, Tools
from context_doctor.rules import duplicates
from tests.rules.contexts import at, context, find, skill, spots, tool

DEPLOY = "Deploy the service to the staging cluster, check its health and roll back if it fails."
DEPLOY_ZH = "把服务部署到预发布集群，检查健康状况，失败时自动回滚到上一个版本。"


def tools_of(server, number, **fields):
    items = tuple(tool(f"{server}_{n}", server, **fields) for n in range(number))
    return Tools(items, (Server(server, None, 9_999, at("mcp.yaml"), 4),))


def test_skills_with_one_description_are_reported_after_the_first():
    skills = [skill(name, DEPLOY) for name in ("deploy", "release", "ship")]

    findings = find(skills=skills)
    [listed] = duplicates.duplicate_descriptions(context(skills=skills))

    assert spots(findings) == [("duplicate-description", 3)] * 2
    assert {f.path for f in findings} == {s.origin.path for s in skills[1:]}
    assert (listed.name, listed.description, listed.count) == ("deploy", DEPLOY, 3)


def test_a_description_that_nearly_repeats_another_is_reported_in_both_languages():
    findings = find(
        skills=[
            skill("a", DEPLOY),
            skill("b", DEPLOY.replace("Deploy", "Ship")),
            skill("c", DEPLOY_ZH),
            skill("d", DEPLOY_ZH.replace("自动", "")),
            skill("e", "Write release notes from the commits since the last tag."),
        ]
    )

    assert {(f.rule, f.subject) for f in findings} == {("similar-description", n) for n in "bd"}


def test_the_less_of_a_description_is_sent_the_worse_the_finding():
    findings = find(
        skills=[
            skill("clipped", DEPLOY, sent=DEPLOY[:20] + "..."),
            skill("bare", DEPLOY_ZH, sent=""),
            skill("split", "Celebrate 🎉 now", sent="Celebrate \ud83c..."),
            replace(skill("unasked", "This host lists names alone.", sent=""), clipped=False),
            skill("builtin", "Ships with the host.", sent="", stock=True),
        ]
    )

    assert {f.rule for f in findings} == {"clipped-description"}
    assert [(f.subject, f.severity) for f in findings] == [
        ("split", "high"),
        ("bare", "medium"),
        ("clipped", "low"),
    ]


def test_skills_that_share_a_name_are_to_be_renamed():
    loser = skill("deploy", DEPLOY)
    winner = Origin("user", "filesystem", at("../home/deploy/SKILL.md"))

    [hidden] = find(conflicts=(Conflict("deploy", winner, (loser.origin,)),))
    [both] = find(skills=[loser], conflicts=(Conflict("deploy", winner, (loser.origin,), True),))

    assert (hidden.rule, hidden.path, hidden.saves_tokens) == (
        "shadowed-skill",
        loser.origin.path,
        0,
    )
    assert winner.path in hidden.text.en
    assert both.text.en.endswith("the host lists both. Rename one.")


def test_a_catalog_is_large_only_through_the_skills_that_were_added():
    def heavy(name, stock):
        return skill(name, " ".join(f"{name}{n}" for n in range(1_000)), stock=stock)

    added = [heavy("a", False), heavy("b", False)]

    [finding] = find(skills=added)

    assert finding.rule == "catalog-size"
    assert find(skills=[heavy("a", True), heavy("b", True), skill("c", DEPLOY)]) == []


def test_a_server_is_large_past_twenty_tools_or_four_thousand_tokens():
    assert find(tools=tools_of("docs", 20, tokens=200)) == []
    for tools in (tools_of("docs", 21), tools_of("docs", 1, tokens=4_001)):
        [finding] = find(tools=tools)
        assert (finding.rule, finding.path, finding.line) == ("server-size", at("mcp.yaml"), 4)
        assert (finding.saves_tokens, finding.names) == (9_999, ("docs",))


def test_stock_and_deferred_tools_do_not_count_as_added():
    def plugins(number, **fields):
        return Tools(tuple(tool(f"t{n}", None, **fields) for n in range(number)))

    assert find(tools=plugins(40)) == find(tools=plugins(60, stock=True)) == []
    assert find(tools=tools_of("docs", 60, tokens=5, on_demand_tokens=300)) == []
    assert [(f.rule, f.saves_tokens) for f in find(tools=plugins(42))] == [("tool-count", 0)]


def test_one_tool_from_two_servers_is_reported_once():
    tools = Tools((tool("a_read", "a", signature="s"), tool("b_read", "b", signature="s")))

    [finding] = find(tools=tools)
    [listed] = duplicates.duplicate_tools(context(tools=tools))

    assert (finding.rule, finding.subject, finding.saves_tokens) == ("duplicate-tool", "b_read", 0)
    assert (listed.schema_hash, listed.names, listed.tokens) == ("s", ("a_read", "b_read"), 50)
