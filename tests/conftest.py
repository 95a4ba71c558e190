import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import BINARY, Runner


@pytest.fixture(scope="session", autouse=True)
def default_signals_for_children():
    """nohup and a shell's `&` ignore signals that tests send. A child inherits no handler."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture
def runner(tmp_path):
    """The built binary, with a project folder and a data dir of its own. Nothing may outlive it."""
    session = Runner(tmp_path)
    yield session
    session.clean_up()


@pytest.fixture
def unprivileged():
    """As `runner`, but never root's. It is in the group of Docker's socket."""
    with tempfile.TemporaryDirectory() as folder:
        session = Runner(Path(folder))
        if os.geteuid() == 0:
            user, socket = 54321, Path("/var/run/docker.sock")
            groups = [socket.stat().st_gid] if socket.exists() else []
            session.identity = {"user": user, "group": user, "extra_groups": groups}
            # Root's build folder may be closed to others.
            session.identity["executable"] = shutil.copy(BINARY, folder)
            session.env["HOME"] = folder
            os.chown(folder, user, user)
        yield session
        session.clean_up()


@pytest.fixture(scope="session")
def docker():
    """Skips, or under CI fails, unless Docker runs and has the images of scripts/test-images."""
    command = ["docker", "image", "inspect", "busybox:1", "alpine:3.8"]
    if not shutil.which("docker") or subprocess.run(command, capture_output=True).returncode != 0:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs Docker and the images that scripts/test-images makes")


def pytest_unconfigure(config):
    """Ends the output with the totals, in a form that never varies."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput") or not reporter.stats:
        return

    def tests(*outcomes):
        return {report.nodeid for name in outcomes for report in reporter.stats.get(name, [])}

    # A test that passes and then fails to clean up has failed.
    failed = tests("failed", "error")
    if skipped := tests("skipped"):
        reporter.write_line(f"{len(skipped)} skipped, for the reasons above")
    reporter.write_line(f"{len(tests('passed') - failed)} passed, {len(failed)} failed")
