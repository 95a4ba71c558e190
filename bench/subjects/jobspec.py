"""What Nomad and runner share: the HCL and the commands."""

import itertools
import json
from collections.abc import Iterable
from pathlib import Path

from bench.commands import IMAGE, TRUE, Action, run
from bench.subjects.base import LOG_FILE_MIB, LOG_FILES, Service, Subject


class Jobspec(Subject):
    binary: str
    data_dir: Path
    job: str
    serial = itertools.count()

    def cli(self, *args: str) -> str:
        return run([self.binary, *args])

    def run_batch(self, path: str) -> None:
        raise NotImplementedError

    @staticmethod
    def task(
        name: str, driver: str = "raw_exec", hook: str = "", keep: int = LOG_FILES, **config: str
    ) -> str:
        settings = "\n".join(f"{key} = {json.dumps(value)}" for key, value in config.items())
        lifecycle = f'lifecycle {{ hook = "{hook}" }}' if hook else ""
        return f"""task "bench-{name}" {{
            driver = "{driver}"
            {lifecycle}
            config {{
              {settings}
            }}
            logs {{
              max_files     = {keep}
              max_file_size = {LOG_FILE_MIB}
            }}
          }}
          """

    def define(self, kind: str, tasks: str, count: int = 1, restart: bool = False) -> str:
        self.job = f"bench-{next(self.serial)}"
        path = self.folder / f"{self.job}.nomad.hcl"
        path.write_text(f"""job "{self.job}" {{
          type = "{kind}"
          group "app" {{
            count = {count}
            ephemeral_disk {{ size = {LOG_FILES * LOG_FILE_MIB + 1} }}
            restart {{
              attempts = {1_000_000 if restart else 0}
              delay    = "0s"
              interval = "1h"
              mode     = "fail"
            }}
            reschedule {{
              attempts  = 0
              unlimited = false
            }}
            {tasks}
          }}
        }}
        """)
        return str(path)

    def define_lifecycle(self) -> str:
        hooks = {"pre": "prestart", "main": "", "post": "poststop"}
        tasks = (self.task(name, hook=hook, command=TRUE) for name, hook in hooks.items())
        return self.define("batch", "".join(tasks))

    def lifecycle(self) -> Action:
        path = self.define_lifecycle()
        return lambda: self.run_batch(path)

    def container(self) -> Action:
        task = self.task("main", "docker", image=IMAGE, command="true", network_mode="none")
        path = self.define("batch", task)
        return lambda: self.run_batch(path)

    def validate(self) -> Action:
        path = self.define_lifecycle()
        return lambda: self.cli("job", "validate", path)

    def start(self, service: Service) -> Action:
        task = self.task("main", command=str(service.program))
        path = self.define("service", task, service.count, service.restart)
        return lambda: self.cli("job", "run", "-detach", path)

    def status(self) -> Action:
        alloc = json.loads(self.cli("job", "allocs", "-json", self.job))[0]["ID"]
        return lambda: self.cli("alloc", "status", alloc)

    def log_files(self) -> Iterable[Path]:
        return self.data_dir.rglob("bench-main.stdout.*")
