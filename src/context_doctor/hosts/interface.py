"""The interfaces through which features use a host: its prediction and its session logs."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Protocol

from context_doctor.core.homes import chosen_folder, user_home
from context_doctor.core.model import Context, Instructions, Phrase, Value
from context_doctor.core.tree import Tree

if TYPE_CHECKING:
    from context_doctor.core.pressure import Pressure
    from context_doctor.core.sessions import Session


class Probe(Value, frozen=True):
    """Which MCP servers the user asked us to start."""

    cwd: str
    approved: bool = False  # Every server that the user has set up or approved in the host.
    named: frozenset[str] = frozenset()  # These, approved or not.
    announce: Callable[[Phrase], object] | None = None  # Called before each one starts.

    def wants(self, name: str) -> bool:
        return self.approved or name in self.named


class Setup(Value, frozen=True):
    """Where a host looks, and what the user asked for."""

    tree: Tree
    environ: Mapping[str, str]
    profile: str | None = None
    preset: str | None = None
    tools_files: tuple[str, ...] = ()
    probe: Probe | None = None
    # Stock settings of the newest version, and nothing from the home or above the project root.
    repository_only: bool = False

    @property
    def home(self) -> str:
        return user_home(self.environ)

    def folder(self, variable: str, default: str, *, tilde: bool) -> str:
        """The folder that a variable names; if it is blank, `default` in the user's home."""
        value = "" if self.repository_only else self.environ.get(variable, "")
        return chosen_folder(value, self.home, default, tilde=tilde)


class Host(Protocol):
    """Predicts requests from files. It caches what it parses: open a new one to see changes."""

    def __init__(self, setup: Setup) -> None: ...

    def predict(self, cwd: str) -> Context:
        """The first request of a session started in `cwd`, a real path."""

    def predict_instructions(self, cwd: str) -> Instructions:
        """`predict(cwd).instructions`, which a host can often compute faster."""

    def landmarks(self) -> frozenset[str]:
        """Names of the entries that can make a directory's request differ from its parent's."""


class Opening(Value, frozen=True):
    """A session's first request: its system prompt, tools, catalog and plugins' text."""

    time: float  # Seconds since 1970.
    sent: Context


class SessionLogs(Protocol):
    """Reads a host's session logs. A `log` is a path that `find` or `list_logs` returned."""

    def __init__(self, setup: Setup) -> None: ...

    def find(self, cwd: str, session: str) -> str:
        """The log that `--session` names: "latest", a path or an id. Else an `InputError`."""

    def list_logs(self, root: str | None) -> list[str]:
        """All logs, newest first. With `root`, it may skip those of other projects."""

    def wrote(self, log: str) -> bool:
        """Whether the file begins like one of this host's logs. Never raises."""

    def last_request(self, log: str, cwd: str) -> Context:
        """What the session's last request carried. `cwd` is used if the log names no directory."""

    def opening(self, host: Host, predicted: Context, since: float) -> Opening | None:
        """The first request of a recent session like `predicted`, to check the prediction.

        From the newest session of that project, profile, preset and model begun after `since`.
        `host` made the prediction, so it has already read the settings.
        Every plain audit calls it, so it reads only the start of a log, and never raises.
        """

    def scan(self, log: str) -> "Session":
        """The session's requests and uses. Damage goes into `Session.problems`, never raises."""

    def pressure(self, log: str) -> Iterator["Pressure"]:
        """How full the session is. Never ends: each `next` reads what the log has gained."""
