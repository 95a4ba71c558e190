"""Nomad, as one agent that is both server and client."""

import http.client
import json
import os
import time
from pathlib import Path

from bench.outcome import Failed
from bench.proc import process_trees, stat_fields
from bench.subjects.jobspec import Jobspec


class Nomad(Jobspec):
    """Works only in a worker started by scripts/with-nomad."""

    programs = ("nomad", "unshare", "ip", "curl", "jq")
    max_tasks = 100

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.binary = os.environ["NOMAD"]
        self.agent = int(os.environ["NOMAD_AGENT_PID"])
        self.data_dir = Path(os.environ["NOMAD_AGENT_DIR"], "data")

    def run_batch(self, path: str) -> None:
        """Nomad's `job run` does not wait for the end; a blocking query costs it least."""
        self.cli("job", "run", "-detach", path)
        api = http.client.HTTPConnection(os.environ["NOMAD_ADDR"].removeprefix("http://"))
        index, states = "0", set[str]()
        while not states & {"complete", "failed"}:
            api.request("GET", f"/v1/job/{self.job}/allocations?index={index}")
            reply = api.getresponse()
            index = reply.headers["X-Nomad-Index"]
            states = {alloc["ClientStatus"] for alloc in json.load(reply)}
        if "failed" in states:
            raise Failed("the allocation failed")

    def stop(self) -> None:
        self.cli("job", "stop", "-detach", "-purge", self.job)

    def processes(self) -> set[int]:
        return process_trees([self.agent])

    def agent_age_ms(self) -> float:
        born = int(stat_fields(self.agent)[19]) / os.sysconf("SC_CLK_TCK")
        return (time.clock_gettime(time.CLOCK_BOOTTIME) - born) * 1000
