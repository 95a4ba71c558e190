"""s6, with an s6-log beside each task."""

from collections.abc import Iterable
from pathlib import Path

from bench.commands import TRUE, Action, run, write_script
from bench.subjects.base import LOG_FILE_MIB, LOG_FILES, Foreground, Service


class S6(Foreground):
    programs = ("s6-svscan", "s6-svscanctl", "s6-svstat", "s6-log")

    def define(self, name: str, command: str) -> None:
        """Reports readiness at once: s6 waits 1 s before it restarts a task that never did."""
        logger = f"exec s6-log -b n{LOG_FILES} s{LOG_FILE_MIB << 20} ./out"
        write_script(self.home / name / "log" / "run", logger)
        write_script(self.home / name / "run", f"echo >&3; exec 3>&- 2>&1; {command}")
        (self.home / name / "notification-fd").write_text("3\n")

    def lifecycle(self) -> Action:
        self.home = self.new_folder()
        self.define("0", f"{TRUE} && exec {TRUE}")
        no_restart = "exit 125"
        write_script(self.home / "0" / "finish", f"{TRUE}; s6-svscanctl -t ..; {no_restart}")
        return lambda: run(["s6-svscan", str(self.home)])

    def start(self, service: Service) -> Action:
        self.home = self.new_folder()
        for i in range(service.count):
            self.define(str(i), f"exec {service.program}")
        return self.launch(["s6-svscan", "-c", str(2 * service.count + 2), str(self.home)])

    def status(self) -> Action:
        return lambda: run(["s6-svstat", str(self.home / "0")])

    def log_files(self) -> Iterable[Path]:
        return self.home.glob("*/log/out/*")
