"""Running an edited file again, and restarting by hand. Each "1h" is a wait to be skipped."""

import pytest
from harness import FOREVER, NO_RETRIES, hook, sh, until
from stacks import WEB_PORT, port_of, run_service, server, status, traced, until_trace

DB = traced("db", **hook("prestart", sidecar=True))


def checked(**check):
    check = {"type": "tcp", "interval": "1h", "timeout": "1s", **check}
    return {**WEB_PORT, "service": {"name": "web", "port": "web", "check": check}}


def test_a_long_check_interval_does_not_hold_up_the_start(runner):
    runner.touch()
    runner.touch("sick")
    group = checked(type="http", path="/health")
    file = runner.write_job({"web": server()}, type="service", group=group)
    process = runner.start("job", "run", file)
    runner.until_file("requests")
    assert process.poll() is None
    (runner.folder / "sick").unlink()
    assert process.wait() == 0


def test_job_run_returns_before_the_default_min_healthy_time(runner):
    run_service(runner, {"app": traced("app")})
    assert status(runner)["LatestDeployment"]["Status"] == "running"


@pytest.mark.parametrize("flags", [[], ["-watch"]])
def test_job_run_says_where_a_service_is_once_it_is_up(runner, flags):
    file = runner.write_job({"app": traced("app")}, type="service", group=WEB_PORT)
    process = runner.start("job", "run", *flags, file)
    line = next(line for line in process.stderr if " has " in line)
    assert line == f"==> j.g[0] has web at 127.0.0.1:{port_of(runner)}\n"
    assert 'Job "j" is up' in process.stderr.readline()


def test_only_the_edited_task_restarts_and_port_and_data_stay(runner):
    def stack(word):
        note = sh(f"echo {word} >> $NOMAD_ALLOC_DIR/data/words", **hook("poststart"))
        return {"db": DB, "app": traced(word), "note": note}

    run_service(runner, stack("one"), group=WEB_PORT)
    runner.until_task("note", "dead")
    port = port_of(runner)
    run_service(runner, stack("two"), "-in-place", group=WEB_PORT)
    assert runner.lines() == ["start db", "start one", "stop one", "start two"]
    (alloc,) = runner.allocs()
    assert (alloc["JobVersion"], port_of(runner)) == (1, port)
    until(lambda: runner.must("alloc", "fs", alloc["ID"], "alloc/data/words") == "one\ntwo\n")


def test_a_task_can_be_added_in_place(runner):
    run_service(runner, {"app": traced("app")})
    run_service(runner, {"first": traced("new"), "app": traced("app")}, "-in-place")
    assert (runner.lines(), len(runner.allocs())) == (["start app", "start new"], 1)


def test_an_edited_template_is_rendered_in_place(runner):
    for word in ("one", "two"):
        template = {"destination": "local/env", "data": f"WORD={word}", "env": True}
        run_service(runner, {"app": traced("$WORD", template=template)}, "-in-place")
    assert runner.lines() == ["start one", "stop one", "start two"]


def test_an_edit_that_needs_a_new_allocation_says_so(runner):
    run_service(runner, {"app": traced("app")})
    file = runner.write_job({"app": traced("app")}, type="service", group=WEB_PORT)
    done = runner.call("job", "run", "-in-place", file)
    assert "needs a new allocation: its network changed" in done.stderr
    assert (done.returncode, runner.lines()) == (0, ["start app", "stop app", "start app"])


def test_a_check_that_the_old_process_passed_does_not_vouch_for_the_new(runner):
    runner.touch()
    group = {**checked(), "update": {"healthy_deadline": "1h", "progress_deadline": "2h"}}
    run_service(runner, {"web": server()}, group=group)
    file = runner.write_job({"web": sh(FOREVER)}, type="service", group=group)
    assert runner.call("job", "run", "-in-place", "-timeout", "1s", file).returncode == 124


def test_a_ready_sibling_does_not_vouch_for_an_edited_task(runner):
    run_service(runner, {"app": traced("app"), "worker": sh(FOREVER)}, group=NO_RETRIES)
    tasks = {"app": traced("app"), "worker": sh("sleep 0.1; exit 3")}
    file = runner.write_job(tasks, type="service", group=NO_RETRIES)
    assert runner.call("job", "run", "-in-place", file).returncode == 3


def test_a_mended_file_is_tried_at_once_after_a_failure(runner):
    group = {"restart": NO_RETRIES["restart"], "reschedule": {"delay": "1h"}}
    file = runner.write_job({"app": sh("exit 3")}, type="service", group=group)
    assert runner.call("job", "run", file).returncode == 3
    run_service(runner, {"app": traced("app")}, group=group)
    assert runner.lines() == ["start app"]


@pytest.mark.parametrize("how", ["restart", "edit"])
def test_a_restart_delay_is_cut_short(runner, how):
    group = {"restart": {"delay": "1h", "interval": "24h"}}
    crashes_once = sh(f"[ -e ran ] || {{ touch ran; exit 1; }}; echo start app >> trace; {FOREVER}")
    run_service(runner, {"app": crashes_once}, "-detach", group=group)
    until(lambda: "Restarting" in runner.events("app"))
    if how == "restart":
        runner.must("job", "restart", "j")
    else:
        run_service(runner, {"app": traced("app")}, "-in-place", group=group)
    until_trace(runner, "start app")


def test_a_rerun_task_runs_again_before_a_main_task_restarts(runner):
    build = sh("echo build >> trace", **hook("prestart", rerun=True))
    run_service(runner, {"build": build, "app": traced("one")})
    run_service(runner, {"build": build, "app": traced("two")}, "-in-place")
    assert runner.lines() == ["build", "start one", "stop one", "build", "start two"]
