"""Count the tokens of logged requests as the audit does, caching each distinct part."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from context_doctor.core.model import Context, HostInfo, Tools
from context_doctor.core.sessions import Item, Items, Key, Load
from context_doctor.core.tree import kind_of, project_root
from context_doctor.hosts.dsh.config.unknowns import foreign_model
from context_doctor.hosts.dsh.host import Dsh
from context_doctor.hosts.dsh.instructions.sent import sent_files
from context_doctor.hosts.dsh.observed import Block, Observed
from context_doctor.hosts.dsh.overlay import host_for, observe_catalog
from context_doctor.hosts.dsh.plugin_text import shares
from context_doctor.hosts.dsh.settings import InstructionSettings
from context_doctor.hosts.dsh.tokens import count_edited, count_recent
from context_doctor.hosts.dsh.tools import observe_tools
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.digests import digest_of, version_of

_K = TypeVar("_K")
_T = TypeVar("_T")

_CACHED = 512  # Entries in each cache. Logs are scanned by date, so recent entries recur.
_CACHED_CATALOGS = 32
# Comparing a long text with the last few is cheaper than hashing it again.
_digest = lru_cache(maxsize=32)(digest_of)


class Part(NamedTuple):
    digest: bytes
    tokens: int
    items: tuple[Item, ...]
    is_catalog: bool = False
    can_defer: bool = False


class Pricer:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._hosts: dict[tuple[str, str | None], Dsh] = {}
        self._folders: dict[tuple[Dsh, str], list[str]] = {}
        self._catalogs = 0
        self._parts: dict[bytes, Part] = {}
        self._loads: dict[bytes, Load] = {}

    def head(self, observed: Observed, header: bytes) -> Part:
        """The tools, and the system prompts. `header` is the logged text that lists the tools."""

        def price() -> Part:
            prelude = observe_tools(self._host(observed).profile, replace(observed, system=system))
            outdated = sum(map(count_recent, system[:-1]))
            tokens = prelude.system_tokens + prelude.tools.tokens + outdated
            can_defer = prelude.tools.deferral is not None
            return Part(digest, tokens, tuple(_tools(prelude.tools)), can_defer=can_defer)

        system, for_directory = _without_directory(observed)
        added = str(observed.added)
        digest = _digest(observed.line, observed.preset or "", added, *system, prefix=header)
        part = _cached(self._parts, digest, price)
        if system is observed.system:
            return part
        digest = _digest(observed.cwd, prefix=digest)
        return part._replace(digest=digest, tokens=part.tokens + for_directory)

    def block(self, observed: Observed, block: Block) -> Part:
        def price() -> Part:
            self._catalogs += is_catalog
            if is_catalog and self._catalogs % _CACHED_CATALOGS == 0:
                self._hosts.clear()  # A host keeps every skill that it has read.
                self._folders.clear()
            items = (_skills if is_catalog else _files)(self._host(observed), cwd, block)
            return Part(digest, count_edited(block.text), tuple(items), is_catalog)

        if block.pieces:
            return _plugin_text(block)
        is_catalog = block.source["kind"] == "skill-catalog"
        cwd = observed.cwd
        places = self._skill_folders(self._host(observed), cwd) if is_catalog else [cwd]
        digest = _digest(observed.line, observed.preset or "", *places, block.text)
        return _cached(self._parts, digest, price)

    def load(self, observed: Observed, parts: Sequence[Part]) -> Load:
        def add_up() -> Load:
            tokens, model = sum(part.tokens for part in parts), observed.model
            system = _digest(*observed.system[-1:]).hex()
            return Load(
                digest,
                tokens,
                _merge(parts),
                model=model,
                system=system,
                exact=not foreign_model(observed.provider, model),
                can_defer=parts[0].can_defer,
            )

        digest = _digest(observed.provider, prefix=b"".join(part.digest for part in parts))
        return _cached(self._loads, digest, add_up)

    def _host(self, observed: Observed) -> Dsh:
        key = observed.line, observed.preset
        if key not in self._hosts:
            self._hosts[key] = host_for(self._setup, observed)
        return self._hosts[key]

    def _skill_folders(self, host: Dsh, cwd: str) -> list[str]:
        """Part of a catalog's cache key: directories with the same skill folders share it."""

        def search() -> list[str]:
            searched = (root.path for root in host.skill_roots(cwd))
            return [folder for folder in searched if kind_of(host.setup.tree, folder)]

        return _cached(self._folders, (host, cwd), search)


def _without_directory(observed: Observed) -> tuple[tuple[str, ...], int]:
    """The system prompts with the directory's name taken out, and the tokens of that name.

    0.1.5 names the directory in the last paragraph. A blank line follows it, then the tools.
    """
    body, blank, last = "".join(observed.system[-1:]).rpartition("\n\n")
    if not observed.tools or f" {observed.cwd}" not in last:
        return observed.system, 0
    anywhere = last.replace(f" {observed.cwd}", " /")
    added = count_recent(f"{last}\n\n") - count_recent(f"{anywhere}\n\n")
    return (*observed.system[:-1], body + blank + anywhere), added


def _tools(tools: Tools) -> Iterator[Item]:
    for tool in tools.items:
        if not tool.tokens:
            continue  # It is on demand, and was not loaded.
        off = None if tool.server else tool.off  # DSH turns off a whole server, not one tool.
        saves = off.saves_tokens if off else 0
        key = Key("tool", tool.name)
        yield Item(
            key,
            tool.tokens,
            tool.schema_hash,
            server=tool.server,
            stock=tool.stock,
            off=off,
            saves_tokens=saves,
        )
    for server in tools.servers:
        tokens = sum(tool.tokens for tool in tools.items if tool.server == server.name)
        key = Key("server", server.name)
        yield Item(key, tokens, off=server.off, saves_tokens=server.saves_tokens)


def _plugin_text(block: Block) -> Part:
    versions = [_digest(piece.text).hex() for piece in block.pieces]
    items = tuple(
        Item(Key("plugin", name), tokens, version)
        for (name, tokens), version in zip(shares(block), versions, strict=True)
    )
    digest = _digest(*(item.key.name for item in items), block.text)
    return Part(digest, sum(item.tokens for item in items), items)


def _files(host: Dsh, cwd: str, block: Block) -> Iterator[Item]:
    """The instruction files in a block, without reading today's files."""
    markers = (host.profile.instructions or InstructionSettings()).project_root_markers
    for file in sent_files(host, block, cwd, project_root(host.setup.tree, cwd, markers)):
        yield Item(Key("instruction", file.name, file.path), count_edited(file.text), file.digest)


def _skills(host: Dsh, cwd: str, block: Block) -> Iterator[Item]:
    """The catalog's skills as items.

    Only a skill that is still on disk gets an off-switch. Hiding the last one saves the whole
    block.
    """
    found, built = host.skills_of(cwd)
    today = built.catalog
    on_disk = Context(
        cwd, cwd, HostInfo("dsh", host.profile.version, vocabulary="deepseek"), catalog=today
    )
    sent = observe_catalog(host, on_disk, [block], found.candidates).catalog
    listed = {skill.name: skill for skill in today.skills}
    for skill in sent.skills:
        key = Key("skill", skill.name, skill.origin.path)
        off, saves = None, 0
        if now := listed.get(skill.name):
            off, saves = now.off, today.block_tokens if len(listed) == 1 else now.tokens
        version = version_of(skill.sent)
        yield Item(key, skill.tokens, version, stock=skill.stock, off=off, saves_tokens=saves)


def _merge(parts: Sequence[Part]) -> Items:
    """Join the parts' items. An updated item also pays for its old text, which is still sent."""
    items: dict[Key, Item] = {}
    for part in parts:
        for item in part.items:
            old = items.get(item.key)
            outdated = old.tokens + old.outdated_tokens if old else 0
            items[item.key] = replace(item, outdated_tokens=outdated) if old else item
    catalogs = [part for part in parts if part.is_catalog]
    if len(catalogs) > 1:
        newest = {item.key for item in catalogs[-1].items}
        for key in [key for key in items if key.kind == "skill" and key not in newest]:
            del items[key]
    return Items(items.values())


def _cached(cache: dict[_K, _T], key: _K, make: Callable[[], _T]) -> _T:
    """An LRU cache keyed by digest. `lru_cache` would keep whole texts as keys."""
    cache[key] = value = cache.pop(key) if key in cache else make()
    if len(cache) > _CACHED:
        del cache[next(iter(cache))]
    return value
