"""Drives the built binary as a user would."""

import contextlib
import fcntl
import json
import os
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.path.abspath(os.environ.get("RUNNER_BINARY", ROOT / "build/runner"))
PATIENCE_S = 60

# For task scripts: wait for a marker file that the test makes, or for a signal.
UNTIL_GO = "until [ -e go ]; do sleep 0.02; done"
FOREVER = "while :; do sleep 0.05; done"


def until(condition, what=None):
    """Waits for the condition to give something true, and returns that."""
    deadline = time.monotonic() + PATIENCE_S
    pause = 0.005
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what or condition}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.1)
    return result


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


@contextlib.contextmanager
def stuck_reader(kind):
    """A "pipe" or "terminal" that nobody reads, and a function that waits for it to be full."""
    reader, writer = os.pipe() if kind == "pipe" else os.openpty()
    waker = os.open(f"/proc/self/fd/{writer}", os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)

    def is_full():
        # A terminal can gain room and leave its writer asleep. Any write wakes that up.
        with contextlib.suppress(BlockingIOError):
            os.write(waker, b"")
        return not select.select([], [writer], [], 0)[1]

    try:
        yield writer, lambda: until(is_full, "no room")
    finally:
        for fd in (reader, writer, waker):
            os.close(fd)


def controlled_by(terminal):
    """Options of subprocess.Popen that give the process a session with this terminal."""
    return {
        "start_new_session": True,
        "preexec_fn": lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY, 0),
    }


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def sh(script, config=None, **fields):
    """A host task that runs a shell script in the project folder."""
    config = {"command": "sh", "args": ["-c", script], "work_dir": ".", **(config or {})}
    return {"driver": "raw_exec", "config": config, **fields}


def container(script, config=None, **fields):
    config = {"image": "busybox:1", "command": "sh", "args": ["-c", script], **(config or {})}
    return {"driver": "docker", "config": config, **fields}


def hook(name, **fields):
    """Use as sh("...", **hook("prestart", sidecar=True))."""
    return {"lifecycle": {"hook": name, **fields}}


NO_RETRIES = {
    "restart": {"attempts": 0, "mode": "fail"},
    "reschedule": {"attempts": 0, "unlimited": False},
}


class Runner:
    def __init__(self, folder):
        self.folder = folder
        self.data_dir = folder / "state"
        inherited = ("GITHUB_", "NOMAD_", "RUNNER_", "NO_COLOR")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(inherited)}
        self.started = []
        self.identity = {}  # Options of subprocess.Popen that make it another user's.

    def write_job(self, tasks, name="j", type="batch", group=None, file=None, **job):
        """Writes a TOML job with one group, "g", and returns the file's name."""
        fields = {
            "name": name,
            "type": type,
            **job,
            "group": {"g": {**(group or {}), "task": tasks}},
        }
        lines = ["[job]", *(f"{key} = {toml(value)}" for key, value in fields.items())]
        file = file or f"{name}.toml"
        (self.folder / file).write_text("\n".join(lines) + "\n")
        return file

    def _options(self, env, options):
        env = {**self.env, "RUNNER_DATA_DIR": str(self.data_dir), **(env or {})}
        stdin = {} if "input" in options else {"stdin": subprocess.DEVNULL}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        text = {"encoding": "utf-8", "errors": "replace"}
        return {
            "env": env,
            "cwd": self.folder,
            **stdin,
            **pipes,
            **text,
            **self.identity,
            **options,
        }

    def call(self, *words, env=None, **options):
        command = [BINARY, *map(str, words)]
        return subprocess.run(command, timeout=PATIENCE_S, **self._options(env, options))

    def must(self, *words, **options):
        """Runs a command that has to succeed, and returns its standard output."""
        done = self.call(*words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, *words, env=None, **options):
        process = subprocess.Popen([BINARY, *map(str, words)], **self._options(env, options))
        self.started.append(process)
        return process

    def json(self, *words):
        return json.loads(self.must(*words))

    def allocs(self, job="j"):
        """Oldest first. None while the job does not exist."""
        done = self.call("job", "allocs", "-json", job)
        allocs = json.loads(done.stdout) if done.returncode == 0 else []
        return sorted(allocs, key=lambda alloc: (alloc["CreateTime"], alloc["Name"]))

    def task(self, name, job="j"):
        """Its state in the newest allocation."""
        allocs = self.allocs(job)
        return allocs[-1]["TaskStates"].get(name, {}) if allocs else {}

    def events(self, name, job="j"):
        return [event["Type"] for event in self.task(name, job).get("Events", [])]

    def lines(self, name="trace"):
        file = self.folder / name
        return file.read_text().splitlines() if file.exists() else []

    def touch(self, name="go"):
        (self.folder / name).touch()

    def until_file(self, *names):
        until(lambda: all((self.folder / name).exists() for name in names), names)

    def until_task(self, name, state, job="j"):
        until(lambda: self.task(name, job).get("State") == state, f"{name} to be {state}")

    def processes(self, role=None):
        """The pids of this data dir's supervisors, spawners, shims and workers, or of one role."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                # They all write their errors to the data dir's log, which no one else does.
                if os.readlink(folder / "fd/2").startswith(f"{self.data_dir}/supervisor.log"):
                    title = (folder / "cmdline").read_text().replace("\0", " ")
                    if role is None or title.startswith(f"runner {role} "):
                        found.append(int(folder.name))
        return found

    def task_processes(self):
        """The pids of the processes of this data dir's host tasks."""
        marker = f"NOMAD_ALLOC_DIR={self.data_dir}/".encode()
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if marker in (folder / "environ").read_bytes():
                    found.append(int(folder.name))
        return found

    def until_nothing_is_left(self):
        until(lambda: not self.processes() + self.task_processes(), "every process to end")

    def clean_up(self):
        self.touch("go")
        for process in self.started:
            process.kill()
            process.communicate()
        try:
            listing = self.call("job", "status", "-json")
            for job in json.loads(listing.stdout) if listing.returncode == 0 else []:
                if job["Status"] != "dead":
                    self.call("job", "stop", "-no-shutdown-delay", job["ID"])
            self.until_nothing_is_left()
        finally:
            kill_all(lambda: self.processes() + self.task_processes())


def kill_all(find):
    """As a power cut would: all are frozen before any is killed, so that none can heal another."""
    frozen = set()
    for number, is_done in (
        (signal.SIGSTOP, frozen.__contains__),
        (signal.SIGKILL, lambda _: False),
    ):
        while pids := [pid for pid in find() if not is_done(pid)]:
            for pid in pids:
                frozen.add(pid)
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, number)
    # A dying process drops out of sight before it lets go of its locks.
    until(lambda: not any(map(is_alive, frozen)), "the killed to be dead")
