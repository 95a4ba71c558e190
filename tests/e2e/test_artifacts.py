"""Artifacts, from a server on loopback and a repository in the test's folder."""

import functools
import hashlib
import http.server
import io
import os
import ssl
import subprocess
import tarfile
import threading
import zipfile

import pytest
from harness import container, sh, until


class Site(http.server.ThreadingHTTPServer):
    """Serves a folder. A request for "slow" is held until the test ends."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append(self)
            if self.path == "/slow":
                self.server.is_over.wait()
            else:
                super().do_GET()

        def log_message(self, *_):
            pass

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), functools.partial(self.Handler, directory=folder))
        self.folder = folder
        self.requests = []
        self.is_over = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def use_tls(self):
        """Returns the file of its self-signed certificate."""
        key, certificate = self.folder / "key.pem", self.folder / "certificate.pem"
        make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test"
        make += " -addext subjectAltName=IP:127.0.0.1"
        files = ["-keyout", key, "-out", certificate]
        subprocess.run([*make.split(), *files], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = self.url.replace("http", "https")
        return certificate


@pytest.fixture
def site(tmp_path):
    (tmp_path / "www").mkdir()
    (tmp_path / "www/a.txt").write_text("hello")
    with Site(tmp_path / "www") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.is_over.set()
        server.shutdown()


def run(runner, artifact, script="cat a.txt", env=None, **fields):
    task = sh(f'cd "$NOMAD_TASK_DIR"; {script}', artifact=artifact, **fields)
    return runner.call("job", "run", "-ci", runner.write_job({"t": task}), env=env)


def check_prints(done, text):
    assert done.returncode == 0, done.stderr
    assert text in done.stdout


def write_tar(path, name, data, mode="w"):
    with tarfile.open(path, mode) as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))


def test_run_time_names_work_in_the_source_options_and_headers(runner, site):
    artifact = {
        "source": site.url + "/${NOMAD_META_name}.txt",
        "options": {"checksum": "sha256:${NOMAD_META_sum}"},
        "headers": {"X-Task": "${NOMAD_TASK_NAME}"},
    }
    meta = {"name": "a", "sum": hashlib.sha256(b"hello").hexdigest()}
    check_prints(run(runner, artifact, meta=meta), "hello")
    assert site.requests[0].headers["X-Task"] == "t"


def test_a_wrong_checksum_fails_the_task_before_it_starts(runner, site):
    done = run(runner, {"source": f"{site.url}/a.txt?checksum=md5:{'0' * 32}"})
    assert done.returncode == 2
    assert "checksums did not match" in done.stderr
    assert "hello" not in done.stdout


@pytest.mark.parametrize("compression", ["gz", "bz2", "xz"])
def test_a_tar_file_is_unpacked(runner, site, compression):
    write_tar(site.folder / f"a.tar.{compression}", "é/a.txt", b"packed", f"w:{compression}")
    done = run(runner, {"source": f"{site.url}/a.tar.{compression}"}, "cat é/a.txt")
    check_prints(done, "packed")


def test_a_zip_file_keeps_its_names_and_modes(runner, site):
    with zipfile.ZipFile(site.folder / "a.zip", "w") as archive:
        entry = zipfile.ZipInfo("bin/café")
        entry.external_attr = 0o100755 << 16
        archive.writestr(entry, "#!/bin/sh\necho zipped\n", zipfile.ZIP_DEFLATED)
    check_prints(run(runner, {"source": f"{site.url}/a.zip"}, "bin/café"), "zipped")


def test_a_zip_file_with_a_changed_byte_is_refused(runner, site):
    packed = site.folder / "a.zip"
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.txt", "hello")
    packed.write_bytes(packed.read_bytes().replace(b"hello", b"jello"))
    done = run(runner, {"source": f"{site.url}/a.zip"})
    assert done.returncode == 2
    assert "bad CRC" in done.stderr


def test_a_template_can_come_from_an_artifact(runner, site):
    (site.folder / "a.tpl").write_text("{{ multiply 6 7 }}!")
    template = {"source": "local/a.tpl", "destination": "local/a.txt"}
    check_prints(run(runner, {"source": f"{site.url}/a.tpl"}, template=template), "42!")


def test_an_archive_that_climbs_out_is_refused_and_not_tried_again(runner, site):
    write_tar(site.folder / "a.tar", "../../../../../escaped", b"x")
    task = sh("true", artifact={"source": f"{site.url}/a.tar"})
    group = {"restart": {"attempts": 2, "delay": "0s"}, "reschedule": {"attempts": 0}}
    done = runner.call("job", "run", runner.write_job({"t": task}, group=group))
    assert done.returncode == 2
    assert "leads outside the destination" in done.stderr
    assert len(site.requests) == 1
    assert list(runner.folder.rglob("escaped")) == []


def test_https_needs_a_trusted_certificate_unless_insecure(runner, site):
    certificate = site.use_tls()
    artifact = {"source": f"{site.url}/a.txt"}
    refused = run(runner, artifact)
    assert refused.returncode == 2
    assert "certificate" in refused.stderr
    check_prints(run(runner, {**artifact, "insecure": True}), "hello")
    check_prints(run(runner, artifact, env={"SSL_CERT_FILE": str(certificate)}), "hello")


def test_a_git_source_gives_the_ref_asked_for(runner):
    script = """git init -q repo; cd repo; git config user.name t; git config user.email t@t.test
        echo first > a.txt; git add .; git commit -qm 1; git tag v1
        echo second > a.txt; git commit -qam 2"""
    subprocess.run(["sh", "-ec", script], cwd=runner.folder, check=True)
    artifact = {"source": f"git::file://{runner.folder}/repo", "options": {"ref": "v1"}}
    check_prints(run(runner, artifact), "first")


def test_a_stop_ends_a_download(runner, site):
    task = sh("touch started", artifact={"source": f"{site.url}/slow"})
    runner.must("job", "run", "-detach", runner.write_job({"t": task}))
    until(lambda: site.requests, "the request")
    runner.must("job", "stop", "j")
    runner.until_nothing_is_left()
    assert runner.task("t")["State"] == "dead"
    assert "Started" not in runner.events("t")


@pytest.mark.parametrize(
    ("source", "cause"),
    [("s3::https://bucket.test/a", "from s3"), ("git::https://git.test/a?reff=v1", 'not "reff"')],
)
def test_validate_refuses_a_source_that_cannot_work(runner, source, cause):
    task = sh("true", artifact={"source": source})
    done = runner.call("job", "validate", runner.write_job({"t": task}))
    assert done.returncode == 1
    assert cause in done.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
@pytest.mark.usefixtures("docker")
def test_chown_heeds_a_named_group(runner, site):
    artifact = {"source": site.url + "/a.txt", "chown": True}
    task = container("stat -c %u:%g /local/a.txt", user="1234:root", artifact=artifact)
    check_prints(runner.call("job", "run", "-ci", runner.write_job({"t": task})), "| 1234:0\n")
