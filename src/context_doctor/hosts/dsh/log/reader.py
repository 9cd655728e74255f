"""Streams one session log. What cannot be read is noted, and the rest still counts."""

import codecs
from collections.abc import Container, Iterator
from contextlib import closing

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh.log.chunks import TORN, CutShortError, read_chunks
from context_doctor.hosts.dsh.log.events import Event, Header, MalformedError, decode
from context_doctor.hosts.dsh.settings import Line

MAX_BAD_ROWS = 100
_MAX_UNKNOWN_KINDS = 5

_LINES: dict[int, Line] = {4: "0.2.1", 3: "0.1.5"}
_ROWS = msgspec.json.Decoder(Event)

BAD_ROW = Phrase("a malformed event was skipped", "已跳过格式有误的事件")
_TOO_MANY = Phrase(
    f"over {MAX_BAD_ROWS} malformed events; the rest was skipped",
    f"格式有误的事件超过 {MAX_BAD_ROWS} 个，其后的内容已跳过",
)
_OUT_OF_SEQUENCE = Phrase("events are missing or repeated", "有事件缺失或重复")
_NOT_A_LOG = Phrase("not a DSH session log", "不是 DSH 会话日志")


class NotStartedError(InputError):
    """The host has not finished writing the first row."""


class Log:
    """An open log. Each call of `events` continues where the last one ended."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.offset = 0
        self.problems: list[Phrase] = []
        self.cut_short: Phrase | None = None  # Why the last run ended before the file did.
        self._last_seq = -1
        self._bad_rows = 0
        self.header = self._read_header()
        self.line = _LINES[self.header.version]

    def events(self, kinds: Container[str] | None = None) -> Iterator[Event]:
        """The events not yet seen, or only those of `kinds`."""
        for batch in self.batches():
            yield from (event for event in batch if kinds is None or event.type in kinds)

    def batches(self) -> Iterator[list[Event]]:
        """The events not yet seen, in batches."""
        seen, in_header = self._last_seq, self.offset == 0
        self.cut_short = None
        try:
            for lines, offset in self._chunks():
                if in_header:
                    lines, in_header = _split_header(lines)[1], False
                batch = self._decode(lines)
                if batch and batch[0].seq <= seen:  # The last run ended inside these lines.
                    batch = [event for event in batch if event.seq > seen]
                self.offset = offset
                if batch:
                    if batch[-1].seq - self._last_seq != len(batch) and not self._bad_rows:
                        self.note(_OUT_OF_SEQUENCE)
                    self._last_seq = batch[-1].seq
                    yield batch
                if self._bad_rows > MAX_BAD_ROWS:
                    raise CutShortError(_TOO_MANY)
        except CutShortError as stop:
            self.cut_short = stop.reason

    def note(self, problem: Phrase) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def note_unknown(self, event: Event) -> None:
        """Record an unknown kind of event.

        DSH refuses such a log, unless the event is marked ignorable.
        """
        if not event.ignorable and len(self.problems) < _MAX_UNKNOWN_KINDS:
            kind = event.type[:60]
            self.note(Phrase(f"unknown event {kind} was skipped", f"已跳过未知事件 {kind}"))

    def _chunks(self) -> Iterator[tuple[bytes, int]]:
        try:
            if Disk().stat(self.path).kind != "file":
                raise CutShortError(Phrase("not a regular file", "不是普通文件"))
            with open(self.path, "rb") as file:
                yield from read_chunks(file, self.offset)
        except OSError as error:
            cause = error.strerror
            raise CutShortError(Phrase(f"cannot be read: {cause}", f"无法读取：{cause}")) from error

    def _read_header(self) -> Header:
        try:
            with closing(self._chunks()) as chunks:  # type: ignore[type-var]
                lines, _ = next(chunks)
            header = decode(_split_header(lines)[0], Header)
        except StopIteration:
            raise NotStartedError(Phrase("the file is empty", "文件为空"), self.path) from None
        except CutShortError as stop:
            if stop.reason == TORN:
                unfinished = Phrase("its first row is unfinished", "第一行尚未写完")
                raise NotStartedError(unfinished, self.path) from None
            raise InputError(stop.reason, self.path) from None
        except MalformedError:
            raise InputError(_NOT_A_LOG, self.path) from None
        if header.type != "session":
            raise InputError(_NOT_A_LOG, self.path)
        if header.version not in _LINES:
            raise InputError(_other_format(header.version), self.path)
        return header

    def _decode(self, lines: bytes) -> list[Event]:
        try:
            return _ROWS.decode_lines(lines)
        except (ValueError, RecursionError):
            return list(self._salvage(lines))

    def _salvage(self, lines: bytes) -> Iterator[Event]:
        for line in filter(bytes.strip, lines.split(b"\n")):
            try:
                yield decode(line, Event)
            except MalformedError:
                if not lines.endswith(b"\n"):
                    raise CutShortError(TORN) from None
                self.note(BAD_ROW)
                self._bad_rows += 1
                if self._bad_rows > MAX_BAD_ROWS:
                    return


def _split_header(lines: bytes) -> tuple[bytes, bytes]:
    header, _, events = lines.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")
    return header, events


def _other_format(version: int) -> Phrase:
    if version > max(_LINES):
        return Phrase(
            f"log format {version} is newer than this tool; upgrade context-doctor",
            f"日志格式 {version} 比本工具新，请升级 context-doctor",
        )
    return Phrase(
        f"log format {version} is older than DSH 0.1.5; resume the session in DSH to upgrade it",
        f"日志格式 {version} 早于 DSH 0.1.5，在 DSH 中继续该会话即可升级",
    )
