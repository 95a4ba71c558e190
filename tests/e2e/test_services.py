"""The service registry, checks, and the fields that one host cannot honour."""

import socket
import urllib.request

import pytest
from harness import FOREVER, NO_RETRIES, container, sh, until
from stacks import WEB_PORT, port_of, run_service, server, status, traced, until_trace

SCRIPT = {"type": "script", "command": "test", "args": ["!", "-e", "sick"], "task": "web"}
HTTP = {"type": "http", "path": "/health"}


def service(check=None, **fields):
    checks = {"check": {"interval": "1s", "timeout": "1s", **check}} if check else {}
    return {"service": {"name": "web", "port": "web", **checks, **fields}}


def instances(runner):
    return runner.json("service", "info", "-json", "web")


def check(runner):
    (only,) = runner.json("alloc", "checks", "-json", "-job", "j").values()
    return only


def look_up(runner, *flags, group=None):
    data = '{{ range service "web" }}{{ .Port }} {{ end }}'
    task = sh("cat $NOMAD_TASK_DIR/out", template={"destination": "local/out", "data": data})
    file = runner.write_job({"t": task}, name="reader", group=group)
    return [int(word) for word in runner.must("job", "run", *flags, file).split()[2:]]


@pytest.mark.parametrize("provider", ["consul", "nomad"])
def test_a_service_is_seen_by_other_jobs_for_as_long_as_it_runs(runner, provider):
    offer = service(provider=provider, tags=["copy-${NOMAD_ALLOC_INDEX}"])
    run_service(runner, {"web": traced("web", **offer)}, group=WEB_PORT)
    (listing,) = runner.json("service", "list", "-json")
    assert listing["Services"] == [{"ServiceName": "web", "Tags": ["copy-0"]}]
    assert look_up(runner) == look_up(runner, "-ci") == [port_of(runner)]
    runner.must("job", "stop", "j")
    assert (instances(runner), look_up(runner)) == ([], [])


def test_a_ci_run_sees_its_own_service_and_nobody_else_does(runner):
    group = {**WEB_PORT, **service()}
    runner.start("job", "run", "-ci", runner.write_job({"t": traced("t")}, name="ci", group=group))
    (hidden,) = until(lambda: instances(runner))
    assert look_up(runner) == look_up(runner, "-ci") == []
    run_service(runner, {"web": traced("web")}, group=group)
    (own,) = look_up(runner, "-ci", group=group)
    assert own not in (hidden["Port"], port_of(runner))


def test_a_service_leaves_the_registry_before_its_shutdown_delay(runner):
    run_service(runner, {"web": traced("web", shutdown_delay="1h", **service())}, group=WEB_PORT)
    runner.must("job", "stop", "-detach", "j")
    assert (instances(runner), runner.lines()) == ([], ["start web"])


@pytest.mark.parametrize("probe", [HTTP, SCRIPT], ids=["http", "script"])
def test_a_failing_check_takes_an_instance_out_of_look_ups(runner, probe):
    runner.touch()
    run_service(runner, {"web": server()}, group={**WEB_PORT, **service(probe)})
    assert (check(runner)["Status"], look_up(runner)) == ("success", [port_of(runner)])
    runner.touch("sick")
    until(lambda: check(runner)["Status"] == "failure")
    assert (instances(runner)[0]["Passing"], look_up(runner)) == (False, [])
    (runner.folder / "sick").unlink()
    until(lambda: check(runner)["Status"] == "success")
    assert runner.task("web")["Restarts"] == 0


def test_an_http_check_sends_its_method_and_headers(runner):
    runner.touch()
    probe = {**HTTP, "method": "POST", "header": {"X-Probe": ["${NOMAD_JOB_NAME}"]}}
    run_service(runner, {"web": server(**service(probe))}, group=WEB_PORT)
    assert runner.lines("requests")[0] == "POST /health j True"


def test_a_script_check_runs_in_its_container(runner, docker):
    task = container("exec sleep 600", {"init": True}, **service(SCRIPT))
    run_service(runner, {"web": task}, group=WEB_PORT)
    runner.must("alloc", "exec", "-job", "j", "touch", "sick")
    until(lambda: check(runner)["Status"] == "failure")


def test_a_script_check_that_hangs_fails_at_its_timeout_and_leaves_nothing(runner):
    hanging = service({**SCRIPT, "command": "sleep", "args": ["600"]})
    run_service(runner, {"web": traced("web", **hanging)}, "-detach", group=WEB_PORT)
    runner.until_task("web", "running")
    until(lambda: check(runner)["Status"] == "failure")
    runner.must("job", "stop", "j")
    runner.until_nothing_is_left()


def test_a_check_goes_to_the_address_that_its_service_names(runner):
    with socket.create_server(("127.0.0.2", 0)) as elsewhere:
        offer = service({"type": "tcp"}, address="127.0.0.2", port=str(elsewhere.getsockname()[1]))
        run_service(runner, {"web": traced("web")}, "-timeout", "20s", group=offer)
    assert instances(runner)[0]["Address"] == "127.0.0.2"


@pytest.mark.parametrize("owner", ["task", "group"])
def test_a_port_that_is_not_published_is_found_at_the_containers_own_address(runner, docker, owner):
    script = "mkdir /www; echo ok > /www/health; exec httpd -f -p 8123 -h /www"
    offer = service(HTTP, port="8123", address_mode="driver" if owner == "task" else "alloc")
    task = container(script, {"init": True}, **(offer if owner == "task" else {}))
    group = {"network": {"mode": "bridge"}, **offer} if owner == "group" else {}
    run_service(runner, {"web": task}, "-timeout", "30s", group=group)
    (instance,) = instances(runner)
    own_addresses = runner.must("alloc", "exec", instance["AllocID"], "ip", "addr")
    assert f"inet {instance['Address']}/" in own_addresses
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert direct.open(f"http://{instance['Address']}:{instance['Port']}/health").read() == b"ok\n"


@pytest.mark.parametrize("owner", ["task", "group"])
def test_check_restart_restarts_by_the_restart_policy(runner, owner):
    offer = service(SCRIPT, check_restart={"limit": 1, "grace": "500ms"})
    cured_by_a_stop = f"trap 'rm sick; exit' INT; echo up >> trace; {FOREVER}"
    task = sh(cured_by_a_stop, **(offer if owner == "task" else {}))
    restart = {"restart": {"attempts": 1, "delay": "1ms"}}
    group = {**WEB_PORT, **restart, **(offer if owner == "group" else {})}
    run_service(runner, {"web": task}, group=group)
    until_trace(runner, "up")
    runner.touch("sick")
    until_trace(runner, "up", "up")
    assert "Restart Signaled" in runner.events("web")
    runner.touch("sick")
    runner.until_task("web", "dead")
    assert (runner.task("web")["Failed"], runner.task("web")["Restarts"]) == (True, 1)


def test_a_check_that_never_passes_fails_the_deployment_and_is_named(runner):
    update = {"update": {"min_healthy_time": "1ms", "healthy_deadline": "1s"}, **NO_RETRIES}
    group = {**WEB_PORT, **update, **service({"type": "tcp", "name": "door"})}
    done = runner.call(
        "job", "run", runner.write_job({"web": traced("web")}, type="service", group=group)
    )
    assert (done.returncode, status(runner)["LatestDeployment"]["Status"]) == (2, "failed")
    *_, last_words, prospect = done.stderr.splitlines()
    assert prospect.startswith('==> Job "j" lives on. ')
    assert 'check "door"' in last_words and "onnection refused" in last_words


@pytest.mark.parametrize(
    "update, probe", [({"health_check": "task_states"}, {}), ({}, {"on_update": "ignore"})]
)
def test_a_deployment_can_be_told_to_ignore_a_check(runner, update, probe):
    policy = {"update": {"min_healthy_time": "1ms", **update}}
    group = {**WEB_PORT, **policy, **service({"type": "tcp", **probe})}
    run_service(runner, {"web": traced("web")}, group=group)
    assert status(runner)["LatestDeployment"]["Status"] == "successful"
    until(lambda: check(runner)["Status"] == "failure")


WAITING_TEMPLATE = {"destination": "local/x", "data": "x", "wait": {"min": "1s", "max": "2s"}}


@pytest.mark.parametrize(
    "type, group, task, warning",
    [
        ("service", service({"type": "grpc"}), {}, "grpc check only tests that its port is open"),
        ("service", service({"type": "tcp", "tls_skip_verify": True}), {}, "check.tls_skip_verify"),
        ("service", {"update": {"health_check": "manual"}}, {}, 'health_check = "manual"'),
        ("system", {"update": {"auto_revert": True}}, {}, "update (in a system job)"),
        ("service", {"restart": {"render_templates": False}}, {}, "render_templates = false"),
        ("service", {"ephemeral_disk": {"size": 500}}, {}, "ephemeral_disk.size"),
        ("service", {}, {"template": WAITING_TEMPLATE}, "wait.max"),
    ],
)
def test_validation_names_what_is_not_honoured(runner, type, group, task, warning):
    file = runner.write_job({"web": sh("true", **task)}, type=type, group={**WEB_PORT, **group})
    done = runner.call("job", "validate", file)
    assert done.returncode == 0
    assert warning in done.stderr.splitlines()[0]
