"""The commands that change a job that is already there."""

import signal

import pytest
from harness import FOREVER, UNTIL_GO, hook, is_alive, sh, until

FAST_UPDATES = {"update": {"min_healthy_time": "1ms"}}


def traced(name):
    return sh(f"echo {name} >> trace; {FOREVER}")


def run_service(runner, tasks, **group):
    runner.must(
        "job", "run", runner.write_job(tasks, type="service", group={**FAST_UPDATES, **group})
    )
    return runner.allocs()[-1]["ID"]


def statuses(runner):
    return sorted(alloc["ClientStatus"] for alloc in runner.allocs())


def refusal(runner, *words):
    done = runner.call(*words)
    assert done.returncode == 1, done.stderr
    return done.stderr


def test_stop_returns_when_everything_is_gone_and_start_undoes_it(runner):
    run_service(
        runner,
        {
            "main": sh(f"echo $$ >> pids; {FOREVER}"),
            "post": sh(f"touch began; {UNTIL_GO}; touch ended", **hook("poststop")),
        },
    )
    until(lambda: runner.lines("pids"))
    stop = runner.start("job", "stop", "j")
    runner.until_file("began")
    assert stop.poll() is None
    runner.touch("go")
    assert stop.wait(60) == 0
    assert (runner.folder / "ended").exists()
    assert not is_alive(runner.lines("pids")[0])
    assert "dead (stopped)" in runner.must("job", "status", "j")
    runner.must("job", "stop", "j")
    assert "runner job start j" in refusal(runner, "job", "restart", "j")

    runner.must("job", "start", "j")
    assert statuses(runner) == ["complete", "running"]
    assert "unchanged" in runner.call("job", "start", "j").stderr


def test_one_mistyped_name_stops_nothing(runner):
    run_service(runner, {"main": traced("main")})
    assert 'no job "nope"' in refusal(runner, "job", "stop", "j", "nope")
    assert "empty" in refusal(runner, "job", "stop", "")
    assert statuses(runner) == ["running"]


def test_restart(runner):
    alloc = run_service(
        runner, {"init": sh("echo init >> trace", **hook("prestart")), "main": traced("main")}
    )
    expected = ["init", "main"]

    def has_settled():
        return runner.lines() == expected and runner.task("init")["State"] == "dead"

    for words, more in [
        (["alloc", "restart", alloc], ["main"]),
        (["job", "restart", "-task", "init", "j"], ["init"]),
        (["alloc", "restart", "-all-tasks", alloc], ["init", "main"]),
        (["job", "restart", "-group", "g", "j"], ["main"]),
    ]:
        until(has_settled, expected)
        runner.must(*words)
        expected.extend(more)
    until(has_settled, expected)
    assert "job restart -task init" in refusal(runner, "alloc", "restart", alloc, "init")
    assert 'did you mean "main"' in refusal(runner, "job", "restart", "-task", "mian", "j")
    assert len(runner.allocs()) == 1

    runner.must("job", "restart", "-reschedule", "j")
    until(lambda: statuses(runner) == ["complete", "running"])


def test_restart_returns_once_the_old_process_has_ended(runner):
    slow = f"trap 'touch asked; {UNTIL_GO}; exit' INT; echo $$ >> pids; {FOREVER}"
    alloc = run_service(runner, {"main": sh(slow, kill_timeout="30s")})
    [pid] = until(lambda: runner.lines("pids"))
    restart = runner.start("alloc", "restart", alloc)
    runner.until_file("asked")
    assert restart.poll() is None
    runner.touch("go")
    assert restart.wait(60) == 0
    assert not is_alive(pid)


def test_signal(runner):
    alloc = run_service(runner, {"main": sh(f"trap 'touch got' HUP; touch set; {FOREVER}")})
    runner.until_file("set")
    assert 'no signal "SIGHPU"' in refusal(runner, "alloc", "signal", "-s", "SIGHPU", alloc)
    runner.must("alloc", "signal", "-s", "hup", alloc, "main")
    runner.until_file("got")
    runner.must("alloc", "signal", alloc)
    until(lambda: "Terminated" in runner.events("main"))
    assert signal.SIGKILL in [event["Signal"] for event in runner.task("main")["Events"]]


def test_scale(runner):
    run_service(runner, {"main": traced("main")})
    runner.must("job", "scale", "j", "3")
    assert statuses(runner) == ["running"] * 3
    runner.must("job", "scale", "j", "g", "1")
    until(lambda: statuses(runner) == ["complete", "complete", "running"])
    assert "whole number" in refusal(runner, "job", "scale", "j", "-1")
    assert 'no group "h"' in refusal(runner, "job", "scale", "j", "h", "2")


def test_history_inspect_and_revert(runner):
    for word in ("old", "new"):
        run_service(runner, {"main": sh(f"echo $WORD >> trace; {FOREVER}", env={"WORD": word})})
        until(lambda word=word: word in runner.lines())
    assert '+/- Env[WORD]: "old" => "new"' in runner.must("job", "history", "-p", "j")
    assert "current version" in refusal(runner, "job", "revert", "j", "1")
    assert "no version 7" in refusal(runner, "job", "revert", "j", "7")

    runner.must("job", "revert", "j", "0")
    until(lambda: runner.lines() == ["old", "new", "old"])
    assert [job["Version"] for job in runner.json("job", "history", "-json", "j")] == [2, 1, 0]
    job = runner.json("job", "inspect", "-version", "1", "j")["Job"]
    assert job["TaskGroups"][0]["Tasks"][0]["Env"] == {"WORD": "new"}

    (runner.folder / "again.json").write_text(runner.must("job", "inspect", "j"))
    assert runner.must("job", "plan", "again.json").startswith('Job: "j"\n')


def test_promote(runner):
    update = {"update": {"min_healthy_time": "1ms", "canary": 1}}
    run_service(runner, {"main": traced("old")}, **update)
    assert runner.call("job", "promote", "j").returncode == 1
    run_service(runner, {"main": traced("new")}, **update)
    assert statuses(runner) == ["running", "running"]
    assert "Promoted" in runner.must("job", "status", "j")
    runner.must("job", "promote", "j")
    until(lambda: statuses(runner) == ["complete", "running"])


def test_plan(runner):
    def plan(task, **group):
        job = runner.write_job({"main": task}, type="service", group={**FAST_UPDATES, **group})
        done = runner.call("job", "plan", job)
        return done.returncode, done.stdout

    code, text = plan(traced("a"))
    assert code == 1
    assert text.startswith(
        '+ Job: "j"\n+ Task Group: "g" (1 create)\n  + Task: "main" (forces create)\n'
    )
    assert not runner.data_dir.exists()

    run_service(runner, {"main": traced("a")})
    code, text = plan(traced("a"))
    assert code == 0 and "(1 ignore)" in text and "-check-index 1 j.toml" in text
    code, text = plan({**traced("a"), "kill_timeout": "1s"})
    assert code == 0 and "(1 in-place update)" in text
    code, text = plan(traced("b"), count=2)
    assert code == 1 and "(1 create, 1 create/destroy update)" in text
    assert '+/- Task: "main" (forces create/destroy update)' in text
    assert runner.call("job", "plan", "-name", "", "j.toml").returncode == 255
    assert plan({"drivr": "raw_exec"})[0] == 255
    assert runner.call("job", "plan", "-nonsense", "j.toml").returncode == 255


def test_variables_come_from_words_files_and_standard_input(runner):
    (runner.folder / "pem").write_text("two\nlines\n")
    (runner.folder / "more.json").write_text('{"port": 80}')
    runner.must(
        "var", "put", "app/db", "a=x=y", "b=@pem", "c=-", "d=\\@home", "@more.json", input="hush"
    )
    items = {"a": "x=y", "b": "two\nlines\n", "c": "hush", "d": "@home", "port": "80"}
    assert runner.json("var", "get", "-json", "app/db")["Items"] == items
    assert runner.must("var", "get", "-item", "b", "app/db") == "two\nlines\n"
    assert "c    = hush" in runner.must("var", "get", "app/db")
    assert "hush" not in runner.must("var", "list") + runner.must("var", "list", "-json")

    runner.must("var", "put", "copy", "-", input=runner.must("var", "get", "-json", "app/db"))
    assert runner.json("var", "get", "-json", "copy")["Items"] == items
    assert "no longer has b, c, d, port" in runner.call("var", "put", "copy", "a=1").stderr
    for prefix in ("app", "/app/"):
        assert [each["Path"] for each in runner.json("var", "list", "-json", prefix)] == ["app/db"]
    runner.must("var", "purge", "app/db")
    assert 'no variable "app/db"' in refusal(runner, "var", "get", "app/db")


def test_a_replaced_or_purged_variable_leaves_no_copy_in_the_database(runner):
    def stored():
        return b"".join(file.read_bytes() for file in runner.data_dir.glob("state.db*"))

    runner.must("var", "put", "p", "a=" + "first-secret " * 500)
    assert b"first-secret" in stored()
    runner.must("var", "put", "p", "a=second-secret")
    assert b"first-secret" not in stored()
    runner.must("var", "purge", "p")
    assert b"second-secret" not in stored()


@pytest.mark.parametrize("words", [["p", "hush"], ["k=hush", "a=b"], ["p", "k=@hush"], ["p", "-"]])
def test_a_bad_var_put_does_not_repeat_the_value(runner, words):
    done = runner.call("var", "put", *words, input='{"k": "hush')
    assert done.returncode == 1
    assert "hush" not in done.stderr


def test_var_put_hides_its_arguments_from_the_process_list(runner):
    put = runner.start("var", "put", "p", "a=hush", "b=-", stdin=-1)
    with open(f"/proc/{put.pid}/cmdline") as title:
        until(lambda: title.seek(0) == 0 and title.read().strip("\0 ") == "runner var put")
    put.communicate("x")
    assert runner.must("var", "get", "-item", "a", "p") == "hush"


def test_a_changed_variable_reaches_a_running_template(runner):
    data = '{{ with nomadVar "p" }}{{ .word }}{{ end }}\n'
    template = {"data": data, "destination": "local/word", "splay": "0s"}
    runner.must("var", "put", "p", "word=hush-1")
    run_service(
        runner, {"main": sh(f"cat $NOMAD_TASK_DIR/word >> trace; {FOREVER}", template=[template])}
    )
    until(lambda: runner.lines() == ["hush-1"])
    runner.must("var", "put", "p", "word=hush-2")
    until(lambda: runner.lines() == ["hush-1", "hush-2"])
    assert "hush" not in runner.must("alloc", "status", "-verbose") + runner.must(
        "alloc", "status", "-json"
    )
