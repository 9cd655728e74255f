"""Finds the settings that a prediction does not account for, so that the report can name them.

Each host has an `understood.json` with one section for each kind of input, such as settings,
environment variables or folders. A name is either modelled, or known not to change the request.
Any other name that is present makes the total unknown.
"""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache

from context_doctor.core.model import Phrase, Unknown, Value
from context_doctor.hosts.shared.files import read_packaged


class _Section(Value, frozen=True):
    modelled: tuple[str, ...] = ()
    harmless: tuple[str, ...] = ()


class Understood:
    """One section. A name covers all that is nested below it, and may hold `*` as a wildcard.

    Nested keys are joined by dots: `permissions.deny`, `mcp_servers.*.command`.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._plain = {name for name in names if "*" not in name}
        self._patterns = [name.split(".") for name in names if "*" in name or "." in name]

    def __contains__(self, name: str) -> bool:
        return name in self._plain or any(
            fnmatchcase(name, ".".join(pattern)) for pattern in self._patterns
        )

    def other_keys(self, table: Mapping[str, object]) -> Iterator[str]:
        """The dotted keys of a config table that the section does not cover."""
        return _other_keys({k: v for k, v in table.items() if k not in self._plain}, self._patterns)


def _other_keys(table: Mapping[str, object], patterns: list[list[str]]) -> Iterator[str]:
    for key, value in table.items():
        rests = [rest for first, *rest in patterns if fnmatchcase(str(key), first)]
        if [] in rests:
            continue
        if rests and isinstance(value, Mapping):
            yield from (f"{key}.{inner}" for inner in _other_keys(value, rests))
        else:
            yield str(key)


@cache
def read_understood(beside: str) -> dict[str, Understood]:
    """The sections of the `understood.json` in the folder of the file `beside`."""
    sections = read_packaged(beside, "understood.json", dict[str, _Section])
    return {name: Understood(s.modelled + s.harmless) for name, s in sections.items()}


def not_modelled(names: Iterable[str], how_to_check: Phrase) -> Iterator[Unknown]:
    """One `Unknown` that lists the names, if there are any. Pass no values: they may be secret."""
    if listed := ", ".join(dict.fromkeys(names)):
        yield Unknown(
            Phrase(f"The effect of {listed}", f"{listed} 的影响"),
            Phrase(
                f"This may change the request, and the audit does not model it. {how_to_check.en}",
                f"这可能改变请求，而审计尚未对其建模。{how_to_check.zh}",
            ),
            rough=True,
        )


def plain_spelling(key: str) -> str:
    """The key without letter case, separators or a plural, for spotting misspellings."""
    return key.lower().replace("-", "").replace("_", "").removesuffix("s")
