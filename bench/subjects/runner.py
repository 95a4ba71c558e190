"""runner, with a data dir of its own."""

import os
from pathlib import Path

from bench.commands import Action
from bench.subjects.base import Service
from bench.subjects.jobspec import Jobspec


class Runner(Jobspec):
    def __init__(self, folder: Path, binary: str) -> None:
        super().__init__(folder)
        self.binary = binary
        self.data_dir = folder / "data"
        os.environ["RUNNER_DATA_DIR"] = str(self.data_dir)

    def run_batch(self, path: str) -> None:
        self.cli("job", "run", path)

    def stop(self) -> None:
        self.cli("job", "stop", "-detach", "-purge", self.job)

    def start_as_group(self, service: Service) -> Action:
        """Like start, but the copies are the tasks of one allocation."""
        tasks = (self.task(str(i), command=str(service.program)) for i in range(service.count))
        path = self.define("service", "".join(tasks))
        return lambda: self.cli("job", "run", "-detach", path)

    def disk_use(self) -> int:
        return sum(path.lstat().st_blocks * 512 for path in self.data_dir.rglob("*"))
