"""Several checkouts, CI steps and data dirs on one machine."""

import socket
from pathlib import Path

from harness import NO_RETRIES, UNTIL_GO, Runner, sh
from stacks import run_service, statuses, traced, until_trace


def second_checkout(runner):
    (runner.folder / "other").mkdir()
    return runner.write_job({"app": traced("other")}, type="service", file="other/j.toml")


def test_another_checkout_cannot_replace_a_job_by_accident(runner):
    run_service(runner, {"app": traced("app")})
    other = second_checkout(runner)
    done = runner.call("job", "run", other)
    assert done.returncode == 1
    assert str(runner.folder) in done.stderr and "-name" in done.stderr

    runner.must("job", "run", "-name", "mine", other)
    runner.must("job", "stop", "mine")
    assert (runner.lines(), runner.lines("other/trace")) == (
        ["start app"],
        ["start other", "stop other"],
    )


def test_another_checkout_may_take_the_name_of_a_job_that_has_ended(runner):
    run_service(runner, {"app": traced("app")})
    runner.must("job", "stop", "j")
    runner.must("job", "run", second_checkout(runner))
    assert runner.lines("other/trace") == ["start other"]


def test_one_checkout_is_known_by_any_path_to_it(runner):
    run_service(runner, {"app": traced("app")})
    (runner.folder / "link").symlink_to(".")
    assert "is unchanged" in runner.call("job", "run", "link/j.toml").stderr


def test_cancelling_one_ci_step_leaves_the_other(runner):
    file = runner.write_job({"t": sh(f"touch $STEP; {UNTIL_GO}")})
    one, two = (runner.start("job", "run", "-ci", file, env={"STEP": step}) for step in "ab")
    runner.until_file("a", "b")
    one.terminate()
    assert one.wait() == 143
    runner.touch()
    assert two.wait() == 0


def test_two_data_dirs_do_not_see_each_other(runner):
    run_service(runner, {"app": traced("app")})
    (runner.folder / "other").mkdir()
    other = Runner(runner.folder / "other")
    try:
        run_service(other, {"app": traced("other")})
    finally:
        other.clean_up()
    assert (statuses(runner), runner.lines()) == (["running"], ["start app"])


def test_dynamic_ports_differ_and_avoid_the_range_for_outgoing_connections(runner):
    group = {"network": {"port": {f"p{number}": {} for number in range(300)}}}
    script = f"env | grep ^NOMAD_PORT_ | cut -d= -f2 >> trace; touch $STEP; {UNTIL_GO}"
    file = runner.write_job({"t": sh(script)}, group=group)
    for step in "ab":
        runner.start("job", "run", "-ci", file, env={"STEP": step})
        runner.until_file(step)
    ports = set(map(int, runner.lines()))
    first, last = map(int, Path("/proc/sys/net/ipv4/ip_local_port_range").read_text().split())
    assert len(ports) == 600
    assert not any(first <= port <= last for port in ports)


def test_a_dynamic_port_is_never_one_in_use(runner):
    # One in twenty of the range is taken, so blind choices would hit some.
    listeners = {}
    for port in range(20000, 32000, 20):
        try:
            listeners[port] = socket.create_server(("127.0.0.1", port))
        except OSError:
            continue
    group = {"network": {"port": {f"p{number}": {} for number in range(300)}}}
    file = runner.write_job({"t": sh("env | grep ^NOMAD_PORT_ | cut -d= -f2 > trace")}, group=group)
    runner.must("job", "run", file)
    for listener in listeners.values():
        listener.close()
    assert len(set(map(int, runner.lines())) - set(listeners)) == 300


def test_a_static_port_in_use_is_named_and_nothing_starts(runner):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        group = {"network": {"port": {"web": {"static": port}}}, **NO_RETRIES}
        done = runner.call("job", "run", runner.write_job({"t": traced("t")}, group=group))
    assert (done.returncode, runner.lines()) == (2, [])
    assert f'port "web" cannot have 127.0.0.1:{port}' in done.stderr


def test_everything_works_in_a_data_dir_with_a_long_path(runner):
    runner.data_dir = runner.folder / ("d" * 200) / "state"
    run_service(runner, {"app": traced("app")})
    assert runner.must("alloc", "exec", runner.allocs()[0]["ID"], "echo", "in") == "in\n"
    runner.must("job", "restart", "j")
    until_trace(runner, "start app", "stop app", "start app")
    assert "up" in runner.must("job", "logs", "j")
    runner.must("job", "stop", "-purge", "j")
    assert runner.lines()[3:] == ["stop app"]
