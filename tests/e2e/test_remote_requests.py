"""-address with no Nomad: what is refused, what is sent, and replies that are hard to provoke."""

import base64
import json
import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from harness import hook, sh

TOKEN = "made-up-token"
PLAIN = {"main": {"driver": "raw_exec", "config": {"command": "true"}}}


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        url = urlsplit(self.path)
        self.route, self.query = url.path.removeprefix("/v1/"), dict(parse_qsl(url.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        reply = self.server.routes.get(self.route, (404, "not found"))
        reply = reply(self) if callable(reply) else reply
        status, body, *headers = reply if isinstance(reply, tuple) else (200, json.dumps(reply))
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    do_GET = do_PUT = do_DELETE = serve

    def log_message(self, *_):
        pass


@pytest.fixture
def mock():
    """Starts servers on loopback. A route gives a JSON value, or (status, body, header...)."""
    servers = []

    def start(routes, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.routes, server.requests = routes, []
        server.url = f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def finished_job(events, **routes):
    """The routes of a cluster in which job "j" is over as soon as it has been registered."""

    def is_registered(request):
        return any(each.command == "PUT" for each in request.server.requests)

    job = {"ID": "j", "Type": "batch", "Status": "dead", "Version": 0, "JobModifyIndex": 1}
    events = [{"Type": type, "Time": 1 + place} for place, type in enumerate(events)]
    alloc = {
        "ID": "abc",
        "JobID": "j",
        "Name": "j.g[0]",
        "TaskGroup": "g",
        "ClientStatus": "complete",
        "DesiredStatus": "run",
        "TaskStates": {
            "main": {"State": "dead", "StartedAt": "2020-01-01T01:00:00.5+01:00", "Events": events}
        },
    }
    return {
        "jobs": {"EvalID": "e", "JobModifyIndex": 1},
        "job/j": lambda request: job if is_registered(request) else (404, "job not found"),
        "job/j/allocations": lambda request: [alloc] if is_registered(request) else [],
        "job/j/evaluations": [{"ID": "e", "Status": "complete"}],
        "client/fs/logs/abc": routes.get("logs", (200, "")),
    }


def test_only_the_flag_selects_a_cluster(runner, mock):
    server = mock({})
    env = {"NOMAD_ADDR": server.url, "NOMAD_TOKEN": TOKEN}
    assert "main | here" in runner.must(
        "job", "run", runner.write_job({"main": sh("echo here")}), env=env
    )
    for command in ("job status j", "alloc status", "alloc logs", "job stop j"):
        runner.must(*command.split(), env=env)
    for flags in (["-token", TOKEN], ["-address", ""], ["-address", server.url[len("http://") :]]):
        done = runner.call("job", "run", *flags, runner.write_job(PLAIN), env=env)
        assert (done.returncode, "-address" in done.stderr) == (1, True)
    assert not server.requests


def test_every_addition_is_named(runner, mock):
    server = mock({})
    tasks = {
        "db": sh("true", ready={"log": "up"}, **hook("prestart", sidecar=True, until="poststop")),
        "main": sh(
            "echo $RUNNER_JOB_DIR", {"tty": True}, timeout="1s", lifecycle={"after": ["db"]}
        ),
    }
    done = runner.call("job", "run", "-address", server.url, runner.write_job(tasks))
    assert (done.returncode, server.requests) == (1, [])
    for name in ("ready", "until", "after", "timeout", "tty", "work_dir", "RUNNER_JOB_DIR"):
        assert f"{name} is runner's addition" in done.stderr
    assert done.stderr.startswith("j.toml:4:")


@pytest.mark.parametrize(
    "flags",
    [
        *("-ci", "-watch", "-in-place", "-output", "-stop-timeout 1s", "-output-dir out"),
        *("-owner 1 -detach", "-volume a=b", "-publish-ip 127.0.0.1", "-data-dir state"),
        *("-timeout 1s -detach", "-ca-cert j.toml", "-namespace other"),
    ],
)
def test_a_flag_that_cannot_work_is_refused(runner, mock, flags):
    server = mock({})
    file = runner.write_job(PLAIN, namespace="mine")
    done = runner.call("job", "run", "-address", server.url, *flags.split(), file)
    assert (done.returncode, server.requests) == (1, [])
    assert flags.split()[0] in done.stderr


def test_a_forced_stop_is_refused(runner, mock):
    server = mock({})
    done = runner.call("job", "stop", "-force", "-address", server.url, "j")
    assert (done.returncode, server.requests) == (1, [])
    assert "cannot be used with -force" in done.stderr


def test_what_needs_a_cluster_is_sent_without_a_word(runner, mock):
    server = mock(finished_job([]))
    group = {
        "network": {"mode": "bridge"},
        "service": {"name": "s", "port": "80", "connect": {"sidecar_service": {}}},
        "spread": {"attribute": "${node.datacenter}"},
    }
    task = {"driver": "qemu", "config": {"image_path": "disk"}}
    file = runner.write_job({"main": task}, group=group, namespace="mine")
    env = {"NOMAD_TOKEN": TOKEN, "NOMAD_NAMESPACE": "other"}
    done = runner.call(
        "job", "run", "-address", server.url, "-region", "a&b", "-detach", file, env=env
    )
    assert (done.returncode, done.stderr) == (0, "")
    (sent,) = (json.loads(request.body) for request in server.requests if request.body)
    assert sent == runner.json("job", "run", "-output", file)
    for request in server.requests:
        assert request.headers["X-Nomad-Token"] == TOKEN
        assert (request.query["namespace"], request.query["region"]) == ("mine", "a&b")


def test_the_token_is_never_shown_or_redirected(runner, mock):
    elsewhere = mock({"jobs": []})
    for reply, said in (
        ((307, "", ("Location", f"{elsewhere.url}/v1/jobs?t={TOKEN}")), "not followed"),
        ((403, f"token {TOKEN} has expired"), "status 403: token [token] has expired"),
        ((200, '[{"ID": "cut'), "cut short"),
    ):
        server = mock({"jobs": reply})
        done = runner.call(
            "job", "status", "-address", server.url, "-token", TOKEN, env={"NOMAD_TOKEN": "other"}
        )
        assert server.requests[0].headers["X-Nomad-Token"] == TOKEN
        assert (done.returncode, done.stdout) == (1, "")
        assert said in done.stderr
        assert TOKEN not in done.stderr
    assert not elsewhere.requests


def test_certificates(runner, mock):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    for name in ("server", "client"):
        request = f"""openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj
            /CN={name} -addext subjectAltName=DNS:{name}.test -keyout {name}.key -out {name}.pem"""
        subprocess.run(request.split(), cwd=runner.folder, check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=runner.folder / "client.pem")
    tls.load_cert_chain(runner.folder / "server.pem", runner.folder / "server.key")
    tls.verify_mode = ssl.CERT_REQUIRED
    server = mock({"jobs": []}, tls)
    status = ("job", "status", "-address", server.url)
    trust, name = ("-ca-cert", "server.pem"), ("-tls-server-name", "server.test")
    identity = ("-client-cert", "client.pem", "-client-key", "client.key")
    for flags in (trust + name, trust + identity, name + identity):
        assert runner.call(*status, *flags).returncode == 1
    assert not server.requests
    assert runner.must(*status, *trust, *name, *identity) == "No running jobs\n"
    runner.must(*status, *name, *identity, env={"NOMAD_CACERT": "server.pem"})


def test_events_that_nomad_has_dropped_and_logs_that_it_denies_are_owned_up_to(runner, mock):
    events = ["Restarting", "Started", "Terminated"] * 3 + ["Only In A Cluster"]
    server = mock(finished_job(events, logs=(403, "Permission denied")))
    done = runner.call("job", "run", "-address", server.url, runner.write_job(PLAIN))
    assert done.returncode == 0, done.stderr
    assert "some events of main may be missing" in done.stderr
    assert "Only In A Cluster" in done.stderr
    assert done.stderr.count("cannot read the output of main") == 1


def test_a_log_that_is_cut_short_goes_on_where_it_was(runner, mock):
    def frame(text, offset):
        data = base64.b64encode(text.encode()).decode()
        return json.dumps({"Data": data, "File": 'alloc/logs/}".stdout.0', "Offset": offset})

    def logs(request):
        replies = {"0": frame("one\nt", 5) + '{}{"Data":"d2', "4": frame("two\n", 8)}
        is_stdout = request.query["type"] == "stdout"
        return 200, replies[request.query["offset"]] if is_stdout else ""

    server = mock(finished_job(["Received", "Started", "Terminated"], logs=logs))
    done = runner.call("job", "run", "-address", server.url, runner.write_job(PLAIN))
    assert (done.returncode, done.stdout) == (0, "main | one\nmain | two\n")


@pytest.mark.parametrize(("files", "gaps"), [((0, 1), 0), ((3, 4), 1), ((0, 2), 1)])
def test_a_log_file_that_rotation_took_unread_is_owned_up_to(runner, mock, files, gaps):
    def logs(request):
        frames = [{"Data": "eAo=", "File": f"main.stdout.{n}", "Offset": 2} for n in files]
        if request.query["offset"] != "0":
            frames = [{**frames[-1], "Data": "Cg=="}]
        return 200, "".join(map(json.dumps, frames)) if request.query["type"] == "stdout" else ""

    server = mock(finished_job(["Received", "Started", "Terminated"], logs=logs))
    done = runner.call("job", "run", "-address", server.url, runner.write_job(PLAIN))
    assert (done.returncode, done.stdout) == (0, "main | x\n" * 2)
    assert done.stderr.count("log rotation has removed") == gaps


def test_no_line_is_made_of_the_two_sides_of_a_gap(runner, mock):
    def logs(request):
        frames = [{"Data": "eA==", "File": f"main.stdout.{n}", "Offset": 1} for n in (0, 2)]
        frames = frames[int(request.query["offset"]) :]
        return 200, "".join(map(json.dumps, frames)) if request.query["type"] == "stdout" else ""

    server = mock(finished_job(["Received", "Started", "Terminated"], logs=logs))
    assert runner.must("job", "run", "-address", server.url, runner.write_job(PLAIN)) == (
        "main | x\n" * 2
    )


def test_a_log_that_fails_again_after_it_has_recovered_is_owned_up_to_again(runner, mock):
    replies = [(500, "first outage"), (200, ""), (500, "second outage")]

    def logs(request):
        return replies.pop(0) if request.query["type"] == "stdout" else (200, "")

    server = mock(finished_job(["Received", *["Started", "Terminated"] * 2], logs=logs))
    done = runner.call("job", "run", "-address", server.url, runner.write_job(PLAIN))
    assert "first outage" in done.stderr
    assert "second outage" in done.stderr


def test_a_token_that_may_not_list_jobs_can_still_show_and_stop_one(runner, mock):
    job = {"ID": "j", "Type": "batch", "Stop": True, "Periodic": {}}
    parts = {f"job/j/{part}": [] for part in ("allocations", "evaluations", "summary")}
    server = mock({"jobs": (403, "Permission denied"), "job/j": job, **parts})
    for verb, name, code in (("status", "j", 0), ("stop", "j", 0), ("status", "other", 1)):
        done = runner.call("job", verb, "-address", server.url, name)
        assert (done.returncode, "list-jobs" in done.stderr) == (code, True), done.stderr


def test_every_namespace_at_once_will_do_only_for_a_list(runner, mock):
    server = mock({"jobs": []})
    flags = ("-address", server.url, "-namespace", "*")
    for verb, operand in (("run", runner.write_job(PLAIN)), ("status", "j"), ("stop", "j")):
        done = runner.call("job", verb, *flags, operand)
        assert (done.returncode, server.requests) == (1, [])
        assert "one namespace" in done.stderr
    assert runner.must("job", "status", *flags) == "No running jobs\n"


def test_stats_are_not_dropped_from_json_without_a_word(runner, mock):
    done = runner.call("alloc", "status", "-address", mock({}).url, "-json", "-stats")
    assert (done.returncode, "-stats" in done.stderr) == (1, True)


@pytest.mark.parametrize(("status", "code"), [(500, 0), (403, 2)])
def test_only_an_outage_is_waited_out(runner, mock, status, code):
    replies = [[], (status, "No cluster leader")]
    server = mock({**finished_job([]), "job/j/evaluations": lambda _: replies.pop()})
    done = runner.call("job", "run", "-address", server.url, runner.write_job(PLAIN))
    assert done.returncode == code
    assert ("trying again" if code == 0 else "may still be running") in done.stderr


@pytest.mark.parametrize("reply", [(200, '{"EvalID":'), (504, "Gateway Timeout")])
def test_a_submission_with_no_answer_does_not_claim_that_nothing_started(runner, mock, reply):
    server = mock({**finished_job([]), "jobs": reply})
    done = runner.call("job", "run", "-address", server.url, runner.write_job(PLAIN))
    assert done.returncode == 2
    assert "may be running" in done.stderr
