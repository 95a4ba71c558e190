"""Docker Compose, which runs only containers."""

import itertools
import json
import os
from typing import Any

from bench.commands import IMAGE, Action, Argv, require_image, run
from bench.subjects.base import Subject


class Compose(Subject):
    programs = ("docker-compose", "docker")

    def define(self, *names: str) -> Argv:
        """Writes a project in which each container waits for the one before it."""
        task = {"image": IMAGE, "command": ["true"], "network_mode": "none", "pull_policy": "never"}
        services: dict[str, dict[str, Any]] = {name: dict(task) for name in names}
        for before, after in itertools.pairwise(names):
            done = {"condition": "service_completed_successfully"}
            services[after]["depends_on"] = {before: done}
        path = self.new_folder() / "compose.json"
        path.write_text(json.dumps({"services": services}))
        return ["docker-compose", "-p", f"bench-{os.getpid()}", "-f", str(path)]

    def up_and_down(self, *names: str) -> Action:
        require_image()
        project = self.define(*names)

        def action() -> None:
            try:
                run([*project, "up"])
            finally:
                run([*project, "down"])

        return action

    def lifecycle(self) -> Action:
        return self.up_and_down("pre", "main", "post")

    def container(self) -> Action:
        return self.up_and_down("main")

    def validate(self) -> Action:
        project = self.define("pre", "main", "post")
        return lambda: run([*project, "config", "-q"])
