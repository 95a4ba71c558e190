"""What the workloads ask of every subject."""

import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from bench.commands import Action, Argv, spawn
from bench.outcome import Skipped
from bench.proc import own_descendants

LOG_FILE_MIB = 10
LOG_FILES = 60  # Enough to keep every byte, so that loss shows.


@dataclass(frozen=True)
class Service:
    """Copies of one long-running program, each with rotated logs."""

    program: Path
    count: int = 1
    restart: bool = False


class Subject:
    """One way to run tasks. A method that returns an Action writes its files first, untimed."""

    programs: tuple[str, ...] = ()
    max_tasks = 1000

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def lifecycle(self) -> Action:
        """Runs prestart, main and poststop, and returns when the subject says they are over."""
        self.cannot()

    def container(self) -> Action:
        """Runs `true` in a container with no network, to its end."""
        self.cannot()

    def validate(self) -> Action:
        self.cannot()

    def start(self, service: Service) -> Action:
        """Submits the service; the tasks may start later."""
        self.cannot()

    def status(self) -> Action:
        """Shows the state of a task of the started service."""
        self.cannot()

    def stop(self) -> None:
        """Asks for the started service to stop; the tasks may end later."""
        self.cannot()

    def log_files(self) -> Iterable[Path]:
        self.cannot()

    def processes(self) -> set[int]:
        """Returns every process of this subject, tasks included."""
        return own_descendants()

    def agent_age_ms(self) -> float:
        """Returns the time since the subject's agent began to start, if it needs one."""
        return 0

    def cannot(self) -> NoReturn:
        raise Skipped("does not apply")

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))


class Foreground(Subject):
    """A subject that is one foreground process for as long as its service runs."""

    process: subprocess.Popen[bytes]
    home: Path

    def launch(self, argv: Argv) -> Action:
        def action() -> None:
            self.process = spawn(argv)

        return action

    def stop(self) -> None:
        self.process.terminate()
