"""One round of one workload on one subject, in a process of its own. Prints JSON."""

import contextlib
import ctypes
import json
import os
import resource
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from bench.commands import wait_until
from bench.growth import GROWTH
from bench.outcome import Failed, Sample, Skipped
from bench.proc import own_descendants
from bench.subjects import PEERS
from bench.subjects.runner import Runner
from bench.workloads import WORKLOADS

WORKER_LIMIT_S = 600
PR_SET_CHILD_SUBREAPER = 36


def give_up(signal_number: int, _frame: object) -> NoReturn:
    raise Failed("timed out" if signal_number == signal.SIGALRM else "interrupted")


def end_descendants() -> None:
    """Lets what the subject left wind down, then kills the rest by pid."""
    deadline = time.monotonic() + 3
    wait_until(lambda: not own_descendants() or time.monotonic() > deadline, 0.05)
    while pids := own_descendants():
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def measure(name: str, workload: str, runner: str, folder: Path) -> Iterator[Sample]:
    if name != "runner":
        return WORKLOADS[workload](PEERS[name](folder))
    return (GROWTH.get(workload) or WORKLOADS[workload])(Runner(folder, runner))


def work(name: str, workload: str, runner: str) -> dict[str, Any]:
    # As a subreaper, the worker stays the ancestor of whatever a subject daemonises.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    _, max_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_files, max_files))
    for signal_number in (signal.SIGALRM, signal.SIGTERM):
        signal.signal(signal_number, give_up)
    signal.alarm(WORKER_LIMIT_S)
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        try:
            return {"samples": list(measure(name, workload, runner, Path(folder)))}
        except Skipped as reason:
            return {"skipped": str(reason)}
        except Failed as reason:
            return {"failed": str(reason)}
        finally:
            signal.alarm(0)
            end_descendants()


if __name__ == "__main__":
    print(json.dumps(work(*sys.argv[1:])))
