"""Whether runner's cost grows faster than its work. Each docstring is shown by --help."""

import json
import os
import resource
import signal
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator

from bench.commands import TRUE, elapsed_ms, read_words, wait_until, write_script
from bench.outcome import Failed, Sample
from bench.proc import descriptors, pss_mib, read_proc
from bench.subjects.base import Service
from bench.subjects.runner import Runner
from bench.tasks import Sleepers, Writer

FEW, MANY = 100, 1000
USUAL_DESCRIPTOR_LIMIT = 1024
OLD_JOBS, ALLOCS_A_JOB = 100, 100
RESTARTS = (10_000, 15_000)
STREAM_BYTES = 1_000_000_000
SIP_BYTES, SIP_PAUSE_S = 65_536, 0.02


def scale(runner: Runner) -> Iterator[Sample]:
    """1000 tasks against 100, as allocations and as one group, with 1024 descriptors."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (USUAL_DESCRIPTOR_LIMIT, hard))

    for shape, define in (("allocations", runner.start), ("one group", runner.start_as_group)):
        costs = []
        for count in (FEW, MANY):
            tasks = Sleepers(runner, count, define)
            time.sleep(1)
            memory = pss_mib(tasks.supervisors())
            costs.append((tasks.start_ms, memory, tasks.stop()))
            time.sleep(1)
        for what, few, many in zip(("start", "PSS", "stop"), *costs, strict=True):
            yield f"{shape}: {what}, {MANY} / {FEW}", many / few


def history(runner: Runner) -> Iterator[Sample]:
    """`job run` and `alloc status` beside 10,000 finished allocations, against none."""

    def latencies() -> tuple[float, float]:
        run_ms = statistics.median(elapsed_ms(runner.lifecycle()) for _ in range(9))
        show = runner.status()
        return run_ms, statistics.median(elapsed_ms(show) for _ in range(21))

    before = latencies()
    old_jobs = []
    for _ in range(OLD_JOBS):
        runner.run_batch(runner.define("batch", runner.task("main", command=TRUE), ALLOCS_A_JOB))
        old_jobs.append(runner.job)
    after = latencies()

    kept = sum(len(json.loads(runner.cli("job", "allocs", "-json", job))) for job in old_jobs)
    if kept < OLD_JOBS * ALLOCS_A_JOB:
        raise Failed(f"the data dir kept only {kept} finished allocations")
    for what, empty, full in zip(("job run", "alloc status"), before, after, strict=True):
        yield f"{what}, full / empty", full / empty


def churn(runner: Runner) -> Iterator[Sample]:
    """Memory, descriptors and the data dir after 10,000 and 15,000 restarts of one task."""
    tally, hold, held = (runner.folder / name for name in ("tally", "hold", "held"))
    tally.touch()
    # While `hold` exists a run stays up, so that both readings find runner in the same state.
    body = f"echo >>{tally}\n[ -e {hold} ] || exit 1\necho $$ >{held}\nexec sleep 900"
    runner.start(Service(write_script(runner.folder / "task", body), restart=True))()

    for restarts in RESTARTS:
        while tally.stat().st_size <= restarts:
            time.sleep(0.1)
        hold.touch()
        wait_until(lambda: bool(read_words(held)))
        time.sleep(1)
        task = int(read_words(held)[0])
        pids = runner.processes() - {task}
        yield f"PSS at {restarts} (MiB)", pss_mib(pids)
        yield f"descriptors at {restarts}", descriptors(pids)
        yield f"data dir at {restarts} (KiB)", runner.disk_use() / 1024
        hold.unlink()
        held.unlink()
        os.kill(task, signal.SIGKILL)
    runner.stop()


def stream(runner: Runner) -> Iterator[Sample]:
    """1 GB of output under an attached run that is read slowly, against one with no reader."""

    def define(writer: Writer) -> str:
        return runner.define("batch", runner.task("main", keep=10, command=str(writer.program)))

    def own_memory() -> float:
        pids = runner.processes()
        return pss_mib(p for p in pids if str(writer.program) not in read_proc(f"{p}/cmdline"))

    alone = Writer(runner.new_folder(), STREAM_BYTES, linger=False)
    alone.warm_memory()
    runner.cli("job", "run", "-detach", define(alone))
    wait_until(alone.is_done, 0.1)
    runner.stop()

    writer = Writer(runner.new_folder(), STREAM_BYTES, linger=False)
    writer.warm_memory()
    messages = runner.folder / "messages"
    argv = [runner.binary, "job", "run", define(writer)]
    with (
        messages.open("w") as stderr,
        subprocess.Popen(
            argv, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=stderr
        ) as attached,
    ):
        assert attached.stdout
        memory: list[float] = []
        while attached.stdout.read(SIP_BYTES):
            if not memory or not writer.is_done():
                memory.append(own_memory())
                time.sleep(SIP_PAUSE_S)

    if attached.returncode != 0:
        raise Failed(f"the attached run exited {attached.returncode}")
    if "missed" not in messages.read_text():
        raise Failed("the reader was not told what rotation took")
    yield "task, no reader (MB/s)", alone.megabytes_a_second()
    yield "task, slow reader (MB/s)", writer.megabytes_a_second()
    yield "PSS at first (MiB)", memory[0]
    yield "PSS at most (MiB)", max(memory)


GROWTH: dict[str, Callable[[Runner], Iterator[Sample]]] = {
    work.__name__: work for work in (scale, history, churn, stream)
}
