"""A DSH profile: the manifest that lists its plugins, and the folders that hold ours."""

import json
import os
import re
from pathlib import Path
from typing import Any, Literal

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_json
from context_doctor.core.model import Phrase
from context_doctor.core.tree import Disk, read_input
from context_doctor.hosts.dsh.install.package import is_ours
from context_doctor.hosts.dsh.plugin import PACKAGE

FILE_LIMIT = 1_048_576
_DEPENDENCY = f"file:local/{PACKAGE}"


class Profile:
    def __init__(self, home: Path, name: str) -> None:
        is_path = Path(name).name != name or re.search(r"[\\\0]", name)  # As `C:web` on Windows.
        if is_path or name in ("", "..", "node_modules"):
            raise InputError(
                Phrase(f"{name!r} is not a profile name", f"{name!r} 不是有效的 profile 名称")
            )
        self.name = name
        self.folder = home / "profiles" / name
        self.manifest = self.folder / "package.json"
        self.patch = self.folder / "cordis.patch.yml"
        # The host loads the first copy; a later pnpm run rebuilds it from the second.
        self.copies = (self.folder / "node_modules" / PACKAGE, self.folder / "local" / PACKAGE)

    def mentions_plugin(self) -> bool:
        """Whether the manifest names the plugin, even if it is not valid JSON."""
        named = self.manifest.is_file() and f'"{PACKAGE}"'.encode() in self.manifest.read_bytes()
        return named or any(map(os.path.lexists, self.copies))

    def holder(self) -> Literal["ours", "foreign"] | None:
        """Who owns the package that is installed here under the plugin's name."""
        marks = [is_ours(copy) for copy in self.copies if copy.exists() and any(copy.iterdir())]
        if marks:
            return "ours" if all(marks) else "foreign"
        if not self.mentions_plugin():
            return None
        dependency = self._read()[1].get("dependencies", {}).get(PACKAGE, _DEPENDENCY)
        return "ours" if dependency == _DEPENDENCY else "foreign"

    def manifest_text(self, *, listed: bool) -> str | None:
        """The manifest with or without the plugin, laid out as it was; None if it is so already."""
        text, manifest = self._read()
        bundles = manifest["dsh"]["profile"]["bundles"]
        if listed:
            manifest.setdefault("dependencies", {})[PACKAGE] = _DEPENDENCY
            bundles += [] if PACKAGE in bundles else [PACKAGE]
        else:
            manifest.get("dependencies", {}).pop(PACKAGE, None)
            bundles[:] = [bundle for bundle in bundles if bundle != PACKAGE]
        if manifest == json.loads(text):
            return None
        indent = re.search(r"^[ \t]+", text, re.MULTILINE)
        written = json.dumps(manifest, indent=indent[0] if indent else 2, ensure_ascii=False)
        return f"{written}\n".replace("\n", "\r\n" if "\r\n" in text else "\n")

    def text(self) -> str:
        return read_input(Disk(), str(self.manifest), FILE_LIMIT)

    def check(self) -> None:
        """Refuse a manifest that the host could not read."""
        self._read()
        if self.manifest.read_bytes().startswith(b"\xef\xbb\xbf"):
            raise InputError(
                Phrase(
                    "DSH cannot read a file that starts with a BOM; save it without",
                    "DSH 无法读取以 BOM 开头的文件；请去掉 BOM 后保存",
                ),
                str(self.manifest),
            )

    def _read(self) -> tuple[str, dict[str, Any]]:
        text = self.text()
        parse_json(text, str(self.manifest))  # For its errors: it replaces lone surrogates.
        manifest = json.loads(text)
        match manifest:
            case {"dsh": {"profile": {"bundles": list()}}} if isinstance(
                manifest.get("dependencies", {}), dict
            ):
                return text, manifest
        raise InputError(
            Phrase(
                "dsh.profile.bundles must be a list and dependencies an object",
                "dsh.profile.bundles 必须是列表，dependencies 必须是对象",
            ),
            str(self.manifest),
        )


def existing_profiles(home: Path) -> list[Profile]:
    manifests = sorted(home.glob("profiles/*/package.json"))
    return [Profile(home, m.parent.name) for m in manifests if m.parent.name != "node_modules"]
