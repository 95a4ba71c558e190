"""alloc exec, for each driver, with pipes and under a real terminal."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import termios

import pytest
from harness import (
    FOREVER,
    PATIENCE_S,
    container,
    controlled_by,
    hook,
    is_alive,
    sh,
    stuck_reader,
    until,
)


@pytest.fixture(params=["raw_exec", "docker"])
def alloc(request, runner):
    if request.param == "docker":
        request.getfixturevalue("docker")
    make = container if request.param == "docker" else sh
    tasks = {
        "main": make(FOREVER, env={"WORD": "inside"}, kill_signal="SIGKILL"),
        "post": sh("true", **hook("poststop")),
    }
    runner.must("job", "run", "-detach", runner.write_job(tasks, type="service"))
    runner.until_task("main", "running")
    return runner.allocs()[0]["ID"]


class Terminal:
    def __init__(self):
        self.outside, self.inside = os.openpty()
        self.seen = b""
        self.resize(30, 100)

    def resize(self, rows, columns):
        fcntl.ioctl(self.outside, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def start(self, runner, *words):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.inside)
        return runner.start(*words, **streams, **controlled_by(self.inside))

    def type(self, text):
        os.write(self.outside, text.encode())

    def expect(self, text):
        while text.encode() not in self.seen:
            assert select.select([self.outside], [], [], PATIENCE_S)[0], self.seen
            self.seen += os.read(self.outside, 4096)
        self.seen = self.seen.partition(text.encode())[2]


@pytest.fixture
def terminal():
    opened = Terminal()
    yield opened
    os.close(opened.outside)
    os.close(opened.inside)


def test_streams_environment_and_exit_code(runner, alloc):
    script = 'cat; echo "$WORD $1" >&2; test -t 0 || exit 7'
    done = runner.call("alloc", "exec", alloc, "sh", "-c", script, "sh", "[a,b] -x", input="piped")
    assert (done.returncode, done.stdout, done.stderr) == (7, "piped", "inside [a,b] -x\n")
    assert runner.must("exec", "-job", "-i=false", "j", "cat", input="unread") == ""
    assert "is not running" in runner.call("exec", "-task", "post", alloc, "true").stderr
    assert runner.call("exec", alloc, "no-such-program").returncode != 0


def test_a_paste_larger_than_the_terminal_holds_comes_back_whole(runner, alloc):
    count = 50_000
    lines = "".join(f"{n}\n" for n in range(count))
    script = 'cd "$NOMAD_ALLOC_DIR"; tee pasted; wc -l < pasted'
    done = runner.call("exec", "-t", alloc, "sh", "-c", script, input=lines)
    assert done.returncode == 0
    assert done.stdout.rstrip().endswith(str(count))


def test_a_shell_at_a_terminal(runner, alloc, terminal):
    modes = termios.tcgetattr(terminal.inside)
    shell = terminal.start(runner, "alloc", "exec", alloc, "sh")
    terminal.type("until [ \"$(stty size)\" = '30 100' ]; do sleep 0.02; done; echo size $WORD\n")
    terminal.expect("size inside")

    terminal.resize(40, 120)
    terminal.type(
        "until [ \"$(stty size)\" = '40 120' ]; do sleep 0.02; done; echo resized $WORD\n"
    )
    terminal.expect("resized inside")

    terminal.type("sh -c 'echo sleeping $WORD; exec sleep 600'\n")
    terminal.expect("sleeping inside")
    terminal.type("\x03")
    terminal.expect("^C")
    terminal.type("exit 5\n")
    assert shell.wait(PATIENCE_S) == 5
    assert termios.tcgetattr(terminal.inside) == modes
    assert runner.task("main")["State"] == "running"


def test_a_signal_ends_the_command_and_restores_the_terminal(runner, terminal):
    runner.must("job", "run", "-detach", runner.write_job({"main": sh(FOREVER)}, type="service"))
    runner.until_task("main", "running")
    modes = termios.tcgetattr(terminal.inside)
    command = terminal.start(
        runner, "exec", "-job", "j", "sh", "-c", "echo $$ > pid; exec sleep 600"
    )
    [pid] = until(lambda: runner.lines("pid"))
    command.terminate()
    assert command.wait(PATIENCE_S) == -signal.SIGTERM
    assert not is_alive(pid)
    assert termios.tcgetattr(terminal.inside) == modes


@pytest.mark.parametrize("flag", ["-t", "-t=false"])
@pytest.mark.parametrize("kind", ["pipe", "terminal"])
def test_a_stuck_reader_does_not_keep_a_signal_from_the_command(runner, alloc, kind, flag):
    with stuck_reader(kind) as (stdout, until_full):
        command = runner.start("exec", flag, alloc, "yes", stdout=stdout)
        until_full()
        command.terminate()
        assert command.wait(PATIENCE_S) == -signal.SIGTERM


def test_another_writer_stuck_on_the_terminal_does_not_hold_up_the_command(runner, alloc):
    with stuck_reader("terminal") as (inside, until_full):
        runner.started.append(subprocess.Popen(["yes"], stdout=inside))
        until_full()
        assert runner.call("exec", "-t", alloc, "sh", "-c", "exit 5", stdin=inside).returncode == 5


def test_a_closed_pipe_ends_the_command_and_restores_the_terminal(runner, alloc, terminal):
    modes = termios.tcgetattr(terminal.inside)
    command = runner.start("exec", "-t", alloc, "yes", stdin=terminal.inside)
    command.stdout.close()
    assert command.wait(PATIENCE_S) == 128 + signal.SIGPIPE
    assert termios.tcgetattr(terminal.inside) == modes


@pytest.mark.parametrize("flag", ["-t", "-t=false"])
@pytest.mark.parametrize("program", [["yes"], ["/bin/echo", "once"]], ids=["endless", "brief"])
def test_output_that_cannot_be_written_is_an_error(runner, alloc, flag, program):
    with open("/dev/full", "w") as full:
        done = runner.call("exec", flag, alloc, *program, stdout=full, env={"LC_ALL": "C"})
    assert done.returncode == 1
    assert "No space left on device" in done.stderr
