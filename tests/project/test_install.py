"""Each way to install gives a copy that works away from the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BINARY, PATIENCE_S, ROOT

BUILD = Path(BINARY).parent


def output(*command, **options):
    return subprocess.check_output(command, text=True, stdin=subprocess.DEVNULL, **options)


def check_installed(prefix, runner):
    shutil.copy(ROOT / "examples/hello.toml", runner.folder)
    said = output(
        *(prefix / "bin/runner", "job", "run", "hello.toml"),
        cwd=runner.folder,
        env={**runner.env, "RUNNER_DATA_DIR": str(runner.data_dir)},
        timeout=PATIENCE_S,
    )
    assert "hello" in said.lower()
    assert runner.json("job", "status", "-json")[0]["Status"] == "dead"

    (unit,) = prefix.glob("*/systemd/user/runner.service")
    assert "system resume" in unit.read_text()
    assert "\nSuccessExitStatus=1\n" in unit.read_text()
    for completion in (
        "bash-completion/completions/runner",
        "zsh/*/_runner",
        "fish/vendor_completions.d/runner.fish",
    ):
        (file,) = (prefix / "share").glob(completion)
        assert "runner" in file.read_text()
    pages = {page.name.removesuffix(".gz") for page in prefix.glob("share/man/man?/*")}
    assert pages == {source.stem for source in ROOT.glob("man/*.scd")}


def test_meson_install(runner):
    stage = runner.folder / "stage"
    output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", stage)
    (binary,) = stage.glob("**/bin/runner")
    check_installed(binary.parents[1], runner)


def test_the_tarball_and_the_deb(runner):
    env = {**os.environ, "RUNNER_BUILD_DIR": str(BUILD), "DEBFULLNAME": "", "DEBEMAIL": ""}
    tarball, *deb = output(ROOT / "scripts/package", runner.folder, env=env).splitlines()

    output("tar", "-xf", tarball, cwd=runner.folder)
    check_installed(Path(tarball.removesuffix(".tar.gz")), runner)

    if not deb:
        pytest.skip("needs dpkg-deb")
    output("dpkg-deb", "--extract", *deb, runner.folder / "deb")
    check_installed(runner.folder / "deb/usr", runner)
    unit = runner.folder / "deb/usr/lib/systemd/user/runner.service"
    assert "ExecStart=/usr/bin/runner system resume" in unit.read_text()
    assert output("dpkg-deb", "--field", *deb, "Maintainer") == "Local build <none@invalid>\n"
    depends = output("dpkg-deb", "--field", *deb, "Depends")
    for name in ("libc6", "libcurl4", "libarchive13", "libssl3", "tzdata"):
        assert name in depends
