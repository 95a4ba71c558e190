"""How tasks are stopped, in which order, and what is left afterwards."""

import os
import signal
import socket

import pytest
from harness import FOREVER, hook, is_alive, sh, until
from stacks import POSTSTOP, WEB_PORT, port_of, run_service, server, traced

UP = f"touch up; {FOREVER}"


def deaf(name, **fields):
    return sh(f"trap '' INT TERM; touch {name}; {FOREVER}", kill_timeout="1h", **fields)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_a_command_that_is_hung_up_on_or_killed_leaves_nothing(runner, number):
    process = runner.start("job", "run", runner.write_job({"t": sh(UP), "tidy": POSTSTOP}))
    runner.until_file("up")
    process.send_signal(number)
    runner.until_nothing_is_left()
    assert runner.lines() == ["poststop stopped"]
    assert "dead (stopped)" in runner.must("job", "status")


def test_one_budget_covers_three_deaf_stages_and_poststop_gets_its_turn(runner):
    tasks = {
        "db": deaf("db", **hook("prestart", sidecar=True)),
        "app": deaf("app", shutdown_delay="1h"),
        "test": deaf("test", leader=True, **hook("poststart")),
        "tidy": POSTSTOP,
    }
    process = runner.start("job", "run", "-ci", "-stop-timeout", "300ms", runner.write_job(tasks))
    runner.until_file("db", "app", "test")
    process.send_signal(signal.SIGINT)
    process.send_signal(signal.SIGTERM)
    process.communicate()
    assert (process.returncode, runner.lines()) == (130, ["poststop stopped"])
    assert runner.task_processes() == []


def test_a_stop_names_the_poststop_that_hangs_and_force_kills_it(runner):
    file = runner.write_job({"t": sh("true"), "tidy": deaf("tidying", **hook("poststop"))})
    runner.must("job", "run", "-detach", file)
    runner.until_file("tidying")
    patient = runner.start("job", "stop", "j")
    said = patient.stderr.readline()
    assert said.startswith('Waiting for "tidy" to end')
    assert said.endswith("runner job stop -force j\n")
    runner.must("job", "stop", "-force", "j")
    assert (runner.task_processes(), patient.wait()) == ([], 0)


def test_a_forced_stop_skips_every_delay_and_poststop(runner):
    file = runner.write_job({"t": deaf("up", shutdown_delay="1h"), "tidy": POSTSTOP})
    runner.must("job", "run", "-detach", file)
    runner.until_file("up")
    runner.must("job", "stop", "-force", "j")
    assert (runner.task_processes(), runner.lines()) == ([], [])


def test_the_budget_spares_poststop(runner):
    tidy = sh("touch tidying; until [ -e go ]; do sleep 0.02; done", **hook("poststop"))
    file = runner.write_job({"t": deaf("up"), "tidy": tidy})
    process = runner.start("job", "run", "-stop-timeout", "1ms", file)
    runner.until_file("up")
    process.terminate()
    runner.until_file("tidying")
    runner.touch()
    assert (process.wait(), runner.events("tidy")[-2:]) == (143, ["Started", "Terminated"])


def test_ctrl_c_is_heard_while_the_supervisor_does_not_answer(runner):
    process = runner.start("job", "run", runner.write_job({"t": deaf("up")}))
    runner.until_file("up")
    assert any("Started" in line for line in process.stderr)
    (supervisor,) = runner.processes("supervisor")
    os.kill(supervisor, signal.SIGSTOP)
    try:
        for answer in ("Stopping the job", "Killing every task", "No longer waiting"):
            process.send_signal(signal.SIGINT)
            assert any(answer in line for line in process.stderr)
        assert process.wait() == 130
    finally:
        os.kill(supervisor, signal.SIGCONT)
    runner.until_nothing_is_left()


def test_the_signal_reaches_a_server_below_a_shell(runner):
    (runner.folder / "serve").write_text(f"trap 'echo heard >> trace; exit' TERM; {UP}")
    shell = sh("trap : TERM; sh serve; echo bye", kill_signal="SIGTERM", kill_timeout="1h")
    runner.must("job", "run", "-detach", runner.write_job({"t": shell}))
    runner.until_file("up")
    runner.must("job", "stop", "j")
    assert runner.lines() == ["heard"]


def test_children_that_hide_are_killed_before_each_restart(runner):
    (runner.folder / "hide").write_text(f"trap '' INT TERM; echo $$ >> pids; {UP}")
    script = (
        "for pid in $(cat pids); do [ -e /proc/$pid ] && echo $pid >> survivors; done; "
        "rm -f up; (setsid sh hide &); until [ -e up ]; do sleep 0.01; done; "
        f"[ $(wc -l < pids) -le 3 ] && exit 1; touch settled; {FOREVER}"
    )
    runner.touch("pids")
    file = runner.write_job({"t": sh(script)}, group={"restart": {"attempts": 3, "delay": "1ms"}})
    runner.must("job", "run", "-detach", file)
    runner.until_file("settled")
    assert runner.lines("survivors") == []
    assert [is_alive(pid) for pid in runner.lines("pids")] == [False, False, False, True]
    runner.must("job", "stop", "j")
    assert runner.task_processes() == []


def test_tasks_start_with_default_handlers_and_an_empty_mask(runner):
    def deafen():
        for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGCHLD):
            signal.signal(number, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGUSR1])

    config = {"command": "grep", "args": ["-E", "^Sig(Blk|Ign)", "/proc/self/status"]}
    file = runner.write_job({"t": {"driver": "raw_exec", "config": config}})
    lines = runner.must("job", "run", "-ci", file, preexec_fn=deafen).splitlines()
    assert [int(line.split()[-1], 16) for line in lines] == [0, 0]


def test_the_task_of_a_killed_shim_is_gone_before_it_starts_again(runner):
    script = "for pid in $(cat pids); do grep -s 'State:.[RS]' /proc/$pid/status >> trace; done"
    runner.touch("pids")
    task = sh(f"{script}; echo $$ >> pids; echo up; {FOREVER}", ready={"log": "up"})
    run_service(runner, {"t": task}, group={"restart": {"delay": "1ms"}})
    (shim,) = runner.processes("shim")
    os.kill(shim, signal.SIGKILL)
    until(lambda: len(runner.lines("pids")) == 2)
    assert runner.lines() == []


def test_the_ports_are_free_when_job_stop_returns(runner):
    runner.touch()
    run_service(runner, {"web": server(ready={"port": "web"})}, group=WEB_PORT)
    port = port_of(runner)
    runner.must("job", "stop", "j")
    socket.create_server(("127.0.0.1", port)).close()
    assert runner.task_processes() == []


def slow_to_stop(word, **fields):
    script = f"trap 'sleep 0.1; echo stop {word} >> trace; exit' INT; echo up; {FOREVER}"
    return sh(script, ready={"log": "up"}, **fields)


def test_the_app_is_dead_before_the_database_is_signalled(runner):
    tasks = {
        "db": traced("db", **hook("prestart", sidecar=True)),
        "app": slow_to_stop("app"),
        "test": sh("true", leader=True, **hook("poststart")),
        "tidy": POSTSTOP,
    }
    runner.must("job", "run", runner.write_job(tasks))
    assert runner.lines() == ["start db", "stop app", "stop db", "poststop complete"]


def test_stops_go_in_the_reverse_order_of_after(runner):
    tasks = {
        "a": traced("a"),
        "c": slow_to_stop("c", lifecycle={"after": ["b"]}),
        "b": traced("b", lifecycle={"after": ["a"]}),
    }
    run_service(runner, tasks)
    runner.must("job", "stop", "j")
    assert runner.lines() == ["start a", "start b", "stop c", "stop b", "stop a"]


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_a_sidecar_can_stay_up_for_poststop(runner, is_cancelled):
    db = traced("db", **hook("prestart", sidecar=True, until="poststop"))
    file = runner.write_job({"db": db, "t": sh(UP if is_cancelled else "true"), "tidy": POSTSTOP})
    process = runner.start("job", "run", "-ci", file)
    if is_cancelled:
        runner.until_file("up")
        process.terminate()
    process.communicate()
    outcome = "stopped" if is_cancelled else "complete"
    assert runner.lines() == ["start db", f"poststop {outcome}", "stop db"]
