"""Running and timing commands, and the files that they leave."""

import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bench.outcome import Failed, Skipped

IMAGE = "busybox:1"
TRUE = "/bin/true"

Argv = list[str]
Action = Callable[[], object]


def run(argv: Argv) -> str:
    """Returns a command's output. Files, not pipes: a daemon it leaves must not hold us up."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        code = subprocess.call(argv, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        out.seek(0)
        err.seek(0)
        if code != 0:
            raise Failed(f"{shlex.join(argv)}: exit {code}: {(err.read() or out.read())[-400:]}")
        return out.read()


def spawn(argv: Argv) -> subprocess.Popen[bytes]:
    null = subprocess.DEVNULL
    return subprocess.Popen(argv, stdin=null, stdout=null, stderr=null, start_new_session=True)


def elapsed_ms(action: Action) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def wait_until(condition: Callable[[], bool], step_s: float = 0.005) -> None:
    while not condition():  # Bounded by the worker's alarm.
        time.sleep(step_s)


def write_script(path: Path, body: str, interpreter: str = "/bin/sh") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{interpreter}\n{body}\n")
    path.chmod(0o755)
    return path


def read_words(path: Path) -> list[str]:
    return path.read_text().split() if path.exists() else []


def require_image() -> None:
    try:
        run(["docker", "image", "inspect", IMAGE])
    except (Failed, FileNotFoundError):
        raise Skipped(f"no Docker daemon that holds {IMAGE}") from None
