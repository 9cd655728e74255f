"""The user's own `dsh` command, which we ask for its version and its profiles."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase

OLDEST = (0, 1, 5)
_TIME_LIMIT_SECONDS = 120


class Command:
    def __init__(self, name: str, home: Path) -> None:
        path = shutil.which(os.path.expanduser(name))  # Windows' shells leave `~` as it is.
        if path is None:
            raise InputError(
                Phrase(
                    "no such command, so DSH's version cannot be checked; "
                    "put dsh on PATH or give its path with --dsh",
                    "找不到该命令，无法检查 DSH 版本；请将 dsh 加入 PATH，或用 --dsh 指定路径",
                ),
                name,
            )
        self._path, self._home = path, home

    def supported_version(self) -> str:
        """The version of `dsh`, if supported. Before 0.2, a plugin that fails to load stops DSH."""
        version = self._run("--version").strip()
        numbers = re.fullmatch(r"(\d+)\.(\d+)\.(\d+)\S*", version)
        if not numbers:
            raise InputError(
                Phrase(
                    f"{self._path} does not print a DSH version; give DSH's path with --dsh",
                    f"{self._path} 未输出 DSH 版本号；请用 --dsh 指定 DSH 的路径",
                )
            )
        if tuple(map(int, numbers.groups())) < OLDEST:
            oldest = ".".join(map(str, OLDEST))
            raise InputError(
                Phrase(
                    f"DSH {version} is too old for the plugin; upgrade to {oldest} or newer",
                    f"DSH {version} 版本过旧，无法使用此插件；请升级到 {oldest} 或更新的版本",
                )
            )
        return version

    def dump_config(self, profile: str) -> str:
        """The profile's rows. DSH first creates a stock profile that was never used."""
        return self._run("--profile", profile, "--dump-config")

    def new_profile(self, profile: str, scratch_home: Path) -> Path:
        """Have DSH create a stock profile in another home."""
        self._run("--profile", profile, "--dump-config", home=scratch_home)
        return scratch_home / "profiles" / profile

    def _run(self, *words: str, home: Path | None = None) -> str:
        shown = " ".join(("dsh", *words))
        try:
            done = subprocess.run(
                [self._path, *words],
                env={**os.environ, "DSH_HOME": str(home or self._home)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIME_LIMIT_SECONDS,
                check=False,
            )
        except OSError as error:
            failure = Phrase(f"cannot be run ({error.strerror})", f"无法运行（{error.strerror}）")
            raise InputError(failure, self._path) from None
        except subprocess.TimeoutExpired:
            raise InputError(Phrase(f"`{shown}` did not finish", f"`{shown}` 运行超时")) from None
        if done.returncode:
            cause = _cause(done.stderr) or f"exit {done.returncode}"
            raise InputError(Phrase(f"`{shown}` fails: {cause}", f"`{shown}` 运行失败：{cause}"))
        return done.stdout


def _cause(stderr: str) -> str:
    """DSH's own error sentence, without parser output, which may quote the file's values."""
    said = re.search(r"^(?:Error: )?dsh: (?!skipping|warning)(.*)", stderr, re.MULTILINE)
    if not said:
        return ""
    sentence = re.sub(
        r"YAMLException: .*\((\d+):(\d+)\)$", r"not valid YAML (line \1, column \2)", said[1]
    )
    return re.sub(r"(YAMLException|SyntaxError): .*", r"\1", sentence)
