"""What `install` and `uninstall` say: what changed, and how to check it."""

import os
from collections.abc import Sequence

from context_doctor import __version__
from context_doctor.core.errors import InputError
from context_doctor.core.model import Language, Phrase
from context_doctor.hosts.dsh.config.layers import DESKTOP
from context_doctor.hosts.dsh.install.change import Change
from context_doctor.hosts.dsh.plugin import PACKAGE, ROW
from context_doctor.hosts.dsh.version import nearest_release, release_of
from context_doctor.output.document import Column, Document, Table
from context_doctor.output.escape import plain
from context_doctor.output.terminal import short_path
from context_doctor.output.text import render

_DONE = {
    "added": Phrase("Installed in", "已安装到"),
    "updated": Phrase("Updated in", "已更新"),
    "current": Phrase("Up to date in", "已是最新"),
    "removed": Phrase("Removed from", "已移除"),
    "settings-removed": Phrase("Settings removed from", "已清除设置"),
    "foreign": Phrase("Someone else's package left in", "同名的其他包，未改动"),
}


def installed(version: str, changes: Sequence[Change], language: Language) -> str:
    title = Phrase(
        f"Context Doctor {__version__} for DSH {version}",
        f"Context Doctor {__version__}（DSH {version}）",
    )
    notes = []
    if release_of(version) != nearest_release(version):
        notes.append(
            Phrase(
                "This DSH was not tested. If it misbehaves, run: context-doctor uninstall",
                "此 DSH 版本未经测试。如有异常，请运行：context-doctor uninstall",
            )
        )
    if any(change.kind != "current" for change in changes):
        notes += [
            Phrase(
                f"The plugin is in node_modules/ and local/ as {PACKAGE},\n"
                "and package.json lists it. Restart DSH to load it.",
                f"插件 {PACKAGE} 已放入 node_modules/ 和 local/，并登记在 package.json 中。\n"
                "重启 DSH 后生效。",
            )
        ]
    # The `dsh` command refuses the desktop app's profile.
    if shown := next((change for change in changes if change.profile != DESKTOP), None):
        dump = _dump(shown)
        notes.append(
            Phrase(f"To verify: `{dump}` shows {ROW}.", f"验证：`{dump}` 的输出中应有 {ROW}。")
        )
    return "\n".join([plain(title.say(language)), "", _page(changes, notes, language)])


def uninstalled(changes: Sequence[Change], language: Language) -> str:
    if not changes:
        nothing = Phrase(
            "The plugin is not installed; nothing was changed.", "插件未安装，未做任何改动。"
        )
        return nothing.say(language)
    notes = []
    if removed := [change for change in changes if change.kind == "removed"]:
        dump = _dump(removed[0])
        notes = [
            Phrase("Restart DSH to unload it.", "重启 DSH 后生效。"),
            Phrase(
                f"To verify: `{dump}` no longer shows {ROW}.",
                f"验证：`{dump}` 的输出中不再有 {ROW}。",
            ),
        ]
    return _page(changes, notes, language)


def refused(error: InputError) -> InputError:
    en, zh = error.cause
    return InputError(Phrase(f"{en} (nothing was changed)", f"{zh}（未做任何改动）"), error.path)


def _dump(change: Change) -> str:
    return f"dsh --profile {plain(change.profile or '')} --dump-config"


def _page(changes: Sequence[Change], notes: Sequence[Phrase], language: Language) -> str:
    rows = [[_DONE[c.kind].say(language), short_path(c.path, os.devnull)] for c in changes]
    table = render(Document(summary=[Table([Column(), Column()], rows)]))
    return "\n".join([table, *(note.say(language) for note in notes)]).rstrip()
