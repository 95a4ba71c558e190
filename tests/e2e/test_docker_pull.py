"""Pulls and loads. Every registry here is started by the test, on loopback."""

import base64
import gzip
import hashlib
import http.server
import io
import json
import os
import re
import shutil
import socket
import subprocess
import tarfile
import threading
import urllib.request
import uuid
from pathlib import Path

import pytest
from containers import docker_cli, messages, output_of
from harness import NO_RETRIES, container, hook, is_alive, sh, until

pytestmark = pytest.mark.usefixtures("docker")

USER, PASSWORD = "ali", "open-sesame"
PASSWORD_IN_BCRYPT = "$2b$04$FK6XuCT.zPYspv8YwNr/a.8TCI1EjyYMsa6mDh9q7wqfY7qI4zpdm"
BASIC = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
MANIFEST_TYPE = "application/vnd.docker.distribution.manifest.v2+json"


def digest(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()


def tar_of(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o755
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


class Image:
    """One that no engine has seen: a shell, and a file /name that holds its name."""

    def __init__(self, is_damaged=False):
        self.name = f"app-{uuid.uuid4().hex}"
        shell = Path(shutil.which("busybox")).read_bytes()
        self.tar = tar_of({"bin/sh": shell, "name": f"{self.name}\n".encode()})
        self.layer = gzip.compress(self.tar, compresslevel=1)
        rootfs = {"type": "layers", "diff_ids": [digest(b"other" if is_damaged else self.tar)]}
        architecture = docker_cli("version", "-f", "{{.Server.Arch}}")
        config = {"os": "linux", "architecture": architecture, "rootfs": rootfs, "config": {}}
        self.config = json.dumps(config).encode()

    def manifest(self):
        def entry(kind, data):
            return {
                "mediaType": f"application/vnd.docker.{kind}",
                "size": len(data),
                "digest": digest(data),
            }

        parts = {
            "config": entry("container.image.v1+json", self.config),
            "layers": [entry("image.rootfs.diff.tar.gzip", self.layer)],
        }
        return json.dumps({"schemaVersion": 2, "mediaType": MANIFEST_TYPE, **parts}).encode()


class Registry:
    def __init__(self, address):
        self.address = address
        self.pushed = []

    def send(self, method, url, data=b"", kind="application/octet-stream"):
        headers = {"Authorization": f"Basic {BASIC}", "Content-Type": kind}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(url, data, headers, method=method)) as response:
            return response.headers

    def push(self, image):
        base = f"http://{self.address}/v2/{image.name}"
        for blob in (image.config, image.layer):
            upload = self.send("POST", f"{base}/blobs/uploads/")["Location"]
            self.send("PUT", f"{upload}&digest={digest(blob)}", blob)
        self.send("PUT", f"{base}/manifests/latest", image.manifest(), MANIFEST_TYPE)
        self.pushed.append(f"{self.address}/{image.name}")
        return self.pushed[-1]


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    if not shutil.which("docker-registry"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs docker-registry")
    folder = tmp_path_factory.mktemp("registry")
    (folder / "users").write_text(f"{USER}:{PASSWORD_IN_BCRYPT}\n")
    settings = {
        "version": "0.1",
        "storage": {"filesystem": {"rootdirectory": str(folder / "blobs")}},
        "http": {"addr": "127.0.0.1:0"},
        "auth": {"htpasswd": {"realm": "test", "path": str(folder / "users")}},
    }
    (folder / "config.yml").write_text(json.dumps(settings))
    with (folder / "log").open("w") as log:
        command = ["docker-registry", "serve", folder / "config.yml"]
        server = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        found = until(lambda: re.search(r"listening on ([\d.:]+)", (folder / "log").read_text()))
        started = Registry(found[1])
        yield started
        docker_cli("rmi", *started.pushed, check=False)
    finally:
        server.kill()
        server.wait()


def job_for(runner, image, user_config=None, **config):
    """A job that prints its image's name, for a user with that config.json."""
    (runner.folder / "config.json").write_text(json.dumps(user_config or {}))
    runner.env["DOCKER_CONFIG"] = str(runner.folder)
    runner.env["PATH"] += f":{runner.folder}"
    task = container("read name < /name; echo $name", {"image": image, **config})
    return runner.write_job({"t": task}, group=NO_RETRIES)


def write_helper(runner, script):
    helper = runner.folder / "docker-credential-test"
    helper.write_text(f"#!/bin/sh\n{script}\n")
    helper.chmod(0o755)


def failure_of(runner, job):
    done = runner.call("job", "run", job)
    assert done.returncode == 2, done.stderr
    assert "Started" not in runner.events("t")
    return done.stderr


def test_an_image_is_pulled_once_with_the_tasks_auth_and_again_when_forced(runner, registry):
    image = Image()
    name = registry.push(image)
    auth = {"username": USER, "password": PASSWORD}

    done = runner.call("job", "run", job_for(runner, name, auth=auth))
    assert done.returncode == 0, done.stderr
    assert output_of(runner, "t") == f"{image.name}\n"
    assert "Downloading image" in messages(runner, "t")
    assert PASSWORD not in done.stderr

    refusal = failure_of(runner, job_for(runner, name, force_pull=True))
    assert f"Failed to pull `{name}`" in refusal
    assert docker_cli("images", "-q", name)


def test_the_login_in_the_users_config_is_used(runner, registry):
    auths = {"other.example": {"auth": "!"}, f"http://{registry.address}": {"auth": BASIC}}
    runner.must("job", "run", job_for(runner, registry.push(Image()), {"auths": auths}))


def test_a_registrys_own_helper_comes_before_the_store(runner, registry):
    login = json.dumps({"Username": USER, "Secret": PASSWORD})
    write_helper(runner, f"[ \"$1 $(cat)\" = 'get {registry.address}' ] && echo '{login}'")
    user_config = {"credsStore": "absent", "credHelpers": {registry.address: "test"}}
    runner.must("job", "run", job_for(runner, registry.push(Image()), user_config))


def test_a_broken_helper_stops_the_pull_unless_auth_may_fail(runner, registry):
    write_helper(runner, "echo keyring is locked >&2; exit 1")
    name, user_config = f"{registry.address}/app", {"credsStore": "test"}
    assert "keyring is locked" in failure_of(runner, job_for(runner, name, user_config))
    softly = job_for(runner, name, user_config, auth_soft_fail=True)
    assert "no basic auth credentials" in failure_of(runner, softly)


def test_a_stop_ends_a_helper_that_hangs(runner):
    write_helper(runner, f"echo $$ > '{runner.folder}/pid'; exec sleep 600")
    job = job_for(runner, "127.0.0.1:1/app", {"credsStore": "test"}, auth_soft_fail=True)
    runner.must("job", "run", "-detach", job)
    (pid,) = until(lambda: runner.lines("pid"))
    runner.must("job", "stop", "j")
    assert not is_alive(pid)
    assert "Downloading image" not in messages(runner, "t")


def test_an_error_after_the_pull_has_begun_fails_the_task(runner, registry):
    name = registry.push(Image(is_damaged=True))
    job = job_for(runner, name, auth={"username": USER, "password": PASSWORD})
    assert f"Failed to pull `{name}`" in failure_of(runner, job)


@pytest.fixture
def stalling_image():
    """The name of an image whose registry sends half of its layer, and then waits."""
    image, is_over = Image(), threading.Event()
    blobs = {digest(image.config): image.config, digest(image.layer): image.layer}

    class Handler(http.server.BaseHTTPRequestHandler):
        def handle(self):
            if self.connection.recv(1, socket.MSG_PEEK).isalpha():  # The engine tries TLS first.
                super().handle()

        def do_HEAD(self):
            body = blobs.get(self.path.rpartition("/")[2], image.manifest())
            self.send_response(200)
            self.send_header("Content-Type", MANIFEST_TYPE)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Docker-Content-Digest", digest(body))
            self.end_headers()
            return body

        def do_GET(self):
            body = self.do_HEAD()
            self.wfile.write(body[: len(body) // 2] if body is image.layer else body)
            if body is image.layer:
                is_over.wait()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}/{image.name}"
        is_over.set()
        server.shutdown()


def test_a_slow_pull_reports_progress_and_ends_with_a_stop(runner, stalling_image):
    runner.must("job", "run", "-detach", job_for(runner, stalling_image))
    until(lambda: any("Pulled 0/1 layers" in message for message in messages(runner, "t")))
    runner.must("job", "stop", "j")
    runner.until_nothing_is_left()
    assert "Started" not in runner.events("t")


def test_a_pull_ends_at_its_timeout(runner, stalling_image):
    job = job_for(runner, stalling_image, image_pull_timeout="200ms")
    assert "longer than image_pull_timeout, which is 200ms" in failure_of(runner, job)


def test_an_image_is_loaded_from_an_archive(runner):
    image = Image()
    name = f"127.0.0.1:1/{image.name}:1"
    index = json.dumps([{"Config": "c.json", "RepoTags": [name], "Layers": ["l.tar"]}]).encode()
    archive = tar_of({"manifest.json": index, "c.json": image.config, "l.tar": image.tar})
    (runner.folder / "app.tar").write_bytes(archive)
    tasks = {
        "fetch": sh("cp app.tar $NOMAD_ALLOC_DIR", **hook("prestart")),
        "t": container(
            "read name < /name; echo $name", {"image": name, "load": "../../alloc/app.tar"}
        ),
    }
    try:
        runner.must("job", "run", runner.write_job(tasks, group=NO_RETRIES))
        assert output_of(runner, "t") == f"{image.name}\n"
    finally:
        docker_cli("rmi", name, check=False)
