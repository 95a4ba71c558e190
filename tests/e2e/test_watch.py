"""`job run -watch`."""

import signal

import pytest
from harness import FOREVER, NO_RETRIES, sh, until


def serving(word):
    return sh(f"echo {word} >> trace; {FOREVER}")


def save(runner, word, **job):
    return runner.write_job({"db": serving("db"), "app": serving(word)}, type="service", **job)


def until_trace(runner, *words):
    until(lambda: sorted(runner.lines()) == sorted(words), words)


def until_said(process, text):
    assert any(text in line for line in process.stderr), f"it never said {text}"


@pytest.fixture
def watcher(runner):
    process = runner.start("job", "run", "-watch", save(runner, "one"))
    until_trace(runner, "db", "one")
    return process


def test_a_save_restarts_only_the_task_that_changed(runner, watcher):
    save(runner, "two")
    until_trace(runner, "db", "one", "two")
    assert (len(runner.allocs()), runner.task("db")["Restarts"]) == (1, 0)
    watcher.send_signal(signal.SIGINT)
    watcher.communicate()
    assert (watcher.returncode, runner.task_processes()) == (130, [])


def test_saves_by_rename_are_seen_each_time(runner, watcher):
    for word in ("two", "three"):
        (runner.folder / save(runner, word, file="j.toml.new")).rename(runner.folder / "j.toml")
        until(lambda word=word: word in runner.lines())
    until_trace(runner, "db", "one", "two", "three")


def test_a_broken_save_prints_the_error_and_leaves_the_job_running(runner, watcher):
    (runner.folder / "j.toml").write_text("[job\n")
    until_said(watcher, "j.toml:1:")
    save(runner, "two", name="other", file="j.toml")
    until_said(watcher, 'names another job, "other"')
    assert runner.task("app")["State"] == "running"
    save(runner, "three")
    until_trace(runner, "db", "one", "three")


DELAY_MODE = {"restart": {"mode": "delay", "attempts": 1, "delay": "1h", "interval": "2h"}}
TYPO = sh("", config={"command": "no-such-command"})


def test_in_delay_mode_a_typo_in_the_command_spares_the_other_tasks(runner):
    process = runner.start("job", "run", "-watch", save(runner, "one", group=DELAY_MODE))
    until_trace(runner, "db", "one")
    runner.write_job({"db": serving("db"), "app": TYPO}, type="service", group=DELAY_MODE)
    until_said(process, "Driver Failure")
    assert runner.events("app")[-1] == "Restarting"
    save(runner, "two", group=DELAY_MODE)
    until_trace(runner, "db", "one", "two")
    assert (len(runner.allocs()), runner.task("db")["Restarts"]) == (1, 0)


def test_in_delay_mode_a_command_that_never_started_still_fails(runner):
    done = runner.call("job", "run", "-ci", runner.write_job({"app": TYPO}, group=DELAY_MODE))
    assert (done.returncode, runner.events("app")[-1]) == (2, "Not Restarting")


def test_a_var_file_is_watched_too(runner):
    file = runner.folder / save(runner, "${var.word}")
    file.write_text(file.read_text() + "[variable.word]\n")
    (runner.folder / "vars.hcl").write_text('word = "one"\n')
    runner.start("job", "run", "-watch", "-var-file", "vars.hcl", file)
    until_trace(runner, "db", "one")
    (runner.folder / "vars.hcl").write_text('word = "two"\n')
    until_trace(runner, "db", "one", "two")


def test_a_batch_job_that_has_ended_runs_again_on_a_save(runner):
    file = runner.write_job({"t": sh("exit 3")}, group=NO_RETRIES)
    process = runner.start("job", "run", "-watch", file)
    until_said(process, "Waiting for the next save")
    runner.write_job({"t": sh("true")})
    until_said(process, 'Job "j" succeeded')
    process.terminate()
    assert process.wait() == 143


def test_a_stop_from_elsewhere_ends_the_watch(runner, watcher):
    runner.must("job", "stop", "j")
    watcher.communicate()
    assert watcher.returncode == 2
