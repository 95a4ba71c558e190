"""The tasks that workloads run. They report for themselves, so no subject's word is taken."""

import os
import select
import sys
from collections.abc import Callable
from pathlib import Path

from bench.commands import Action, elapsed_ms, read_words, wait_until, write_script
from bench.subjects.base import Service, Subject

SETTLE_S = 3


class Sleepers:
    """Idle tasks that write down their own pids."""

    def __init__(
        self, subject: Subject, count: int, define: Callable[[Service], Action] | None = None
    ) -> None:
        self.subject = subject
        roll = subject.new_folder() / "pids"
        program = write_script(roll.with_name("task"), f"echo $$ >>{roll}\nexec sleep 900")
        submit = (define or subject.start)(Service(program, count))

        def start() -> None:
            submit()
            wait_until(lambda: len(read_words(roll)) >= count, 0.002)

        self.start_ms = elapsed_ms(start)
        self.pids = {int(pid) for pid in read_words(roll)}

    def supervisors(self) -> set[int]:
        return self.subject.processes() - self.pids

    def stop(self) -> float:
        """Returns the milliseconds from the request to the death of the last task."""
        pidfds = [os.pidfd_open(pid) for pid in self.pids]

        def stop_all() -> None:
            self.subject.stop()
            for pidfd in pidfds:
                poll = select.poll()
                poll.register(pidfd, select.POLLIN)
                poll.poll()
                os.close(pidfd)

        return elapsed_ms(stop_all)


class Writer:
    """A task that writes 100-byte lines, 50 kB a write, and notes how long that took."""

    def __init__(self, folder: Path, size: int, linger: bool) -> None:
        self.size = size
        self.note = folder / "took"
        body = f"""\
import sys, time
block = (b"x" * 99 + b"\\n") * 500
start = time.perf_counter()
for _ in range({size} // len(block)):
    sys.stdout.buffer.write(block)
    sys.stdout.buffer.flush()
with open({str(self.note)!r}, "w") as note:
    print(time.perf_counter() - start, file=note)
time.sleep({900 if linger else 0})"""
        self.program = write_script(folder / "task", body, sys.executable)

    def warm_memory(self) -> None:
        """A virtual machine pays to touch memory that has lain free. Without this, the first
        subject of a round would pay for those after it."""
        scrap = self.note.with_name("scrap")
        with scrap.open("wb") as file:
            for _ in range(2 * self.size >> 20):
                file.write(bytes(1 << 20))
        scrap.unlink()

    def is_done(self) -> bool:
        return bool(read_words(self.note))

    def megabytes_a_second(self) -> float:
        return self.size / 1e6 / float(read_words(self.note)[0])
