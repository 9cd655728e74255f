"""The user's own `dsh` command, which has the last word on its version and its profiles."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from context_doctor.hosts.dsh.install.outcome import Refusal

OLDEST = (0, 1, 5)
_TIME_LIMIT_SECONDS = 120


class Command:
    def __init__(self, name: str, home: Path) -> None:
        path = shutil.which(os.path.expanduser(name))  # Windows' shells leave `~` as it is.
        if path is None:
            raise Refusal(
                f"{name}: no such command, so DSH's version cannot be checked; "
                "put dsh on PATH or give its path with --dsh",
                f"{name}：找不到该命令，无法检查 DSH 版本；请将 dsh 加入 PATH，或用 --dsh 指定路径",
            )
        self._path, self._home = path, home

    def supported_version(self) -> str:
        """Before 0.2, a plugin that fails to load stops the host from starting."""
        version = self._run("--version").strip()
        numbers = re.fullmatch(r"(\d+)\.(\d+)\.(\d+)\S*", version)
        if not numbers:
            raise Refusal(
                f"{self._path} does not print a DSH version; give DSH's path with --dsh",
                f"{self._path} 未输出 DSH 版本号；请用 --dsh 指定 DSH 的路径",
            )
        if tuple(map(int, numbers.groups())) < OLDEST:
            oldest = ".".join(map(str, OLDEST))
            raise Refusal(
                f"DSH {version} is too old for the plugin; upgrade to {oldest} or newer",
                f"DSH {version} 版本过旧，无法使用此插件；请升级到 {oldest} 或更新的版本",
            )
        return version

    def dump_config(self, profile: str) -> str:
        """The composed rows. This also creates a stock profile that was never used."""
        return self._run("--profile", profile, "--dump-config")

    def _run(self, *words: str) -> str:
        shown = " ".join(("dsh", *words))
        try:
            done = subprocess.run(
                [self._path, *words],
                env={**os.environ, "DSH_HOME": str(self._home)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIME_LIMIT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Refusal(f"`{shown}` did not finish", f"`{shown}` 运行超时") from None
        if done.returncode:
            cause = _cause(done.stderr) or f"exit {done.returncode}"
            raise Refusal(f"`{shown}` fails: {cause}", f"`{shown}` 运行失败：{cause}")
        return done.stdout


def _cause(stderr: str) -> str:
    """The host's own sentence. Its parsers' words are left out: they quote the file's values."""
    said = re.search(r"^(?:Error: )?dsh: (?!skipping|warning)(.*)", stderr, re.MULTILINE)
    if not said:
        return ""
    sentence = re.sub(
        r"YAMLException: .*\((\d+):(\d+)\)$", r"not valid YAML (line \1, column \2)", said[1]
    )
    return re.sub(r"(YAMLException|SyntaxError): .*", r"\1", sentence)
