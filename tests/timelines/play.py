"""Plays a case against runner or Nomad. README.md describes the steps."""

import json
import os
import re
import shlex
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from transcript import Json, describe

CASES = Path(__file__).resolve().with_name("cases")
SUFFIX = ".nomad.hcl"
PATIENCE_S = 45


class StepFailed(Exception):
    pass


class Play:
    """One run of one case. Each public method is a step."""

    def __init__(self, binary: str, case: Path, scratch: Path) -> None:
        self._binary, self._case, self._scratch = binary, case, scratch
        self._jobs = [case.name.removesuffix(SUFFIX)]  # steps look at the last one
        self._env = {**os.environ, "RUNNER_DATA_DIR": str(scratch / "state"), "no_proxy": "*"}
        self.transcript: list[str] = []

    # Steps that act.

    def run(self, *flags: str) -> None:
        if 'variable "scratch"' in self._case.read_text():
            flags = (f"-var=scratch={self._scratch}", *flags)
        self._must("job", "run", "-detach", *flags, str(self._case))

    def stop(self, *flags: str) -> None:
        self._must("job", "stop", "-detach", *flags, self._jobs[-1])

    def dispatch(self, payload: str, *flags: str) -> None:
        (self._scratch / "payload").write_text(payload)
        said = self._must("job", "dispatch", "-detach", *flags, self._jobs[0], "payload")
        self._jobs.append(re.findall(r"Dispatched Job ID *= (\S+)", said)[0])

    def do(self, *words: str) -> None:
        self._must(*self._expand(words))

    def refuse(self, *words: str) -> None:
        if self._call(*self._expand(words)).returncode <= 0:
            raise StepFailed("the command was not refused")

    def touch(self, name: str) -> None:
        (self._scratch / name).touch()

    def sleep(self, seconds: str) -> None:
        time.sleep(float(seconds))

    # Steps that wait.

    def until_file(self, *names: str) -> None:
        self._until(lambda: all((self._scratch / name).exists() for name in names))

    def until_trace(self, line: str, count: str = "1") -> None:
        self._until(lambda: self._trace().count(line) >= int(count))

    def until_log(self, task: str, line: str, *flags: str) -> None:
        self._until(lambda: bool(self._task(task)))
        self._until(lambda: line in self._call(*self._logs(task, flags)).stdout.splitlines())

    def until_task(self, task: str, state: str) -> None:
        self._until(lambda: self._task(task).get("State") == state)

    def until_event(self, task: str, kind: str, count: str = "1") -> None:
        self._until(lambda: len(self._times(task, kind)) >= int(count))

    def until_allocs(self, count: str, status: str) -> None:
        self._until(
            lambda: [alloc["ClientStatus"] for alloc in self._allocs()].count(status) >= int(count)
        )

    def until_done(self, count: str = "1") -> None:
        self._until(lambda: sum(map(is_finished, self._allocs())) >= int(count))

    def until_check(self, name: str, status: str) -> None:
        def checks() -> list[Json]:
            return list(
                (self._json("alloc", "checks", "-json", self._newest()["ID"]) or {}).values()
            )

        self._until(lambda: any((c["Check"], c["Status"]) == (name, status) for c in checks()))

    def until_service(self, name: str, count: str) -> None:
        def instances() -> int:
            said = self._call("service", "info", "-json", name).stdout
            return len(json.loads(said)) if said.startswith("[") else 0

        self._until(lambda: instances() == int(count))

    # Steps that look.

    def show(self) -> None:
        for stub in self._allocs():
            self.transcript += describe(self._json("alloc", "status", "-json", stub["ID"]))

    def trace(self, order: str = "") -> None:
        self.transcript += sorted(self._trace()) if order == "sorted" else self._trace()

    def logs(self, task: str, *flags: str) -> None:
        self.transcript += self._must(*self._logs(task, flags)).splitlines()

    def print(self, *words: str) -> None:
        done = self._call(*self._expand(words))
        self.transcript += (done.stdout + done.stderr).splitlines()
        self.transcript += [f"exit {done.returncode}"] if done.returncode else []

    def gap(self, task: str, first: str, second: str, seconds: str) -> None:
        gap = (self._times(task, second)[-1] - self._times(task, first)[-1]) / 1e9
        if gap < float(seconds):
            raise StepFailed(f"only {gap:.3f} s apart")

    def _call(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self._binary, *words],
            env=self._env,
            cwd=self._scratch,
            text=True,
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=PATIENCE_S,
        )

    def _must(self, *words: str) -> str:
        done = self._call(*words)
        if done.returncode != 0:
            raise StepFailed(f"{shlex.join(words[:2])}: exit {done.returncode}: {done.stderr}")
        return done.stdout

    def _json(self, *words: str) -> Any:
        return json.loads(self._must(*words))

    def _expand(self, words: tuple[str, ...]) -> list[str]:
        alloc = self._newest()["ID"] if "$ALLOC" in words else ""
        return [{"$ALLOC": alloc, "$JOB": self._jobs[-1]}.get(word, word) for word in words]

    def _allocs(self) -> list[Json]:
        allocs = self._json("job", "allocs", "-json", self._jobs[-1]) or []
        return sorted(allocs, key=lambda alloc: (alloc["Name"], alloc["CreateTime"]))

    def _newest(self, task: str = "") -> Json:
        allocs = [
            alloc for alloc in self._allocs() if not task or task in (alloc["TaskStates"] or {})
        ]
        return max(allocs, key=lambda alloc: (alloc["CreateTime"], alloc["Name"]), default={})

    def _task(self, name: str) -> Json:
        state: Json = self._newest(name).get("TaskStates", {}).get(name, {})
        return state

    def _times(self, task: str, kind: str) -> list[int]:
        return [
            event["Time"] for event in self._task(task).get("Events") or [] if event["Type"] == kind
        ]

    def _logs(self, task: str, flags: tuple[str, ...]) -> list[str]:
        return ["alloc", "logs", *(flags or ["-stdout"]), self._newest(task)["ID"], task]

    def _trace(self) -> list[str]:
        trace = self._scratch / "trace"
        return trace.read_text().splitlines() if trace.exists() else []

    def _until(self, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while (asked := time.monotonic()) < deadline:
            if holds():
                return
            time.sleep(min(0.02 + 3 * (time.monotonic() - asked), 1.5))  # spare a slow command line
        raise StepFailed(f"did not happen within {PATIENCE_S} s")

    def _purge(self) -> None:
        self.touch("go")  # releases a poststop task that a failed case left waiting
        for job in reversed(self._jobs):
            self._call("job", "stop", "-purge", job)


def is_finished(alloc: Json) -> bool:
    tasks = (alloc["TaskStates"] or {}).values()
    return alloc["ClientStatus"] in ("complete", "failed") and all(
        t["State"] == "dead" for t in tasks
    )


def transcript_of(binary: str, case: Path, scratch: Path) -> list[str]:
    play = Play(binary, case, scratch)
    try:
        for step in re.findall(r"^#> (.+)$", case.read_text(), re.M):
            play.transcript.append(f"> {step}")
            verb, *words = shlex.split(step)
            getattr(play, verb.replace("-", "_"))(*words)
    except (StepFailed, subprocess.TimeoutExpired, ValueError, LookupError) as error:
        play.transcript.append(f"STEP FAILED: {type(error).__name__}: {error}")
    finally:
        try:
            play._purge()
        except subprocess.TimeoutExpired:
            play.transcript.append("STEP FAILED: `job stop -purge` hung")
    return play.transcript
