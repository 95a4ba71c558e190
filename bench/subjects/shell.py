"""The floor: the work with no supervisor at all."""

import os
import signal
from collections.abc import Iterable
from pathlib import Path

from bench.commands import IMAGE, TRUE, Action, run, write_script
from bench.subjects.base import Foreground, Service


class Shell(Foreground):
    programs = ("sh",)
    CHAIN = f"{TRUE} && {TRUE}; {TRUE}"

    def lifecycle(self) -> Action:
        return lambda: run(["sh", "-c", self.CHAIN])

    def container(self) -> Action:
        options = ["--rm", "--pull=never", "--network=none", f"--name=bench-{os.getpid()}"]
        return lambda: run(["docker", "run", *options, IMAGE, "true"])

    def validate(self) -> Action:
        return lambda: run(["sh", "-n", "-c", self.CHAIN])

    def start(self, service: Service) -> Action:
        self.home = self.new_folder()
        task = f"while :; do {service.program}; done" if service.restart else service.program
        lines = [f"{task} >{self.home}/{i}.log 2>&1 &" for i in range(service.count)]
        return self.launch([str(write_script(self.home / "all", "\n".join([*lines, "wait"])))])

    def status(self) -> Action:
        return lambda: run(["sh", "-c", f"kill -0 {self.process.pid}"])

    def stop(self) -> None:
        os.killpg(self.process.pid, signal.SIGTERM)

    def log_files(self) -> Iterable[Path]:
        return self.home.glob("*.log")
