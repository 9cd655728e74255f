"""The audit on one screen."""

from context_doctor.core.model import Severity
from context_doctor.features.audit.view import Note
from context_doctor.output.terminal import Screen, Style, cell

_TAG_COLUMNS = 10
_STYLES: dict[Severity | None, Style] = {
    "high": "red",
    "medium": "yellow",
    "low": "dim",
    None: "dim",
}


def note_lines(note: Note, screen: Screen) -> list[str]:
    indent = _TAG_COLUMNS + 2
    first, *rest = screen.wrap(note.head, indent)
    tag = screen.paint(cell(note.tag, _TAG_COLUMNS), _STYLES[note.severity])
    return [f"  {tag}{first[indent:]}", *rest, *screen.wrap(note.text, indent)]
