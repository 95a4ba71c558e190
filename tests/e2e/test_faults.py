"""A host that lets runner down: its disk, its data dir, its limits and its Docker engine."""

import contextlib
import os
import re
import resource
import select
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from harness import FOREVER, NO_RETRIES, UNTIL_GO, container, hook, is_alive, sh, until
from mishaps import containers_of, events_of, exit_codes, kill_together, settled

TRUE = {"t": sh("echo t >> trace")}


@contextlib.contextmanager
def mounted_tmpfs(folder, size):
    mount = ["mount", "-t", "tmpfs", "-o", f"size={size},mode=700", "tmpfs", folder]
    if os.geteuid() != 0 or subprocess.run(mount, capture_output=True).returncode != 0:
        pytest.skip("needs the right to mount a tmpfs")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def small_disk(runner):
    """The data dir on a file system of 4 MiB. Gives a function that fills it and names the file.

    That takes the room of runner's reserve too, as a task that goes on writing would.
    """
    filler = runner.data_dir / "filler"

    def fill():
        (runner.data_dir / "state.reserve").unlink(missing_ok=True)
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(5 << 20))
        return filler

    runner.data_dir.mkdir()
    with mounted_tmpfs(runner.data_dir, "4m"):
        yield fill
        filler.unlink(missing_ok=True)
        runner.clean_up()


def messages(runner):
    return " ".join(event["DisplayMessage"] for event in runner.task("t")["Events"])


def read_until(stream, text):
    while text not in (line := stream.readline()):
        assert line, f"it never said {text!r}"
    return line


def test_a_full_disk_never_holds_a_task_up_and_dropped_bytes_are_counted(runner, small_disk):
    size = 3_000_000
    tasks = {
        "t": sh(f"{UNTIL_GO}; head -c {size} /dev/zero; touch written; exit 4"),
        "tidy": sh("echo $RUNNER_EXIT_CODE >> trace", **hook("poststop")),
    }
    process = runner.start("job", "run", runner.write_job(tasks, group=NO_RETRIES))
    runner.until_task("t", "running")
    filler = small_disk()
    runner.touch()
    runner.until_file("written")
    assert "is full" in read_until(process.stderr, "cannot store the job's state")
    filler.unlink()
    process.communicate()

    assert (process.returncode, runner.lines()) == (4, ["4"])
    dropped = re.findall(
        r"(\d+) bytes of output could not be kept: No space left", messages(runner)
    )
    (log,) = runner.data_dir.glob("alloc/*/alloc/logs/t.stdout.0")
    assert sum(map(int, dropped)) + log.stat().st_size == size


@pytest.mark.usefixtures("small_disk")
def test_a_job_that_fills_the_disk_still_runs_its_poststop_and_gets_true_reports(runner):
    tasks = {
        "t": sh("head -c 8000000 /dev/zero; exit 5"),
        "tidy": sh("echo $RUNNER_EXIT_CODE >> trace", **hook("poststop")),
    }
    job = runner.write_job(tasks, group=NO_RETRIES)
    done = runner.call("job", "run", "-output-dir", "out", job)

    assert (done.returncode, runner.lines()) == (5, ["5"])
    assert "could not be kept: No space left" in done.stderr
    assert 'failures="1"' in (runner.folder / "out/junit.xml").read_text()
    assert not runner.processes()


def test_gc_frees_a_full_disk(runner, small_disk):
    runner.must("job", "run", runner.write_job({"t": sh("true")}, name="a"))
    runner.must("job", "run", runner.write_job({"t": sh("head -c 2000000 /dev/zero")}, name="b"))
    small_disk()

    runner.must("system", "gc")
    assert runner.json("job", "status", "-json") == []
    runner.must("job", "run", runner.write_job(TRUE))


def test_a_full_disk_refuses_a_new_job_and_still_lets_an_old_one_stop(runner, small_disk):
    runner.must("job", "run", "-detach", runner.write_job({"t": sh(FOREVER)}, type="service"))
    runner.until_task("t", "running")
    filler = small_disk()

    done = runner.call("job", "run", runner.write_job(TRUE, name="k"))
    assert done.returncode == 1
    assert re.search("is full|No space left", done.stderr)
    assert runner.task_processes() and runner.lines() == []

    stop = runner.start("job", "stop", "j")
    read_until(stop.stderr, "cannot store the job's state")
    until(lambda: not runner.task_processes())
    filler.unlink()
    stop.communicate()
    runner.until_nothing_is_left()
    assert [job["Status"] for job in runner.json("job", "status", "-json")] == ["dead"]


def test_a_crash_on_a_full_disk_loses_neither_the_exit_nor_the_count(runner, small_disk):
    job = runner.write_job({"t": sh(f"{UNTIL_GO}; echo lost; exit 4")}, group=NO_RETRIES)
    runner.must("job", "run", "-detach", job)
    runner.until_task("t", "running")
    filler = small_disk()
    spawner = settled(runner, "spawner")
    os.kill(spawner, signal.SIGSTOP)  # So that the task ends while it has no supervisor.
    kill_together([settled(runner, "supervisor")])
    runner.touch()
    (journal,) = runner.data_dir.glob("jobs/*/*.run")
    until(lambda: "exited" in journal.read_text())
    os.kill(spawner, signal.SIGCONT)
    until(lambda: not is_alive(spawner))
    filler.unlink()
    runner.until_nothing_is_left()

    assert exit_codes(runner.task("t")) == [4]
    assert "5 bytes of output could not be kept" in messages(runner)


def test_a_template_that_meets_a_full_disk_waits_for_room(runner):
    data = '{{ with nomadVar "v" }}{{ .a }}{{ end }}'
    template = {"data": data, "destination": "local/a", "change_mode": "noop"}
    runner.must("var", "put", "v", "a=one")
    job = runner.write_job({"t": sh(FOREVER, template=template)}, group=NO_RETRIES)
    runner.must("job", "run", "-detach", job)
    runner.until_task("t", "running")
    (rendered,) = runner.data_dir.glob("alloc/*/t/local/a")

    # Only the task's folder is full, so that the variable can still be stored.
    with mounted_tmpfs(rendered.parent, "4k"):
        (rendered.parent / "filler").write_bytes(bytes(4096))
        runner.must("var", "put", "-force", "v", "a=two")
        until(lambda: "No space left" in messages(runner))
    until(lambda: rendered.read_text() == "two")
    assert runner.task("t")["State"] == "running"
    assert "Killing" not in runner.events("t")


def test_a_read_only_data_dir_is_named_and_can_still_be_read(unprivileged):
    runner = unprivileged
    job = runner.write_job(TRUE)
    runner.must("job", "run", job)
    runner.data_dir.chmod(0o500)
    done = runner.call("job", "run", job)
    status = runner.must("job", "status", "j")
    runner.data_dir.chmod(0o700)

    assert done.returncode == 1
    assert f"cannot write to the data dir {runner.data_dir}: Permission denied" in done.stderr
    assert "complete" in status
    assert runner.lines() == ["t"]


def damage(database):
    for name in ("-wal", "-shm"):
        Path(f"{database}{name}").unlink(missing_ok=True)
    database.write_bytes(b"not a database\n" * 1000)


def upgrade(database):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 999")


@pytest.mark.parametrize(("spoil", "cause"), [(damage, "is damaged"), (upgrade, "a newer runner")])
def test_a_database_that_cannot_be_used_is_named_and_left_as_it_is(runner, spoil, cause):
    job = runner.write_job(TRUE)
    runner.must("job", "run", job)
    database = runner.data_dir / "state.db"
    spoil(database)
    before = database.read_bytes()

    for command in (f"job run {job}", "job status", "job stop j", "system gc", "system resume"):
        done = runner.call(*command.split())
        assert done.returncode == 1, command
        assert cause in done.stderr and str(database) in done.stderr
    assert database.read_bytes() == before
    assert runner.lines() == ["t"]


def test_a_deleted_data_dir_stops_its_tasks_and_says_why(runner):
    process = runner.start("job", "run", runner.write_job({"t": sh(FOREVER)}))
    runner.until_task("t", "running")
    everyone = runner.processes() + runner.task_processes()
    shutil.rmtree(runner.data_dir)
    _, err = process.communicate()

    assert process.returncode != 0
    assert "was deleted" in err
    until(lambda: not any(map(is_alive, everyone)))
    assert not runner.data_dir.exists()


@pytest.mark.parametrize("roles", ["", "supervisor", "spawner", "supervisor spawner"])
def test_a_job_does_not_live_on_beside_its_namesake_in_a_new_data_dir(runner, roles):
    job = runner.write_job({"t": sh(FOREVER)}, type="service")
    runner.must("job", "run", "-detach", job)
    runner.until_task("t", "running")
    victims = [settled(runner, role) for role in roles.split()]
    old = runner.processes() + runner.task_processes()
    shutil.rmtree(runner.data_dir)
    if victims:
        kill_together(victims)
    runner.must("job", "run", "-detach", job)

    until(lambda: not any(map(is_alive, old)))
    runner.until_task("t", "running")
    until(lambda: len(runner.processes()) == 3)
    runner.must("job", "stop", "j")
    assert len(exit_codes(runner.task("t"))) == 1


def limited(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}


def test_running_out_of_descriptors_fails_the_job_with_the_cause(runner):
    job = runner.write_job({f"t{n}": sh(FOREVER) for n in range(40)}, group=NO_RETRIES)
    done = runner.call("job", "run", job, **limited(resource.RLIMIT_NOFILE, 40))
    assert done.returncode == 2
    assert "Too many open files" in done.stderr
    assert not runner.processes() + runner.task_processes()


def test_too_few_descriptors_at_any_step_is_an_error_with_the_cause(runner):
    job = runner.write_job(TRUE, group=NO_RETRIES)
    for most in range(6, 64):
        done = runner.call("job", "run", job, **limited(resource.RLIMIT_NOFILE, most))
        runner.until_nothing_is_left()
        if done.returncode == 0:
            break
        assert "too many open files" in done.stderr.lower(), (most, done.stderr)
    assert done.returncode == 0


@pytest.mark.parametrize("most", [1, 2, 3, 4, 5, 12])
def test_running_out_of_processes_is_an_error_with_the_cause(unprivileged, most):
    runner = unprivileged
    if not runner.identity:
        pytest.skip("needs a user with no other processes, which only root can become")
    # The limit counts all of a user's processes, so this test needs a user of its own.
    user = 100_000 + os.getpid()
    runner.identity |= {"user": user, "group": user}
    os.chown(runner.folder, user, user)
    tasks = {f"t{n}": sh("exec sleep 600") for n in range(10)}
    job = runner.write_job(tasks, group=NO_RETRIES)
    done = runner.call("job", "run", job, **limited(resource.RLIMIT_NPROC, most))
    assert done.returncode in (1, 2)
    assert "cannot make a process" in done.stderr
    runner.until_nothing_is_left()


def test_an_absent_docker_engine_is_named(runner):
    address = f"unix://{runner.folder}/absent.sock"
    job = runner.write_job({"t": container("true")}, group=NO_RETRIES)
    done = runner.call("job", "run", job, env={"DOCKER_HOST": address})
    assert done.returncode in (1, 2)
    assert address in done.stderr
    runner.until_nothing_is_left()


class Relay:
    """A socket that leads to the Docker engine until it is cut."""

    def __init__(self, path):
        self.listener = socket.create_server(str(path), family=socket.AF_UNIX)
        self.is_cut = False
        self.thread = threading.Thread(target=self.serve)
        self.thread.start()

    def serve(self):
        engine = os.environ.get("DOCKER_HOST", "/var/run/docker.sock").removeprefix("unix://")
        peers = {}
        while not self.is_cut:
            for ready in select.select([self.listener, *peers], [], [], 0.05)[0]:
                if ready is self.listener:
                    near, far = ready.accept()[0], socket.socket(socket.AF_UNIX)
                    far.connect(engine)
                    peers |= {near: far, far: near}
                elif ready in peers and not self.pass_on(ready, peers[ready]):
                    for end in (ready, peers[ready]):
                        del peers[end]
                        end.close()
        for end in (self.listener, *peers):
            end.close()

    @staticmethod
    def pass_on(source, target):
        with contextlib.suppress(ConnectionError):
            target.sendall(data := source.recv(65536))
            return bool(data)
        return False

    def cut(self):
        self.is_cut = True
        self.thread.join()


@pytest.mark.usefixtures("docker")
def test_a_docker_engine_that_goes_away_loses_the_run_and_says_so(runner):
    tasks = {"t": container(FOREVER), "tidy": sh("echo tidy >> trace", **hook("poststop"))}
    relay = Relay(runner.folder / "d.sock")
    try:
        env = {"DOCKER_HOST": f"unix://{runner.folder}/d.sock"}
        process = runner.start("job", "run", runner.write_job(tasks, group=NO_RETRIES), env=env)
        runner.until_task("t", "running")
    finally:
        relay.cut()
    _, err = process.communicate()
    (alloc,) = runner.allocs()
    try:
        assert (process.returncode, runner.lines()) == (2, ["tidy"])
        assert "lost contact with Docker" in err
        # It can be ended without the engine only by a user who may signal its processes.
        (event,) = events_of(alloc["TaskStates"]["t"], "Terminated")
        if "may still be running" not in event["DisplayMessage"]:
            until(lambda: not containers_of(alloc))
    finally:
        for name in containers_of(alloc):
            subprocess.run(["docker", "rm", "-f", name], capture_output=True)


KNOCK = """
import socket, sys
line = socket.socket(socket.AF_UNIX)
try:
    line.connect(sys.argv[1])
    line.sendall(b"{}\\n")
    print("answered" if line.recv(1) else "hung up")
except PermissionError:
    print("denied")
except ConnectionError:
    print("hung up")
"""


def test_only_the_owner_reaches_a_jobs_socket(unprivileged):
    runner = unprivileged
    runner.must("job", "run", "-detach", runner.write_job({"t": sh(FOREVER)}))
    (path,) = runner.data_dir.glob("jobs/*/socket")
    assert [folder.stat().st_mode & 0o077 for folder in (runner.data_dir, path.parent)] == [0, 0]
    if not runner.identity:
        pytest.skip("the rest needs a second user, which only root can become")

    def knock(user):
        command = [sys.executable, "-c", KNOCK, path]
        return subprocess.check_output(command, user=user, cwd="/", text=True).strip()

    owner = runner.identity["user"]
    runner.folder.chmod(0o755)
    assert (knock(owner), knock(owner + 1)) == ("answered", "denied")
    for opened in (runner.data_dir, path.parent.parent, path.parent, path):
        opened.chmod(0o777)
    assert (knock(owner), knock(owner + 1)) == ("answered", "hung up")


def test_a_job_with_all_hooks_needs_no_root_and_leaves_no_process(unprivileged):
    runner = unprivileged
    tasks = {
        "init": sh("id -u > user; echo init >> trace", **hook("prestart")),
        "side": sh(f"setsid sleep 600 & {FOREVER}", **hook("prestart", sidecar=True)),
        "main": sh(f"{UNTIL_GO}; echo main >> trace"),
        "post": sh("echo post >> trace; touch go", **hook("poststart")),
        "tidy": sh("echo tidy >> trace; sleep 600 &", **hook("poststop")),
    }
    runner.must("job", "run", runner.write_job(tasks))
    assert not runner.processes() + runner.task_processes()
    assert runner.lines() == ["init", "post", "main", "tidy"]
    assert runner.lines("user") != ["0"]
