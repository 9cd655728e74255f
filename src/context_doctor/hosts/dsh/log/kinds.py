"""The kinds of event that the supported DSH releases write. Any other suggests a newer one."""

_FAMILIES = {
    "agent": "inbox/spliced",
    "agent-preset": "selected",
    "approval": "asked decided policy",
    "assistant": "attempt message",
    "command": "done run",
    "compaction": "end prune start summary",
    "deliverables": "presented",
    "developer": "message",
    "feedback": "message-delete message-put record",
    "goal": "change",
    "hook": "invoked result",
    "image": "offload",
    "job": "registered settled",
    "llm": "retry retry-started",
    "model": "selection",
    "permission": "preset",
    "plan": "mode",
    "request": "context header",
    "sandbox": "mode",
    "schedule": "change",
    "session": "end-seed title title-llm-request",
    "session-log-deepseek": "delivery-accepted",
    "step": "end start",
    "subagent": "catalog descriptor model-selection-policy",
    "subagent-name": "bound",
    "system": "message",
    "team": "member message/delivered message/queued task",
    "todo": "write",
    "tool": "call ptc-dispatch ptc-dispatch-start result",
    "tool-workflow": "agent-end agent-start run-end run-start",
    "turn": "end start",
    "user": "message",
    "web": "deepseek-search-llm-request",
    "working-directory": "change",
    "workspace": "changes",
}

KNOWN_KINDS = frozenset(
    f"{family}/{name}" for family, names in _FAMILIES.items() for name in names.split()
)
