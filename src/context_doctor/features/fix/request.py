"""What the user asks for beyond the plain edits: a target, sections to move, skills to hide."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase

_SHARE = r"(\d{1,3}(?:\.\d+)?) ?[%％]"
_TOKENS = r"(\d{1,9}|\d{1,3}(?:[,_]\d{3}){1,2})|(\d{1,6}(?:\.\d+)?)[kK]"


class Goal(NamedTuple):
    amount: float
    is_share: bool  # A percentage to cut; else a number of tokens to reach.

    def tokens(self, before: int) -> int:
        return int(before * (100 - self.amount) / 100 if self.is_share else self.amount)


class Request(NamedTuple):
    goal: Goal | None
    sections: tuple[str, ...]
    skills: tuple[str, ...]


def parse_request(
    *, target: str | int | None, move: str | Iterable[str], hide: str | Iterable[str]
) -> Request | None:
    """Parse `--target`, `--move` and `--hide`. None if none is given."""
    request = Request(None if target is None else _goal(str(target)), _each(move), _each(hide))
    return request if any(request) else None


def _each(values: str | Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(dict.fromkeys(values))


def _goal(target: str) -> Goal:
    if (share := re.fullmatch(_SHARE, target.strip())) and float(share[1]) <= 100:
        return Goal(float(share[1]), is_share=True)
    if size := re.fullmatch(_TOKENS, target.strip()):
        tokens = int(size[1].replace(",", "")) if size[1] else round(float(size[2]) * 1000)
        return Goal(tokens, is_share=False)
    raise InputError(
        Phrase(
            f"the target {target!r} is not a size: give a share to cut, such as 50%, "
            "or the tokens to reach, such as 4000 or 4k",
            f"目标 {target!r} 不是有效的大小：请给出要削减的比例（如 50%），"
            "或要达到的 token 数（如 4000 或 4k）",
        )
    )
