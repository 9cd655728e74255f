"""What fills the conversation. Text is counted lazily, so compacted text costs no time."""

from collections.abc import Callable
from typing import cast

from context_doctor.core.conversation import Call, Contents, PartKind
from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts.codex.log import calls
from context_doctor.hosts.codex.log.pieces import Piece
from context_doctor.hosts.codex.log.records import Action, Payload, decoded
from context_doctor.hosts.codex.log.thread import Billed
from context_doctor.hosts.shared.servers import wire

_BYTES_PER_TOKEN = 4  # Codex's own estimate.
_OUTPUT_TOKENS = 12_000  # The limit for one result, where the log gives none.


class Transcript:
    """The conversation since the last compaction."""

    def __init__(self) -> None:
        self.contents = Contents()
        self.user_tokens = 0
        # What was added after the last reply: counted, and as Codex estimates it.
        self.unsent = self.unsent_estimate = 0
        self._pending: list[Piece | Payload | Billed] = []
        self._calls: dict[str | None, tuple[Payload, list[Action]]] = {}
        self._turn = 0

    def feed(self, event: Piece | Payload | Billed) -> None:
        self._pending.append(event)

    def flush(self) -> None:
        for event in self._pending:
            if isinstance(event, Billed):  # Reasoning is encrypted, so only the bill has its size.
                reasoning = event.usage.reasoning_output_tokens
                self.contents.add("reasoning", reasoning, key=(self._turn, True))
            elif isinstance(event, Piece):
                self._add(cast(PartKind, event.kind), event.text)
            else:
                self._take(event)
        self._pending.clear()

    def drop_earlier_reasoning(self) -> None:
        """Drop the reasoning of earlier turns, which some models are not sent again."""
        self._retain(lambda turn, is_reasoning: not is_reasoning or turn == self._turn)

    def _retain(self, keep: Callable[[int, bool], bool]) -> None:
        self.contents.retain(lambda key: keep(*cast(tuple[int, bool], key)))

    def _take(self, item: Payload) -> None:
        if item.type == "task_started":
            self._turn += 1
            self.contents.start_turn()
        elif item.type == "thread_rolled_back":
            self._turn -= item.num_turns
            self._retain(lambda turn, _: turn <= self._turn)
        elif item.type.endswith("_call"):
            self._calls[item.call_id] = item, []
            self._add("tool-call", calls.called_tool(item) + calls.input_of(item))
        elif item.type.endswith("_output"):
            call = _described(*made) if (made := self._calls.pop(item.call_id, None)) else None
            is_skill = call and next(calls.skill_folders(call.path or call.command), None)
            text = output_text(item)
            self._add("skill" if is_skill else "tool-result", text, call or Call("unknown"))
        elif (action := calls.action_of(item)) and self._calls:
            # A script's actions have ids of their own, and follow its call.
            self._calls.get(action.id, next(reversed(self._calls.values())))[1].append(action)

    def _add(self, kind: PartKind, text: str, call: Call | None = None) -> None:
        tokens = count(text, "o200k")
        self.contents.add(kind, tokens, call=call, key=(self._turn, False))
        self.user_tokens += tokens if kind == "user" else 0
        if kind in ("reply", "tool-call"):
            self.unsent = self.unsent_estimate = 0
        else:
            self.unsent += tokens
            self.unsent_estimate += estimated(byte_size(text))


def estimated(size: int) -> int:
    """The tokens that Codex assumes for `size` bytes."""
    return -(-size // _BYTES_PER_TOKEN)


def output_text(item: Payload) -> str:
    """A tool result as it is sent. The log keeps a long one whole, but Codex cuts its middle.

    Images have no text, so their tokens end up in the remainder.
    """
    if item.type == "tool_search_output":
        return wire(decoded(item.tools))
    output = decoded(item.output)
    parts = output if isinstance(output, list) else [output]
    texts = (it.get("text", it.get("content")) if isinstance(it, dict) else it for it in parts)
    data = "".join(text for text in texts if isinstance(text, str)).encode()
    half = (item.output_limit or _OUTPUT_TOKENS) * _BYTES_PER_TOKEN // 2
    kept = data[:half] + data[-half:] if len(data) > 2 * half else data
    return kept.decode(errors="ignore")


def _described(call: Payload, actions: list[Action]) -> Call:
    tool, arguments = calls.called_tool(call), calls.arguments_of(call)
    if len(actions) == 1:
        [action] = actions
        if action.server:
            return Call(calls.mcp_tool(action))
        if len(action.parsed_cmd or ()) == 1 and (paths := calls.files_read(action)):
            return Call(tool, path=paths[0], reads=True)
    commands: list[object] = [action.command for action in actions if action.command]
    if not commands and not tool.startswith("mcp__"):
        commands = [arguments.get("cmd") or arguments.get("command")]
    path = arguments.get("path") if tool == "view_image" else ""
    return Call(tool, str(path or ""), "; ".join(map(calls.command_text, commands)))
