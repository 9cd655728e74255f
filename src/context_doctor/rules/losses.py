"""Config and text that a host rejects, ignores or cuts without telling the user."""

from collections.abc import Iterator

from context_doctor.core.model import Context, Finding, LossKind, Severity

_SEVERITY: dict[LossKind, Severity] = {
    "rejected-config": "high",
    "rejected-agent": "high",
    "dropped-server": "high",
    "dead-import": "medium",
    "cut-server-text": "medium",
    "ignored-file": "medium",
    "ignored-key": "medium",
}


def losses(context: Context) -> Iterator[Finding]:
    """Turn the host's losses into findings. Each kind of loss is a rule."""
    for loss in dict.fromkeys(context.losses):
        severity = _SEVERITY[loss.kind]
        yield Finding(loss.kind, severity, loss.text, loss.path, loss.line, subject=loss.subject)
