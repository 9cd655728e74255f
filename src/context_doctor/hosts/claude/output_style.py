"""The output style, which adds to the system prompt and may replace a part of it."""

import os
from collections.abc import Iterator, Sequence

from context_doctor.core.model import Loss, Phrase, PromptPart, Value
from context_doctor.core.tokens import count
from context_doctor.core.tree import Tree
from context_doctor.hosts.claude.folders import Folder, documents
from context_doctor.hosts.claude.markdown import Document
from context_doctor.hosts.claude.schema import ignored_key
from context_doctor.hosts.claude.settings import Settings


class Style(Value, frozen=True):
    stock_tokens: int = 0  # The change in Claude Code's own text.
    parts: tuple[PromptPart, ...] = ()
    losses: tuple[Loss, ...] = ()


def output_style(tree: Tree, settings: Settings, folders: Sequence[Folder]) -> Style:
    chosen, effects = settings.get("outputStyle", "") or "default", settings.family.effects
    candidates = [f for f in folders if f.source == "plugin" or chosen != "default"]
    styles = list(_styles(tree, sorted(candidates, key=lambda folder: folder.source != "project")))
    forced = (s for s in styles if ":" in s[0] and s[2].text("force-for-plugin") == "true")
    named = (style for style in styles if style[0].lower() == chosen.lower())
    if style := next(forced, None) or next(named, None):
        name, path, document = style
        keeps = document.text("keep-coding-instructions") == "true"
        tokens = count(f"{name}\n{document.body.strip()}\n{name}", settings.vocabulary)
        wrapper = effects["added-style" if keeps else "replacing-style"].system
        return Style(wrapper, (PromptPart(path, tokens),))
    if built_in := effects.get(f"style-{chosen.lower()}"):
        return Style(built_in.system)
    if chosen.lower() == "default":
        return Style()
    remedy = Phrase("No output style has this name.", "没有这个名称的输出风格。")
    return Style(losses=(ignored_key(settings.file_with("outputStyle"), "outputStyle", remedy),))


def _styles(tree: Tree, folders: Sequence[Folder]) -> Iterator[tuple[str, str, Document]]:
    for folder in folders:
        for _, path, document in documents(tree, folder.places("output-styles")):
            stem = os.path.basename(path).removesuffix(".md")
            yield folder.prefix + (document.text("name") or stem), path, document
