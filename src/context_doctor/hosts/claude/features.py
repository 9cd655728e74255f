"""The part of a request that is Claude Code's own, after the settings that change it."""

from operator import add

from context_doctor.core.model import Value
from context_doctor.core.tokens import count
from context_doctor.hosts.claude.config_file import strings, table
from context_doctor.hosts.claude.settings import FALSE, Settings, is_denied
from context_doctor.hosts.shared.stock import Size


class OwnParts(Value, frozen=True):
    """Claude Code's own prompt, tools and skills, before tool search and the output style apply."""

    system: int
    tools: dict[str, Size]
    skills: tuple[str, ...]
    agents: dict[str, int]  # Their lines are included in `system`.


def own_parts(settings: Settings, also_denied: str | None = None) -> OwnParts:
    family = settings.family
    denied = settings.denied | {also_denied} if also_denied else settings.denied
    if settings.minimal:
        tools = {
            n: size for n, size in family.minimal.added_tools.items() if not is_denied(denied, n)
        }
        return OwnParts(family.minimal.system, tools, skills=(), agents={})
    names = [name for name, active in _effects(settings, denied).items() if active]
    system, tools, hidden = settings.choice.model.system, dict(family.tools), set[str]()
    for effect in (family.effects[name] for name in names):
        system += effect.system
        tools |= effect.added_tools
        for name in tools.keys() & effect.resized_tools:
            tools[name] = Size(*map(add, tools[name], effect.resized_tools[name]))
        for name in effect.removed_tools:
            tools.pop(name, None)
        hidden.update(effect.removed_skills)
    if "no-attribution" not in names:
        texts = strings(list(settings.merged("attribution").values()))
        system += sum(count(text, settings.vocabulary) for text in texts)
    return OwnParts(
        system,
        tools={name: size for name, size in tools.items() if not is_denied(denied, name)},
        skills=tuple(n for n in family.skills if n not in hidden and not settings.hides(n)),
        agents={} if "no-built-in-agents" in names else family.agents,
    )


def _effects(settings: Settings, denied: frozenset[str]) -> dict[str, bool]:
    """The recorded effects of the settings that are on.

    Where two overlap, the larger was recorded on top of the smaller, so both apply.
    """
    get, flag, env = settings.get, settings.flag, settings.env
    no_git = not get("includeGitInstructions", True) or flag("CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS")
    no_bundled = get("disableBundledSkills", False) or flag("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS")
    no_workflows = get("disableWorkflows", False) or not get("enableWorkflows", True)
    no_bash, no_skill, no_agent = (is_denied(denied, name) for name in ("Bash", "Skill", "Agent"))
    no_agents = no_agent or flag("CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS")
    long_cache = get("promptCacheTtl", "") == "1h" or flag("ENABLE_PROMPT_CACHING_1H")
    return {
        "no-memory": not settings.auto_memory,
        "no-attribution": no_git or no_bash or _attribution_is_off(settings),
        "no-git": no_git,
        "no-workflow-authoring": no_bundled or no_skill or settings.hides("workflow-authoring"),
        "no-bundled-skills": no_bundled,
        "no-workflows": no_workflows or flag("CLAUDE_CODE_DISABLE_WORKFLOWS"),
        "no-cron": flag("CLAUDE_CODE_DISABLE_CRON"),
        "no-background-tasks": flag("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"),
        "no-built-in-agents": no_agents,
        "no-explore-agents": flag("CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS") and not no_agents,
        "agent-teams": flag("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"),
        "fixed-effort": bool(env.get("CLAUDE_CODE_EFFORT_LEVEL")),
        "forks": flag("CLAUDE_CODE_FORK_SUBAGENT"),
        "no-forks": env.get("CLAUDE_CODE_FORK_SUBAGENT", "").lower() in FALSE,
        "long-cache": long_cache and not flag("FORCE_PROMPT_CACHING_5M"),
        "auto-mode": settings.permission_mode == "auto" and not _auto_mode_is_off(settings),
        "plan-mode": settings.permission_mode == "plan",
        "language": bool(get("language", "")),
        "deny-bash": no_bash,
        "deny-skill": no_skill,
        "deny-workflow": is_denied(denied, "Workflow"),
    }


def _attribution_is_off(settings: Settings) -> bool:
    if not (given := list(settings.values("attribution"))):
        return not settings.get("includeCoAuthoredBy", True)
    texts = settings.merged("attribution")
    return given[-1] is False or texts.get("commit") == texts.get("pr") == ""


def _auto_mode_is_off(settings: Settings) -> bool:
    inner = (table(value).get("disableAutoMode") for value in settings.values("permissions"))
    disabled = "disable" in (*inner, *settings.values("disableAutoMode"))
    return disabled or not settings.choice.has_auto_mode
