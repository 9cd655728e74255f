"""A request under tools on demand: predicted, or as it was sent."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import Tools
from context_doctor.hosts.dsh.observed import Observed
from context_doctor.hosts.dsh.tools.draft import Draft, Placed, as_schema
from context_doctor.hosts.dsh.tools.on_demand.additions import added_tokens, keeps_cache
from context_doctor.hosts.dsh.tools.on_demand.deferral import Deferral, applies_to, first_request
from context_doctor.hosts.dsh.tools.on_demand.index import listed_in
from context_doctor.hosts.dsh.tools.on_demand.setting import own_row, patterns_of
from context_doctor.hosts.dsh.tools.prompt import Prompt
from context_doctor.hosts.dsh.tools.servers import server_rows


class Request(NamedTuple):
    sent: Draft
    deferral: Deferral | None = None
    added_tokens: int = 0
    has_plugin: bool = True

    def complete(self, tools: Tools) -> Tools:
        """Add the tools that are on demand to the `tools` of the request `sent`."""
        tools = replace(tools, tokens=tools.tokens + self.added_tokens)
        if self.deferral is None:
            return tools
        tools = self.deferral.with_waiting(tools)
        if self.has_plugin:
            return replace(tools, deferral=self.deferral)
        return replace(tools, needs_plugin=True)


def predicted_request(prompt: Prompt, whole: Draft) -> Request:
    if not applies_to(whole):
        return Request(whole)
    patterns = patterns_of(prompt.profile)
    return Request(first_request(whole, patterns), Deferral(prompt, whole, patterns))


def observed_request(
    prompt: Prompt, sent: Draft, seen: Observed, offered: Callable[[], Sequence[Placed]]
) -> Request:
    """A request that was sent. `offered` supplies the schemas of tools that the log only names."""
    profile, listed, whole = prompt.profile, listed_in(seen.tools), sent
    if listed:
        from context_doctor.hosts.dsh.tools.on_demand.listed import sized, unsized, with_waiting

        waiting = [as_schema(schema, seen.model) for schema in seen.waiting or ()]
        if seen.waiting is None:
            stock = prompt.draft(seen.cwd, prompt.parts(with_server=True)).tools
            servers = offered() if any(name.startswith("mcp__") for name, _ in listed) else ()
            waiting = sized(unsized(listed), [*stock, *prompt.own_tool, *servers])
        whole = with_waiting(sent, waiting, seen.line, server_rows(profile))
    setting = patterns_of(profile) if seen.on_demand is None else seen.on_demand
    in_place = seen.added and keeps_cache(seen.line, seen.model)
    return Request(
        replace(sent, servers=whole.servers),
        deferral=Deferral(prompt, whole, setting) if applies_to(whole) else None,
        added_tokens=added_tokens(sent, seen.tools, seen.added) if in_place else 0,
        has_plugin=seen.source == "live" or own_row(profile) is not None,
    )
