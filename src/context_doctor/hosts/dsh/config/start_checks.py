"""Configs that pass their schema, but that the plugin refuses at startup."""

from collections.abc import Iterator

from context_doctor.core.model import Phrase
from context_doctor.hosts.dsh.config.rows import Json

# These plugins refuse a key that they do not have. Others ignore it.
STRICT = ("compaction-basic", "compaction-tool-result-pruner")
_PRUNING_MARK = 39  # The characters that replace the middle of a result.


def refusals(kind: str, config: Json) -> Iterator[Phrase]:
    """Why the plugin refuses a config that passed its schema. `!!js` values are not judged."""
    if kind == "compaction-basic":
        yield from _compaction(config)
    elif kind == "compaction-tool-result-pruner":
        yield from _pruner(config)
    elif kind == "llm-deepseek-api-key":
        yield from _provider(config)


def _numbers(config: Json, **defaults: float) -> list[float]:
    """Empty if one of them is a script."""
    values = [default if config.get(k) is None else config[k] for k, default in defaults.items()]
    return values if all(isinstance(value, int | float) for value in values) else []


def _compaction(config: Json) -> Iterator[Phrase]:
    ratios = _numbers(config, retainRatio=0.16, thresholdRatio=0.8)
    if config.get("retainTokens") is not None:
        if config.get("retainRatio") is not None:
            yield Phrase(
                "only one of retainRatio and retainTokens may be set",
                "retainRatio 和 retainTokens 只能设置一个",
            )
    elif ratios and ratios[0] >= ratios[1]:
        yield Phrase(
            "thresholdRatio must be above retainRatio (0.16 by default)",
            "thresholdRatio 必须大于 retainRatio（默认 0.16）",
        )
    if bool(config.get("summarizationProvider")) != bool(config.get("summarizationModel")):
        yield Phrase(
            "summarizationProvider and summarizationModel must be set together",
            "summarizationProvider 和 summarizationModel 必须同时设置",
        )


def _pruner(config: Json) -> Iterator[Phrase]:
    sizes = _numbers(config, thresholdChars=8192, headChars=4096, tailChars=1024)
    if sizes and sizes[0] < sizes[1] + sizes[2] + _PRUNING_MARK:
        yield Phrase(
            f"thresholdChars must be at least headChars + tailChars + {_PRUNING_MARK}",
            f"thresholdChars 不能小于 headChars + tailChars + {_PRUNING_MARK}",
        )


def _provider(config: Json) -> Iterator[Phrase]:
    effort = config.get("reasoningEffort")
    if config.get("thinking") == "disabled" and isinstance(effort, str) and effort != "off":
        yield Phrase(
            "reasoningEffort must be off while thinking is disabled",
            "thinking 为 disabled 时 reasoningEffort 必须是 off",
        )
    models = config.get("models")
    ids = (
        [it.get("id") for it in models if isinstance(it, dict)] if isinstance(models, list) else []
    )
    if len(set(map(str, ids))) < len(ids):
        yield Phrase("each of the models needs its own id", "models 中的 id 不能重复")
    if "protocol" in config:
        yield Phrase("protocol must be removed", "必须删除 protocol")
