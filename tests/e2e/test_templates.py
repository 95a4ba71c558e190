"""Templates that follow variables and services."""

import json
from pathlib import Path

import pytest
from harness import FOREVER, NO_RETRIES, hook, sh, until

VALUE = '{{ with nomadVar "app" }}{{ .word }}{{ end }}'
RECORD = 'echo "{} $(cat "$NOMAD_TASK_DIR/out")" >> "$RUNNER_JOB_DIR/trace"'


def template(data=VALUE, **fields):
    return {"destination": "local/out", "data": data, **fields}


def watcher(*templates):
    """Notes its file in the trace when it starts and when it gets SIGHUP."""
    script = f"trap '{RECORD.format('signal')}' HUP; {RECORD.format('start')}; {FOREVER}"
    return sh(script, template=list(templates), kill_signal="SIGTERM")


def serve(runner, task, first_line="start one"):
    runner.must("job", "run", "-detach", runner.write_job({"t": task}, type="service"))
    until_trace(runner, first_line)


def until_trace(runner, *lines):
    until(lambda: len(runner.lines()) >= len(lines), lines)
    assert runner.lines() == list(lines)


def put(runner, word):
    runner.must("var", "put", "-force", "app", f"word={word}")


def rendered(runner, name="out"):
    return runner.must("alloc", "fs", runner.allocs()[-1]["ID"], f"t/local/{name}")


def messages(runner):
    return "\n".join(event["DisplayMessage"] for event in runner.task("t").get("Events", []))


def test_change_mode_restart_starts_the_task_on_the_new_text(runner):
    put(runner, "one")
    serve(runner, watcher(template()))
    put(runner, "two")
    until_trace(runner, "start one", "start two")
    assert "Restart Signaled" in runner.events("t")
    assert len(runner.allocs()) == 1


def test_change_mode_signal_leaves_the_task_running(runner):
    put(runner, "one")
    serve(runner, watcher(template(change_mode="signal", change_signal="SIGHUP")))
    put(runner, "two")
    until_trace(runner, "start one", "signal two")
    assert runner.task("t")["Restarts"] == 0


def test_change_mode_script_runs_beside_the_task(runner):
    put(runner, "one")
    script = {"command": "sh", "args": ["-c", RECORD.format("script")]}
    serve(runner, watcher(template(change_mode="script", change_script=script)))
    put(runner, "two")
    until_trace(runner, "start one", "script two")
    assert runner.task("t")["Restarts"] == 0


def test_a_failing_change_script_can_fail_the_task(runner):
    put(runner, "one")
    script = {"command": "sh", "args": ["-c", "exit 3"], "fail_on_error": True}
    task = watcher(template(change_mode="script", change_script=script))
    run = runner.start("job", "run", runner.write_job({"t": task}, group=NO_RETRIES))
    until_trace(runner, "start one")
    put(runner, "two")
    run.communicate()
    assert run.returncode != 0
    assert runner.task("t")["Failed"]


def test_change_mode_noop_only_rewrites_the_file_and_once_not_even_that(runner):
    put(runner, "one")
    once = template(destination="local/once", once=True)
    serve(runner, watcher(once, template(change_mode="noop")))
    for word in ("two", "three"):
        put(runner, word)
        until(lambda word=word: rendered(runner) == word)
    assert rendered(runner, "once") == "one"
    assert runner.lines() == ["start one"]
    assert runner.events("t")[-1] == "Started"


def test_a_change_that_leaves_the_text_alone_does_nothing(runner):
    put(runner, "one")
    witness = template('{{ keyOrDefault "other" "" }}', destination="local/w", change_mode="noop")
    serve(runner, watcher(template(), witness))
    put(runner, "one")
    for value in ("x", "y"):
        runner.must("var", "put", "-force", "other", f"value={value}")
        until(lambda value=value: rendered(runner, "w") == value)
    assert runner.events("t")[-1] == "Started"
    assert runner.lines() == ["start one"]


@pytest.mark.parametrize(
    ("lookup", "provider", "mode", "verb"),
    [("service", "nomad", "restart", "start"), ("nomadService", "consul", "signal", "signal")],
)
def test_a_template_follows_another_jobs_service(runner, lookup, provider, mode, verb):
    data = f'[{{{{ range {lookup} "db" }}}}{{{{ .Address }}}}:{{{{ .Port }}}}{{{{ end }}}}]'
    signal = {"change_signal": "SIGHUP"} if mode == "signal" else {}
    serve(runner, watcher(template(data, change_mode=mode, **signal)), "start []")

    group = {
        "network": {"port": {"db": {}}},
        "service": {"name": "db", "port": "db", "provider": provider},
    }
    db = sh(f"echo $NOMAD_ADDR_db > address; {FOREVER}", kill_signal="SIGTERM")
    file = runner.write_job({"db": db}, name="db", type="service", group=group)
    runner.must("job", "run", "-detach", file)
    (address,) = until(lambda: runner.lines("address"))
    until_trace(runner, "start []", f"{verb} [{address}]")

    runner.must("job", "stop", "db")
    until_trace(runner, "start []", f"{verb} [{address}]", f"{verb} []")


def test_a_task_waits_for_a_missing_variable_and_says_how_to_set_it(runner):
    job = runner.write_job({"t": sh(RECORD.format("start"), template=template())})
    run = runner.start("job", "run", job)
    until(lambda: "runner var put app" in messages(runner), "the advice")
    assert runner.task("t")["State"] == "pending"

    put(runner, "one")
    _, errors = run.communicate()
    assert run.returncode == 0, errors
    assert runner.lines() == ["start one"]


def test_a_task_that_waits_for_a_variable_can_be_stopped(runner):
    runner.must("job", "run", "-detach", runner.write_job({"t": watcher(template())}))
    until(lambda: "runner var put app" in messages(runner), "the advice")
    runner.must("job", "stop", "j")
    assert runner.task("t")["State"] == "dead"
    assert runner.lines() == []


def test_under_ci_a_missing_variable_fails_at_once(runner):
    done = runner.call("job", "run", "-ci", runner.write_job({"t": watcher(template())}))
    assert done.returncode == 2
    assert "runner var put app" in done.stderr
    assert runner.lines() == []


def test_env_templates_set_variables_anew_on_a_restart(runner):
    put(runner, "a #b")
    data = '{{ with nomadVar "app" }}WORD={{ .word | toJSON }}{{ end }}'
    task = sh(f'echo "$WORD" >> trace; {FOREVER}', template=template(data, env=True))
    serve(runner, task, "a #b")
    put(runner, 'c"$d')
    until_trace(runner, "a #b", 'c"$d')


def test_values_stay_out_of_events_status_and_the_process_list(runner):
    secret = f"hunter2-{runner.folder.parent.name}"
    runner.must("var", "put", "app", "-", input=json.dumps({"word": secret}))
    tasks = {
        "t": watcher(template(), template(f"WORD={VALUE}", destination="secrets/env", env=True)),
    }
    runner.must("job", "run", "-detach", runner.write_job(tasks, type="service"))
    until_trace(runner, f"start {secret}")

    alloc = runner.allocs()[-1]["ID"]
    shown = [
        runner.must("alloc", "status", "-verbose", alloc),
        runner.must("alloc", "status", "-json", alloc),
        runner.must("job", "status", "-verbose", "j"),
        runner.must("job", "inspect", "j"),
        (runner.data_dir / "supervisor.log").read_text(),
    ]
    for pid in runner.processes():
        shown.append(Path(f"/proc/{pid}/cmdline").read_text())
    assert [text for text in shown if secret in text] == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"data": '\n{{ (nomadVar "app").word | parseInt }}'}, "local/out:2:28: parseInt"),
        ({"env": True}, "local/out: line 1: expected NAME=value"),
    ],
)
def test_a_failing_template_names_the_place_and_not_the_value(runner, fields, cause):
    put(runner, "hunter2")
    done = runner.call("job", "run", "-ci", runner.write_job({"t": watcher(template(**fields))}))
    assert done.returncode == 2
    assert cause in done.stderr
    assert "hunter2" not in done.stderr


def test_validate_reports_an_unknown_function(runner):
    job = runner.write_job({"t": watcher(template("{{ nomadVarr 1 }}"))})
    done = runner.call("job", "validate", job)
    assert done.returncode == 1
    assert 'function "nomadVarr" not defined' in done.stderr


def test_a_broken_template_starts_nothing_unless_the_run_is_detached(runner):
    job = runner.write_job({"t": watcher(template("{{ nomadVarr 1 }}"))}, group=NO_RETRIES)
    assert runner.call("job", "run", job).returncode == 1
    assert runner.allocs() == []

    assert "nomadVarr" in runner.call("job", "run", "-detach", job).stderr
    runner.until_task("t", "dead")
    assert "Template failed" in messages(runner)


def test_a_poststop_task_that_lacks_a_variable_does_not_hold_up_a_stop(runner):
    tasks = {"main": sh(FOREVER), "t": sh("true", template=template(), **hook("poststop"))}
    runner.must("job", "run", "-detach", runner.write_job(tasks))
    runner.must("job", "stop", "j")
    assert runner.task("t")["Failed"]
    assert "runner var put app" in messages(runner)
