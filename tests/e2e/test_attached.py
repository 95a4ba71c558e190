"""An attached command's ties to its user: signals, pipes, its parent and its terminal."""

import contextlib
import os
import select
import signal
import subprocess

import pytest
from harness import (
    BINARY,
    FOREVER,
    PATIENCE_S,
    UNTIL_GO,
    controlled_by,
    hook,
    is_alive,
    sh,
    stuck_reader,
    until,
)

POSTSTOP = sh("echo $RUNNER_OUTCOME >> trace", **hook("poststop"))
UP = f"touch up; {FOREVER}"


@contextlib.contextmanager
def on_a_terminal(runner, file, **env):
    outside, inside = os.openpty()
    env = {"TERM": "xterm", **env}
    process = runner.start("job", "run", file, stdout=inside, stderr=inside, env=env)
    os.close(inside)
    with open(outside, "rb", buffering=0) as terminal:
        yield process, terminal


def read_until(terminal, text):
    seen = b""
    while text not in seen:
        seen += terminal.read(4096)
    return seen


def start_below_a_shell(runner, prefix, file):
    script = f'{prefix} "$0" job run {file} > said 2>&1 & echo $!; wait'
    env = {**runner.env, "RUNNER_DATA_DIR": str(runner.data_dir)}
    shell = subprocess.Popen(
        ["sh", "-c", script, BINARY], cwd=runner.folder, env=env, stdout=subprocess.PIPE
    )
    runner.started.append(shell)
    return shell, int(shell.stdout.readline())


def test_only_a_second_sigint_kills_poststop(runner):
    slow = sh(f"trap '' INT; touch tidying; {FOREVER}", **hook("poststop"))
    process = runner.start("job", "run", runner.write_job({"t": sh(UP), "tidy": slow}))
    runner.until_file("up")
    process.send_signal(signal.SIGINT)
    runner.until_file("tidying")
    process.send_signal(signal.SIGTERM)
    assert "Killing" not in runner.events("tidy")
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert (process.returncode, runner.task_processes()) == (130, [])


def test_a_closed_pipe_stops_the_job(runner):
    chatty = sh("while :; do echo more; sleep 0.02; done")
    process = runner.start("job", "run", runner.write_job({"t": chatty, "tidy": POSTSTOP}))
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), runner.lines()) == (128 + signal.SIGPIPE, ["stopped"])


@pytest.mark.parametrize("kind", ["pipe", "terminal"])
def test_a_stuck_reader_does_not_keep_a_signal_from_the_job(runner, kind):
    file = runner.write_job({"t": sh(f"seq 200000; {UP}"), "tidy": POSTSTOP})
    with stuck_reader(kind) as (stdout, until_full):
        process = runner.start("job", "run", file, stdout=stdout)
        runner.until_file("up")
        until_full()
        process.terminate()
        assert (process.wait(PATIENCE_S), runner.lines()) == (143, ["stopped"])


def test_nor_does_the_stuck_terminal_of_the_user_before_su(unprivileged):
    file = unprivileged.write_job({"t": sh(f"seq 200000; {UP}")})
    with stuck_reader("terminal") as (stdout, until_full):
        process = unprivileged.start("job", "run", file, stdout=stdout, **controlled_by(stdout))
        unprivileged.until_file("up")
        until_full()
        process.terminate()
        assert process.wait(PATIENCE_S) == 143


def test_output_goes_to_the_terminal_that_another_session_opened_as_dev_tty(runner):
    (outside, inside), (other_outside, other_inside) = os.openpty(), os.openpty()
    script = f'exec >/dev/tty; exec setsid -c -w "$0" job run "$1" <{os.ttyname(other_inside)}'
    command = ["sh", "-c", script, BINARY, runner.write_job({"t": sh("echo hello")})]
    env = {**runner.env, "RUNNER_DATA_DIR": str(runner.data_dir)}
    subprocess.run(command, env=env, cwd=runner.folder, check=True, **controlled_by(inside))
    assert select.select([outside], [], [], PATIENCE_S)[0]
    assert b"hello" in os.read(outside, 4096)
    for fd in (outside, inside, other_outside, other_inside):
        os.close(fd)


def test_a_full_disk_under_the_output_is_told_and_changes_no_verdict(runner):
    with open("/dev/full", "w") as full:
        done = runner.call("job", "run", runner.write_job({"t": sh("echo hi")}), stdout=full)
    assert done.returncode == 0
    assert "cannot write to stdout: No space left" in done.stderr


def test_the_loss_of_the_parent_stops_the_job(runner):
    shell, pid = start_below_a_shell(runner, "", runner.write_job({"t": sh(UP), "tidy": POSTSTOP}))
    runner.until_file("up")
    shell.kill()
    runner.until_nothing_is_left()
    until(lambda: not is_alive(pid))
    assert len(runner.lines()) == 1


def test_under_nohup_neither_a_hang_up_nor_the_parent_counts(runner):
    file = runner.write_job({"t": sh(f"touch up; {UNTIL_GO}"), "tidy": POSTSTOP})
    shell, pid = start_below_a_shell(runner, "nohup", file)
    runner.until_file("up")
    shell.kill()
    shell.wait()
    os.kill(pid, signal.SIGHUP)
    runner.until_task("t", "running")
    runner.touch()
    until(lambda: not is_alive(pid))
    assert (runner.lines(), runner.lines("said")[-1]) == (["complete"], 'Job "j" succeeded')


def test_a_suspended_command_keeps_its_job_and_misses_nothing(runner):
    process = runner.start(
        "job", "run", runner.write_job({"t": sh(f"touch up; {UNTIL_GO}; seq 2")})
    )
    runner.until_file("up")
    process.send_signal(signal.SIGSTOP)
    runner.touch()
    runner.until_task("t", "dead")
    process.send_signal(signal.SIGCONT)
    assert (process.communicate()[0], process.returncode) == ("t | 1\nt | 2\n", 0)


def test_a_closed_terminal_stops_the_job_even_without_a_signal(runner):
    with on_a_terminal(runner, runner.write_job({"t": sh(UP), "tidy": POSTSTOP})) as (process, _):
        runner.until_file("up")
    assert process.wait() == 128 + signal.SIGHUP
    runner.until_nothing_is_left()
    assert len(runner.lines()) == 1


def test_a_terminal_gets_colours_and_a_line_for_what_is_awaited(runner):
    db = sh(rf"printf 'a\033]0;title\007b\n'; {FOREVER}", ready={"log": "never"})
    with on_a_terminal(runner, runner.write_job({"db": db})) as (_, terminal):
        seen = read_until(terminal, b"Waiting for db to be ready")
        seen += b"" if b"title" in seen else read_until(terminal, b"title")
    assert b"\033[0;36mdb | \033[0ma\\x1b]0;title" in seen


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_a_terminal_can_do_without_escapes(runner, env):
    file = runner.write_job({"t": sh(r"printf '\033[31mred\n'")})
    with on_a_terminal(runner, file, **env) as (_, terminal):
        seen = read_until(terminal, b"succeeded")
    assert b"t | red" in seen
    assert b"\033" not in seen


def test_leaving_the_wait_for_a_service_leaves_it_running(runner):
    file = runner.write_job({"web": sh(UP, ready={"log": "never"})}, type="service")
    process = runner.start("job", "run", file)
    runner.until_task("web", "running")
    process.send_signal(signal.SIGINT)
    assert "runs on" in process.communicate()[1]
    assert (process.returncode, runner.task("web")["State"]) == (130, "running")


def test_a_job_that_has_ended_cannot_be_attached(runner):
    runner.must("job", "run", runner.write_job({"t": sh("true")}))
    done = runner.call("job", "attach", "j")
    assert done.returncode == 1
    assert "has ended" in done.stderr
