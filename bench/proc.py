"""What /proc says about processes."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path


def read_proc(path: str) -> str:
    """Returns a file under /proc, or nothing if its process has gone."""
    try:
        return Path("/proc", path).read_text(errors="replace")
    except OSError:
        return ""


def stat_fields(pid: int | str) -> list[str]:
    """Returns the fields of /proc/PID/stat that follow the command's name."""
    return read_proc(f"{pid}/stat").rpartition(")")[2].split()


def process_trees(roots: Iterable[int]) -> set[int]:
    """Returns the roots and all their living descendants."""
    children: dict[int, list[int]] = defaultdict(list)
    for name in filter(str.isdigit, os.listdir("/proc")):
        if (fields := stat_fields(name)) and fields[0] != "Z":
            children[int(fields[1])].append(int(name))
    found = list(roots)
    for pid in found:
        found.extend(children[pid])
    return set(found)


def own_descendants() -> set[int]:
    return process_trees([os.getpid()]) - {os.getpid()}


def sum_fields(text: str, *keys: str) -> int:
    return sum(int(line.split()[1]) for line in text.splitlines() if line.startswith(keys))


def pss_mib(pids: Iterable[int]) -> float:
    return sum(sum_fields(read_proc(f"{pid}/smaps_rollup"), "Pss:") for pid in pids) / 1024


def switches_by_thread(pids: Iterable[int]) -> dict[str, int]:
    keys = ("voluntary_ctxt_switches:", "nonvoluntary_ctxt_switches:")
    threads = (path for pid in pids for path in Path(f"/proc/{pid}/task").glob("*"))
    return {path.name: sum_fields(read_proc(f"{path}/status"), *keys) for path in threads}


def descriptors(pids: Iterable[int]) -> int:
    return sum(len(list(Path(f"/proc/{pid}/fd").glob("*"))) for pid in pids)
