"""The work that every subject is given. Each docstring is shown by --help."""

import time
from collections.abc import Callable, Iterator

from bench.commands import Action, elapsed_ms, read_words, require_image, wait_until, write_script
from bench.outcome import Failed, Sample
from bench.proc import pss_mib, switches_by_thread
from bench.subjects.base import Service, Subject
from bench.tasks import SETTLE_S, Sleepers, Writer

LOG_BYTES = 500_000_000
IDLE_S = 5


def repeat(metric: str, prepare: Callable[[], Action], times: int) -> Iterator[Sample]:
    for _ in range(times):
        yield metric, elapsed_ms(prepare())


def lifecycle(subject: Subject) -> Iterator[Sample]:
    """prestart, main, poststop: submit to finished. Cold: no state yet, and no agent."""
    first = subject.lifecycle()
    yield "cold (ms)", subject.agent_age_ms() + elapsed_ms(first)
    yield from repeat("warm (ms)", subject.lifecycle, 15)


def fanout(subject: Subject) -> Iterator[Sample]:
    """100 and 1000 long-running tasks: all started, then all stopped."""
    for count in (100, 1000):
        if count <= subject.max_tasks:
            tasks = Sleepers(subject, count)
            yield f"start {count} (ms)", tasks.start_ms
            time.sleep(SETTLE_S)
            yield f"stop {count} (ms)", tasks.stop()
            time.sleep(1)


def memory(subject: Subject) -> Iterator[Sample]:
    """Total PSS of the supervising processes at 1 and 100 idle tasks."""
    for count in (1, 100):
        tasks = Sleepers(subject, count)
        time.sleep(SETTLE_S)
        yield f"PSS at {count} (MiB)", pss_mib(tasks.supervisors())
        tasks.stop()
        time.sleep(1)


def idle(subject: Subject) -> Iterator[Sample]:
    """Context switches of the supervising processes over 5 s, with 10 idle tasks."""
    tasks = Sleepers(subject, 10)
    time.sleep(SETTLE_S)
    pids = tasks.supervisors()
    before = switches_by_thread(pids)
    time.sleep(IDLE_S)
    after = switches_by_thread(pids)
    yield f"switches in {IDLE_S} s", sum(max(0, n - before.get(tid, 0)) for tid, n in after.items())
    tasks.stop()


def restart(subject: Subject) -> Iterator[Sample]:
    """From a task's last act to its successor's first, with a restart delay of zero."""
    gaps = 5
    stamps = subject.folder / "stamps"
    stamp = f"echo ${{EPOCHREALTIME/,/.}} >>{stamps}"
    body = f"{stamp}\nsleep 1.2\n{stamp}\nexit 1"  # s6 holds back a task that lived under 1 s.
    program = write_script(subject.folder / "task", body, "/bin/bash")
    subject.start(Service(program, restart=True))()
    wait_until(lambda: len(read_words(stamps)) > 2 * gaps, 0.1)
    subject.stop()
    times = [float(word) for word in read_words(stamps)]
    for i in range(gaps):
        yield "gap (ms)", (times[2 * i + 2] - times[2 * i + 1]) * 1000


def logs(subject: Subject) -> Iterator[Sample]:
    """One task writes 500 MB of 100-byte lines, 50 kB a write, to rotated logs, losing none."""
    writer = Writer(subject.folder, LOG_BYTES, linger=True)
    start = subject.start(Service(writer.program))
    writer.warm_memory()
    start()
    wait_until(writer.is_done, 0.1)
    time.sleep(1)
    kept = sum(path.stat().st_size for path in subject.log_files())
    subject.stop()
    if kept < LOG_BYTES:
        raise Failed(f"the logs hold {kept} of {LOG_BYTES} bytes")
    yield "throughput (MB/s)", writer.megabytes_a_second()


def status(subject: Subject) -> Iterator[Sample]:
    """The command that shows one running task."""
    tasks = Sleepers(subject, 1)
    time.sleep(1)
    show = subject.status()
    yield from repeat("latency (ms)", lambda: show, 10)
    tasks.stop()


def validate(subject: Subject) -> Iterator[Sample]:
    """The command that checks the lifecycle job."""
    yield from repeat("latency (ms)", subject.validate, 10)


def docker(subject: Subject) -> Iterator[Sample]:
    """One container that runs `true`; `sh` stands for `docker run --rm`."""
    require_image()
    yield from repeat("run (ms)", subject.container, 21)


WORKLOADS: dict[str, Callable[[Subject], Iterator[Sample]]] = {
    work.__name__: work
    for work in (lifecycle, fanout, memory, idle, restart, logs, status, validate, docker)
}
