"""Messages for the parts of a profile that cannot be predicted."""

from collections.abc import Iterable, Iterator

from context_doctor.core.model import Phrase, Unknown
from context_doctor.hosts.dsh.config.rows import Row
from context_doctor.hosts.dsh.settings import OFFICIAL
from context_doctor.hosts.shared.understood import not_modelled

# DeepSeek's own API, whose encoder is published. Another server may frame or count differently.
_PROVIDERS = (OFFICIAL, "deepseek-account")
_MODELS = ("deepseek-flash", "deepseek-v4-flash", "deepseek-v4-flash-vision-exp", "deepseek-v4-pro")
_FIND_OUT = Phrase(
    "Send one message in DSH, then run with --session latest.",
    "请先在 DSH 中发送一条消息，再加上 --session latest 运行。",
)

NOT_STARTING = Unknown(
    Phrase("The request, once DSH starts", "DSH 能启动之后的请求"),
    Phrase(
        "The figures leave out the config that DSH rejects. Repair it, and run again.",
        "这些数字不含被 DSH 拒绝的配置。请修复后重新运行。",
    ),
    rough=True,
)


def unmodelled_inputs(names: Iterable[str]) -> Iterator[Unknown]:
    return not_modelled(names, _FIND_OUT)


def unrecorded(what: Phrase, why: Phrase | None = None) -> Unknown:
    """An `Unknown` for something that only a real request can show."""
    why = why or Phrase("The disk does not show what it adds.", "从磁盘上看不出它会加入什么。")
    return Unknown(what, Phrase(f"{why.en} {_FIND_OUT.en}", why.zh + _FIND_OUT.zh))


def scripted(row: Row, key: str) -> Unknown:
    return unrecorded(
        Phrase(f"{key} of row {row.id}", f"配置行 {row.id} 的 {key}"),
        Phrase(
            "It is JavaScript (!!js), which is never run.",
            "它是 JavaScript（!!js），本工具不会执行。",
        ),
    )


def foreign_model(provider: str, model: str) -> tuple[Unknown, ...]:
    if provider in _PROVIDERS and model in _MODELS:
        return ()
    why = Phrase(
        "Its vocabulary and framing are not known, so the figures are those of DeepSeek's API. "
        "--session latest also shows what the provider billed.",
        "它的词表和请求格式未知，数字按 DeepSeek 官方 API 计算。"
        "--session latest 还会显示服务商的计费数。",
    )
    what = Phrase(
        f"The token counts of model {model} from {provider}",
        f"{provider} 的模型 {model} 的 token 数",
    )
    return (Unknown(what, why, rough=True),)
