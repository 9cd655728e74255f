"""Where DSH compacts by itself, and how much its summary request can hold."""

from math import floor
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, replace

from context_doctor.core.model import Value
from context_doctor.hosts.dsh.log.events import Tokens
from context_doctor.hosts.dsh.settings import Line

_SUMMARY_INSTRUCTION_TOKENS = 378
_HEADROOM_TOKENS = 65_536
_SUMMARY_TOKENS_015 = 8_192

_Ratio = Annotated[float, Meta(ge=0, le=1)]


class Model(Value, frozen=True):
    provider: str = ""
    model: str = ""
    context_window: Tokens | None = None
    max_tokens: Tokens | None = None

    @property
    def route(self) -> tuple[str, str]:
        return self.provider, self.model

    @property
    def window(self) -> int | None:
        return self.context_window if (self.context_window or 0) > 0 else None

    @property
    def wall(self) -> int:
        return (self.window or 0) - (self.max_tokens or 0)


class Policy(Value, frozen=True):
    """Keys of row `compaction-basic`; an entry of its `modelPolicies` also names a model."""

    provider: str | None = None
    model: str | None = None
    threshold_ratio: _Ratio | None = None
    headroom_tokens: Tokens | None = None
    retain_ratio: _Ratio | None = None
    retain_tokens: Tokens | None = None
    max_tokens: Tokens | None = None
    summarization_provider: str | None = None
    summarization_model: str | None = None


class Compaction(Policy, frozen=True):
    """The config of row `compaction-basic`."""

    auto: bool = True
    model_policies: tuple[Policy, ...] = ()

    def policy_for(self, model: Model) -> Policy:
        for policy in self.model_policies:
            if (policy.provider, policy.model) == model.route:
                own = {key: value for key, value in asdict(policy).items() if value is not None}
                if policy.retain_ratio is not None:
                    own["retain_tokens"] = None
                return replace(self, **own)
        return self

    def automatic_point(self, model: Model, line: Line) -> int | None:
        """Where auto-compaction starts. None if it is off, or the window is too small for it."""
        if not self.auto or model.window is None:
            return None
        policy, budget = self.policy_for(model), model.window
        point = floor(model.window * (policy.threshold_ratio or 0.8))
        if line != "0.1.5":
            budget -= model.max_tokens or 0
            point = min(point, budget - _headroom(policy))
        tail = policy.retain_tokens
        if tail is None:
            tail = floor(budget * (policy.retain_ratio or 0.16))
        return point if point > max(tail, 0) else None

    def summary_wall(self, model: Model, summary_window: int, line: Line) -> int:
        """The largest prompt that leaves room for the summary request and its reply."""
        policy = self.policy_for(model)
        answer = policy.max_tokens or (
            _SUMMARY_TOKENS_015 if line == "0.1.5" else _headroom(policy)
        )
        return max(summary_window - answer - _SUMMARY_INSTRUCTION_TOKENS, 0)


def _headroom(policy: Policy) -> int:
    return _HEADROOM_TOKENS if policy.headroom_tokens is None else policy.headroom_tokens
