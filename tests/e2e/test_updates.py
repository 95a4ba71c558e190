"""New versions of a running job, and their deployments."""

import pytest
from harness import FOREVER, NO_RETRIES, sh, until
from stacks import POSTSTOP, run_service, status, statuses, traced, until_deployment, until_trace


def policy(count=1, **update):
    return {"count": count, "update": {"min_healthy_time": "1ms", **update}, **NO_RETRIES}


def copies(word, **fields):
    return {"app": traced(f"{word}$NOMAD_ALLOC_INDEX", **fields)}


def gated(word):
    """Each copy is ready once the file go0, go1… exists."""
    return copies(word, ready={"command": ["test", "-e", "go${NOMAD_ALLOC_INDEX}"]})


def submit(runner, tasks, group):
    return runner.call("job", "run", runner.write_job(tasks, type="service", group=group))


def running_versions(runner):
    allocs = sorted(runner.allocs(), key=lambda alloc: (alloc["Name"], alloc["JobVersion"]))
    return [alloc["JobVersion"] for alloc in allocs if alloc["ClientStatus"] == "running"]


def test_an_unchanged_file_does_nothing(runner):
    run_service(runner, copies("a"))
    done = submit(runner, copies("a"), {})
    assert (done.returncode, status(runner)["Version"], runner.lines()) == (0, 0, ["start a0"])


def test_a_replacement_starts_after_the_old_poststop(runner):
    for word in "ab":
        run_service(runner, {**copies(word), "tidy": POSTSTOP})
    assert runner.lines() == ["start a0", "stop a0", "poststop stopped", "start b0"]
    assert (statuses(runner), running_versions(runner)) == (["complete", "running"], [1])


def test_a_change_that_no_process_can_see_restarts_nothing(runner):
    run_service(runner, copies("a"), group=policy())
    run_service(runner, copies("a", kill_timeout="9s"), group=policy())
    assert (running_versions(runner), runner.lines()) == ([1], ["start a0"])


def test_count_scales_and_leaves_the_other_copies_alone(runner):
    for count in (1, 3, 1):
        run_service(runner, copies("a"), group=policy(count))
    until(lambda: running_versions(runner) == [2])
    assert sorted(runner.lines()) == ["start a0", "start a1", "start a2", "stop a1", "stop a2"]


def test_a_job_scaled_to_nothing_can_be_scaled_up_again(runner):
    run_service(runner, copies("a"), group=policy())
    runner.must("job", "scale", "j", "0")
    until_trace(runner, "start a0", "stop a0")
    runner.must("job", "scale", "j", "1")
    assert runner.lines()[2:] == ["start a0"]


def test_max_parallel_waits_for_health(runner):
    group = policy(3, max_parallel=2)
    run_service(runner, copies("a"), group=group)
    run_service(runner, gated("b"), "-detach", group=group)
    until(lambda: running_versions(runner) == [1, 1, 0])
    assert "stop a2" not in runner.lines()
    runner.touch("go1")
    until(lambda: running_versions(runner) == [1, 1, 1])
    runner.touch("go0")
    runner.touch("go2")
    until_deployment(runner, "successful")


def test_max_parallel_0_replaces_all_with_no_deployment(runner):
    run_service(runner, copies("a"), group=policy(2, max_parallel=0))
    run_service(runner, gated("b"), "-detach", group=policy(2, max_parallel=0))
    until(lambda: running_versions(runner) == [1, 1])
    assert status(runner)["LatestDeployment"] is None


def test_a_file_that_sets_min_healthy_time_waits_for_its_deployment(runner):
    run_service(runner, copies("a"), group=policy(min_healthy_time="300ms"))
    assert status(runner)["LatestDeployment"]["Status"] == "successful"
    assert runner.json("job", "history", "-json", "j")[0]["Stable"]


def test_a_missed_deadline_stops_the_rollout_and_the_same_file_can_try_again(runner):
    run_service(runner, copies("a"), group=policy(2))
    group = policy(2, healthy_deadline="1s")
    done = submit(runner, gated("b"), group)
    assert done.returncode == 2
    assert 'healthy_deadline: task "app" is not ready: test exited with code 1' in done.stderr
    assert status(runner)["LatestDeployment"]["Status"] == "failed"
    assert running_versions(runner) == [1, 0]

    runner.touch("go0")
    runner.touch("go1")
    assert submit(runner, gated("b"), group).returncode == 0
    assert running_versions(runner) == [1, 1]


def test_the_progress_deadline_ends_the_wait_for_a_reschedule(runner):
    update = {"min_healthy_time": "500ms", "healthy_deadline": "600ms", "progress_deadline": "1s"}
    group = {"update": update, "restart": NO_RETRIES["restart"]}
    assert submit(runner, {"app": sh("exit 3", ready={"log": "never"})}, group).returncode == 3
    until_deployment(runner, "failed")
    assert "progress deadline" in status(runner)["LatestDeployment"]["StatusDescription"]


@pytest.mark.parametrize("flags", [[], ["-in-place"]])
def test_auto_revert_brings_back_the_last_stable_version(runner, flags):
    group = policy(auto_revert=True)
    run_service(runner, copies("a"), group=group)
    broken = {"app": sh("exit 3", ready={"log": "never"})}
    done = runner.call("job", "run", *flags, runner.write_job(broken, type="service", group=group))
    assert done.returncode == 3
    assert "rolling back to job version 0" in done.stderr
    until_trace(runner, "start a0", "stop a0", "start a0")
    until_deployment(runner, "successful")
    assert running_versions(runner) == [2]


def test_a_canary_runs_beside_the_old_copies_until_it_is_promoted(runner):
    service = {"service": {"name": "app", "tags": ["live"], "canary_tags": ["trial"]}}
    group = {**policy(2, canary=1), **service}

    def tags():
        return sorted(each["Tags"][0] for each in runner.json("service", "info", "-json", "app"))

    run_service(runner, copies("a"), group=group)
    run_service(runner, gated("b"), "-detach", group=group)
    until(lambda: running_versions(runner) == [0, 1, 0])
    assert "0 of 1 healthy canaries" in runner.call("job", "promote", "j").stderr
    runner.touch("go0")
    runner.touch("go1")
    assert "job promote j" in submit(runner, gated("b"), group).stderr
    assert tags() == ["live", "live", "trial"]
    runner.must("job", "promote", "j")
    until(lambda: running_versions(runner) == [1, 1])
    assert (tags(), runner.lines().count("start b0")) == (["live", "live"], 1)


def test_auto_promote_needs_no_command(runner):
    for word in "ab":
        run_service(runner, copies(word), group=policy(2, canary=1, auto_promote=True))
    until(lambda: running_versions(runner) == [1, 1])
    assert runner.lines()[2] == "start b0"


@pytest.mark.parametrize("auto_revert", [False, True])
def test_a_failed_canary_leaves_the_old_copy_alone(runner, auto_revert):
    group = policy(canary=1, auto_promote=True, auto_revert=auto_revert)
    run_service(runner, copies("a"), group=group)
    assert submit(runner, {"app": sh("exit 3", ready={"log": "never"})}, group).returncode == 3
    until_deployment(runner, "successful" if auto_revert else "failed")
    assert runner.lines() == ["start a0"]
    assert running_versions(runner) == [2 if auto_revert else 0]


def test_a_canary_that_missed_its_deadline_gets_another_try(runner):
    group = policy(canary=1, auto_promote=True, healthy_deadline="1s")
    run_service(runner, copies("a"), group=group)
    assert submit(runner, gated("b"), group).returncode == 2
    runner.touch("go0")
    assert submit(runner, gated("b"), group).returncode == 0
    until(lambda: running_versions(runner) == [1])


def test_a_live_job_cannot_change_its_type(runner):
    run_service(runner, copies("a"))
    done = runner.call("job", "run", runner.write_job({"app": sh(FOREVER)}))
    assert (done.returncode, runner.lines()) == (1, ["start a0"])
    assert "stop it before making it a batch job" in done.stderr
