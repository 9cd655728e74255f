"""Runs every rule on a Context, and honours what the project turned off."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial

from msgspec.structs import replace

from context_doctor.core.model import (
    Catalog,
    Context,
    Finding,
    InstructionFile,
    Phrase,
    Vocabulary,
    worst_first,
)
from context_doctor.core.secrets import find_secrets, mask
from context_doctor.core.settings import Settings
from context_doctor.core.tree import Tree, chain, read_if_there
from context_doctor.rules import exposure, ignores, left_out, losses, size, skills, tools
from context_doctor.rules.all_instructions import all_instructions
from context_doctor.rules.copies import copies
from context_doctor.rules.imports import unsent_imports
from context_doctor.rules.missing_skills import missing_skills
from context_doctor.rules.name_clashes import shadowed_skills
from context_doctor.rules.passages import current_files
from context_doctor.rules.plugins import repeated_plugin_text
from context_doctor.rules.references import missing_references
from context_doctor.rules.standalone import by_project, ships_alone

_COMMENT_REACH = 1 << 20


class Review:
    """Runs the rules on one tree. It caches its look-ups, so that directories share the work."""

    def __init__(self, tree: Tree, settings: Settings) -> None:
        self._tree, self._disabled = tree, settings.disable
        self._missing = cache(lambda file, root: list(missing_references(tree, file, root)))
        self._ships_alone = cache(partial(ships_alone, tree))
        self._all_instructions = cache(partial(all_instructions, tree))
        self._comments = cache(self._read_comments)

    def find(self, context: Context) -> list[Finding]:
        """Every finding that the project has not turned off, worst first."""
        found = self._without_ignored(context, list(self._all(context)))
        return worst_first(_masked([f for f in found if f.rule not in self._disabled]))

    def _all(self, context: Context) -> Iterator[Finding]:
        files, root, vocabulary = current_files(context), context.root, context.host.vocabulary
        standalone = tuple(f for f in chain(root, context.cwd)[1:] if self._ships_alone(root, f))
        yield from left_out.left_out(context)
        yield from unsent_imports(self._tree, context)
        for conflict in context.conflicts:
            yield from shadowed_skills(self._tree, conflict, root, standalone)
        yield from losses.losses(context)
        yield from missing_skills(self._tree, context)
        yield from size.instructions_size(context)
        for group in by_project(files, lambda file: file.path, standalone):
            yield from copies(group, root)
        for file in files:
            yield from _in_file(file)
            yield from self._missing(file, root)
        yield from repeated_plugin_text(context)
        yield from exposure.in_plugin_texts(context.plugin_texts)
        yield from size.catalog_size(self._tree, context, self._all_instructions)
        yield from _in_catalog(context.catalog, vocabulary, standalone)
        yield from tools.tool_sizes(context.tools, vocabulary)
        yield from tools.repeated_tools(context.tools)

    def _without_ignored(self, context: Context, found: list[Finding]) -> list[Finding]:
        listed, marked = _skill_files(context.catalog)
        configs = {server.path for server in context.tools.servers if server.path}
        comments = {path: self._comments(path) for path in sorted(marked | configs)}
        comments |= {f.path: ignores.in_instructions(f.text) for f in current_files(context)}
        # Only in a file that the rules saw whole can a comment be called unused.
        judged = comments.keys() - {i.path for i in context.left_out if i.state == "truncated"}
        unseen = {finding.path for finding in found} - listed - comments.keys()
        comments |= {path: self._comments(path) for path in unseen if path}
        return ignores.apply(found, comments, judged)

    def _read_comments(self, path: str) -> tuple[ignores.Ignore, ...]:
        text = read_if_there(self._tree, path, _COMMENT_REACH)
        return ignores.in_other_file(path, text)


def _masked(findings: list[Finding]) -> list[Finding]:
    """Mask secrets in the messages, which may quote names and be posted on a pull request."""
    if not find_secrets("\n\n".join({text: None for f in findings for text in f.text})):
        return findings  # One scan for them all.
    return [replace(finding, text=Phrase(*map(mask, finding.text))) for finding in findings]


@lru_cache(maxsize=128)
def _in_file(file: InstructionFile) -> list[Finding]:
    return list(exposure.in_text(file.path, file.text, file.sent))


@lru_cache(maxsize=8)
def _in_catalog(
    catalog: Catalog, vocabulary: Vocabulary, standalone: tuple[str, ...]
) -> list[Finding]:
    groups = by_project(catalog.skills, lambda skill: skill.origin.path, standalone)
    return [
        *skills.clipped_descriptions(catalog),
        *(finding for group in groups for finding in skills.repeated_descriptions(group)),
        *exposure.in_catalog(catalog),
    ]


@lru_cache(maxsize=8)
def _skill_files(catalog: Catalog) -> tuple[set[str], set[str]]:
    """The files of the listed skills, and those of them whose body may hold a comment."""
    bodies = {skill.origin.path: skill.body for skill in catalog.skills if skill.origin.path}
    return set(bodies), {path for path, body in bodies.items() if ignores.MARK in body}
