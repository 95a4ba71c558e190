"""The docker driver, on the real engine. It is slow, so each test checks several things."""

import contextlib
import hashlib
import json
import os
import pty
import re
import signal
import socket
import termios
import threading
import urllib.request
import uuid
from pathlib import Path

import pytest
from containers import containers_of, docker_cli, inspect, messages, output_of
from harness import NO_RETRIES, container, hook, sh, until

pytestmark = pytest.mark.usefixtures("docker")

STAY = "trap 'exit 0' TERM; echo up; sleep 600 & wait"
SERVE = "echo hello > /tmp/index.html; httpd -p 8080 -h /tmp; " + STAY


def start_service(runner, task, **options):
    runner.must("job", "run", "-detach", runner.write_job({"t": task}, type="service", **options))
    until(lambda: runner.allocs() and "up" in output_of(runner, "t"), "the container's first line")
    return runner.allocs()[-1]["ID"]


def test_a_container_gets_its_config_and_gives_its_output_and_exit_code(runner):
    script = """
        echo "$(id -u) $(hostname) $(pwd) $(ulimit -n) $GREETING ${TOKEN:-no-token}"
        cat /etc/note /project/note; grep -c 10.1.2.3 /etc/hosts
        touch /scratch/a /local/a /alloc/data/a && ! touch /project/b /tmp/b 2>/dev/null
        printf '\\377no newline' >&2; exit 7
    """
    (runner.folder / "project").mkdir(mode=0o777)
    (runner.folder / "project/note").write_text("from the host\n")
    config = {
        "hostname": "box",
        "work_dir": "/local",
        "ulimit": {"nofile": "200:300"},
        "extra_hosts": ["there:10.1.2.3"],
        "readonly_rootfs": True,
        "volumes": ["local/note:/etc/note", f"{runner.folder}/project:/project:ro"],
        "mount": [{"type": "tmpfs", "target": "/scratch"}],
    }
    note = {"destination": "local/note", "data": "from a template\n"}
    task = container(script, config, user="nobody", env={"GREETING": "hi"}, template=[note])

    done = runner.call(
        "job", "run", runner.write_job({"t": task}, group=NO_RETRIES), env={"TOKEN": "x"}
    )

    assert done.returncode == 7, done.stderr
    assert output_of(runner, "t").splitlines() == [
        "65534 box /local 200 hi no-token",
        "from a template",
        "from the host",
        "1",
    ]
    assert output_of(runner, "t", "-stderr") == "\ufffdno newline"
    assert containers_of(runner) == []


def test_a_local_latest_image_is_used_without_a_pull_and_kept(runner):
    name = f"127.0.0.1:1/app-{uuid.uuid4().hex}"
    docker_cli("tag", "busybox:1", name)
    try:
        task = container("head -c 3000000 /dev/zero", {"image": name})
        runner.must("job", "run", runner.write_job({"t": task}, group=NO_RETRIES))
        assert "Driver" not in runner.events("t")
        assert len(output_of(runner, "t")) == 3_000_000
        assert docker_cli("images", "-q", name)
    finally:
        docker_cli("rmi", name)


def test_containers_and_the_host_reach_a_container_at_its_address(runner):
    fetch = "wget -qO- http://$NOMAD_ADDR_db/"
    ready = {"port": "db", "path": "/"}
    tasks = {
        "db": container(SERVE, {"ports": ["db"]}, ready=ready, **hook("prestart", sidecar=True)),
        "inside": container(fetch),
        "outside": sh(f"busybox {fetch}"),
    }
    group = {**NO_RETRIES, "network": {"port": {"db": {"to": 8080}}}}

    runner.must("job", "run", runner.write_job(tasks, group=group), env={"http_proxy": ""})

    assert output_of(runner, "inside") == output_of(runner, "outside") == "hello\n"


def test_a_bridge_group_has_one_localhost_and_leaves_nothing(runner):
    tasks = {
        "web": container(SERVE, ready={"port": "web"}, **hook("prestart", sidecar=True)),
        "t": container("hostname; wget -qO- http://localhost:8080/; " + STAY),
    }
    network = {"mode": "bridge", "hostname": "shared", "port": {"web": {"to": 8080}}}
    runner.must("job", "run", runner.write_job(tasks, type="service", group={"network": network}))

    until(lambda: output_of(runner, "t") == "shared\nhello\nup\n")
    published = [inspect(one)["HostConfig"]["PortBindings"] for one in containers_of(runner)]
    (bindings,) = filter(None, published)
    address = bindings["8080/tcp"][0]
    assert address["HostIp"] == "127.0.0.1"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert direct.open(f"http://127.0.0.1:{address['HostPort']}/").read() == b"hello\n"

    runner.must("job", "stop", "j")
    assert containers_of(runner) == []


def test_a_container_past_its_memory_limit_is_killed_for_that(runner):
    task = container("x=a; while :; do x=$x$x; done", resources={"memory": 16})
    done = runner.call("job", "run", runner.write_job({"t": task}, group=NO_RETRIES))
    assert done.returncode == 137
    assert 'Exit Code: 137, Exit Message: "OOM Killed"' in messages(runner, "t")


def test_a_running_container_has_no_unasked_limit_and_can_be_measured_and_entered(runner):
    script = "x=$(head -c 20000000 /dev/zero | tr '\\0' a); trap 'echo hup' HUP; "
    alloc = start_service(runner, container(script + STAY + "; wait"))
    (running,) = containers_of(runner)
    assert inspect(running)["HostConfig"]["Memory"] == 0
    assert " MiB/" in runner.must("alloc", "status", alloc)

    done = runner.call("alloc", "exec", alloc, "sh", "-c", "cat; echo e >&2; exit 5", input="in\n")
    assert (done.returncode, done.stdout, done.stderr) == (5, "in\n", "e\n")

    outside, inside = pty.openpty()
    termios.tcsetwinsize(inside, (31, 101))
    sized = 'until [ "$(stty size)" = "31 101" ]; do sleep 0.05; done; exit 6'
    done = runner.call("alloc", "exec", alloc, "sh", "-c", sized, stdin=inside, stdout=inside)
    os.close(inside)
    os.close(outside)
    assert done.returncode == 6, done.stderr

    unread = runner.start("alloc", "exec", alloc, "yes")
    unread.stdout.close()
    assert unread.wait() == 128 + signal.SIGPIPE
    until(lambda: "yes" not in runner.must("alloc", "exec", alloc, "ps", "-o", "comm"))

    runner.must("alloc", "signal", "-s", "SIGHUP", alloc)
    until(lambda: "hup" in output_of(runner, "t"))


def test_tty_interactive_and_init_and_a_ready_command(runner):
    script = "[ -t 1 ] && [ $$ != 1 ] && touch /tmp/up && echo up; exec cat"
    config = {"tty": True, "interactive": True, "init": True}
    start_service(runner, container(script, config, ready={"command": ["test", "-e", "/tmp/up"]}))
    until(lambda: "Ready" in runner.events("t"))
    runner.must("job", "stop", "j")
    assert runner.events("t").count("Started") == 1
    assert any(message.startswith("Exit Code: 143") for message in messages(runner, "t"))


def test_the_summary_suggests_init_for_a_container_that_ignores_its_stop(runner):
    deaf = container("exec sleep 600", kill_timeout="100ms", **hook("prestart", sidecar=True))
    done = runner.call("job", "run", runner.write_job({"deaf": deaf, "t": sh("true")}))
    assert done.returncode == 0
    assert "init = true" in done.stderr


def test_a_container_that_floods_its_output_can_be_killed(runner):
    flood = container("echo up; cat /dev/zero >&2", {"logging": {"type": "none"}})
    start_service(runner, {**flood, "kill_timeout": "10ms"})
    runner.must("job", "stop", "j")
    assert any(message.startswith("Exit Code: 137") for message in messages(runner, "t"))
    assert containers_of(runner) == []


def test_no_container_outlives_a_killed_command(runner):
    group = {"network": {"mode": "bridge"}}
    attached = runner.start("job", "run", runner.write_job({"t": container(STAY)}, group=group))
    until(lambda: runner.allocs() and "up" in output_of(runner, "t"))
    attached.kill()
    runner.until_nothing_is_left()
    assert containers_of(runner) == []


def test_the_container_of_a_killed_shim_is_removed_and_its_run_has_failed(runner):
    start_service(runner, container(STAY), group=NO_RETRIES)
    (shim,) = runner.processes("shim")
    assert "libcurl" not in Path(f"/proc/{shim}/maps").read_text()
    os.kill(shim, signal.SIGKILL)
    runner.until_task("t", "dead")
    assert runner.task("t")["Failed"]
    assert containers_of(runner) == []


def test_files_that_a_root_container_leaves_are_cleaned_up_by_another_user(unprivileged):
    runner = unprivileged
    task = container("mkdir -m 700 /alloc/data/root && touch /alloc/data/root/file")
    runner.must("job", "run", runner.write_job({"t": task}, group=NO_RETRIES))
    (left,) = runner.data_dir.glob("**/alloc/data/root")
    runner.must("system", "gc")
    assert not left.parents[2].exists()


class Relay:
    """Stands between runner and the engine, so that the engine can fail for runner alone.

    `intercept` sees each request before the engine does, and may give the answer in its place.
    """

    def __init__(self, path, intercept=lambda _: None):
        self.intercept = intercept
        host = docker_cli("context", "inspect", "-f", "{{.Endpoints.docker.Host}}")
        self.engine = host.removeprefix("unix://")
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(path))
        self.listener.listen()
        self.sockets = [self.listener]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = self.listener.accept()[0], socket.socket(socket.AF_UNIX)
                self.sockets += [near, far]
                if answer := self.intercept(near.recv(4096, socket.MSG_PEEK)):
                    near.sendall(answer)
                    continue
                far.connect(self.engine)
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    @staticmethod
    def copy(source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def close(self):
        for one in self.sockets:
            with contextlib.suppress(OSError), one:
                one.shutdown(socket.SHUT_RDWR)


def test_the_current_context_is_used_and_an_engine_that_goes_away_fails_the_job(runner):
    meta = runner.folder / "docker/contexts/meta" / hashlib.sha256(b"mine").hexdigest()
    meta.mkdir(parents=True)
    address = f"unix://{runner.folder}/e.sock"
    (meta / "meta.json").write_text(json.dumps({"Endpoints": {"docker": {"Host": address}}}))
    (runner.folder / "docker/config.json").write_text('{"currentContext": "mine"}')
    runner.env.update(DOCKER_HOST="", DOCKER_CONFIG=str(runner.folder / "docker"))
    task = container(
        "echo up; until [ -e /go/go ]; do sleep 0.1; done", {"volumes": [f"{runner.folder}:/go"]}
    )

    with contextlib.closing(Relay(runner.folder / "e.sock")):
        attached = runner.start("job", "run", runner.write_job({"t": task}, group=NO_RETRIES))
        until(lambda: runner.allocs() and "up" in output_of(runner, "t"))

    assert f"lost contact with Docker at {address}" in attached.communicate()[1]
    assert attached.returncode == 2
    runner.touch("go")
    until(lambda: not containers_of(runner), "the engine to clear the container away")


def test_a_run_that_is_over_before_it_is_described_keeps_its_output_and_exit_code(runner):
    def refuse_once_written(request):
        if not re.match(rb"GET \S+/containers/\S+/json ", request):
            return None
        runner.until_file("written")
        return b"HTTP/1.1 500 Internal Server Error\r\nContent-Length: 0\r\n\r\n"

    # More than the engine's buffers hold.
    script = "head -c 5000000 /dev/zero; touch /project/written; exit 7"
    task = container(script, {"volumes": [f"{runner.folder}:/project"]})
    job, address = runner.write_job({"t": task}, group=NO_RETRIES), runner.folder / "e.sock"
    with contextlib.closing(Relay(address, refuse_once_written)):
        done = runner.call("job", "run", job, env={"DOCKER_HOST": f"unix://{address}"})
    assert done.returncode == 7, done.stderr
    assert len(output_of(runner, "t")) == 5_000_000


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"DOCKER_HOST": "unix://{folder}/none"}, "cannot reach Docker at unix://{folder}/none"),
        ({"DOCKER_HOST": "ssh://localhost"}, "an engine that shares this host's folders"),
        ({"DOCKER_HOST": "", "DOCKER_CONTEXT": "nil"}, 'there is no Docker context "nil"'),
    ],
)
def test_an_engine_that_cannot_be_used_is_named_before_anything_starts(
    runner, variables, complaint
):
    env = {name: value.format(folder=runner.folder) for name, value in variables.items()}
    tasks = {"first": sh("touch ran", **hook("prestart")), "t": container("true")}
    done = runner.call("job", "run", runner.write_job(tasks, group=NO_RETRIES), env=env)
    assert done.returncode == 1
    assert complaint.format(folder=runner.folder) in done.stderr
    assert not (runner.folder / "ran").exists()
