"""Adds an instruction file's sections, and the moves that make it cheaper, to its explanation."""

from msgspec.structs import replace

from context_doctor.core.model import Context
from context_doctor.core.secrets import mask
from context_doctor.features.explain.project import Project
from context_doctor.features.explain.result import Contents, Item
from context_doctor.features.explain.sections import section_rows, sections_of
from context_doctor.features.explain.subjects import is_markdown
from context_doctor.repository.forecast import DiskForecast
from context_doctor.rules.movable import best_moves, move_command


def with_contents(item: Item, project: Project, text: str) -> Item:
    """Add the item's sections, priced for the first host that sends the file in any directory."""
    starts = [(delivery.host, project.cwd) for delivery in item.hosts if delivery.tokens]
    starts += [(d.host, area.path) for d in item.hosts for area in d.directories if area.tokens]
    real = project.real(item.path or "")
    for host, directory in starts:
        context = project.at(host, directory)
        assert isinstance(context, Context)
        for file in (file for file in context.instructions.files if file.real_path == real):
            vocabulary = context.host.vocabulary
            if file.text.startswith(file.sent):  # Also the part that a budget cuts off.
                rows = section_rows(file.text, file.text, vocabulary)
            else:
                rows = sections_of(file, vocabulary)
            contents = Contents(vocabulary)
            if plan := best_moves(context, [file], project.tree, DiskForecast):
                moves = tuple(map(mask, plan.moves))
                contents = Contents(vocabulary, moves, plan.saving, move_command(moves))
            return replace(item, sections=rows, contents=contents)
    if not is_markdown(item.name):  # In other files, `#` may start anything.
        return item
    vocabulary = item.hosts[0].vocabulary
    return replace(
        item, sections=section_rows(text, text, vocabulary), contents=Contents(vocabulary)
    )
