"""`alloc logs`, `job logs`, and the output of an attached command."""

import re
import resource
import subprocess

import pytest
from harness import FOREVER, NO_RETRIES, UNTIL_GO, hook, sh

MIB = 1 << 20
TWO_RESTARTS = {"attempts": 2, "delay": "1ms", "mode": "fail"}
# Each run prints 2000 more numbers, and the third passes.
COUNT_ON = "echo >> runs; n=$(wc -l < runs); seq $((n * 2000 - 1999)) $((n * 2000)); [ $n = 3 ]"


def numbers(count, label=""):
    return [f"{label}{number}" for number in range(1, count + 1)]


def run(runner, tasks, *flags, **job):
    return runner.call("job", "run", *flags, runner.write_job(tasks, group=NO_RETRIES, **job))


@pytest.mark.parametrize("ending", ["", "\\n"])
def test_a_last_line_is_never_lost_under_load(runner, ending):
    done = run(runner, {f"t{i:02}": sh(f"printf 'last {i}{ending}'") for i in range(50)})
    assert sorted(done.stdout.splitlines()) == [f"t{i:02} | last {i}" for i in range(50)]
    files = sorted(runner.data_dir.glob("alloc/*/alloc/logs/*.stdout.0"))
    assert [file.read_text().strip() for file in files] == [f"last {i}" for i in range(50)]


def test_output_lies_between_the_events_of_its_run(runner):
    task = sh("echo >> runs; printf run$(wc -l < runs); exit 1", restart=TWO_RESTARTS)
    done = runner.call("job", "run", "-ci", runner.write_job({"t": task}), stderr=subprocess.STDOUT)
    said = re.findall(r"^t (?:\| |> \S+ )(run\d$|Started|Terminated)", done.stdout, re.M)
    assert said == [word for n in "123" for word in ("Started", f"run{n}", "Terminated")]


def test_an_unfinished_line_is_not_held_back(runner):
    file = runner.write_job({"t": sh(f"printf 'name? '; {UNTIL_GO}; echo done")})
    process = runner.start("job", "run", file)
    assert process.stdout.read(10) == "t | name? "
    runner.touch()
    assert process.stdout.read() == "done\n"


def test_job_logs_labels_every_task_and_keeps_each_stream(runner):
    run(runner, {"app": sh("echo a; echo b >&2"), "db": sh("echo c", **hook("prestart"))})
    done = runner.call("job", "logs", "j")
    assert (done.stdout, done.stderr) == ("db  | c\napp | a\n", "app | b\n")
    assert runner.must("job", "logs", "-task", "db", "j") == "db  | c\n"
    assert 'did you mean "app"' in runner.call("job", "logs", "-task", "apq", "j").stderr


def test_copies_of_a_task_are_told_apart(runner):
    file = runner.write_job({"t": sh("echo $NOMAD_ALLOC_INDEX")}, group={"count": 2})
    assert sorted(runner.must("job", "run", file).splitlines()) == ["t[0] | 0", "t[1] | 1"]


@pytest.mark.parametrize(
    "command, label",
    [("alloc logs -f -job j", ""), ("job logs -f j", "t | "), ("job attach j", "t | ")],
)
def test_following_carries_on_over_restarts(runner, command, label):
    task = sh(f"[ -e runs ] || echo 0; {UNTIL_GO}; {COUNT_ON}", restart=TWO_RESTARTS)
    run(runner, {"t": task}, "-detach")
    process = runner.start(*command.split())
    assert process.stdout.readline() == f"{label}0\n"
    runner.touch()
    assert process.stdout.read().splitlines() == numbers(6000, label)
    assert process.wait() == 0


def test_no_line_is_lost_or_split_by_rotation(runner):
    done = run(runner, {"t": sh("seq 400000", logs={"max_file_size": 1})})
    assert done.stdout.splitlines() == numbers(400000, "t | ")
    assert runner.must("alloc", "logs").splitlines() == numbers(400000)


def test_a_reader_that_rotation_overtakes_says_how_much_it_missed(runner):
    script = f"yes 123456789abcdef | head -c {8 * MIB}"
    file = runner.write_job({"t": sh(script, logs={"max_files": 2, "max_file_size": 1})})
    process = runner.start("job", "run", file)
    runner.until_task("t", "dead")
    out, err = process.communicate()
    missed = sum(map(int, re.findall(r"missed (\d+) bytes of stdout", err)))
    assert missed > 0
    assert missed + len(out.replace("t | ", "")) == 8 * MIB


@pytest.mark.parametrize(
    "flags, expected",
    [
        ([], numbers(20)),
        (["-stderr"], ["oops"]),
        (["-tail"], numbers(20)[10:]),
        (["-tail", "-n", "2"], ["19", "20"]),
        (["-n", "0"], []),
        (["-n", "99"], numbers(20)),
        (["-tail", "-c", "5"], ["9", "20"]),
        (["-f", "-n", "1"], ["20"]),
        (["-job", "j", "t"], numbers(20)),
    ],
)
def test_alloc_logs_shows_the_part_that_is_asked_for(runner, flags, expected):
    run(runner, {"t": sh("seq 20; echo oops >&2")})
    assert runner.must("alloc", "logs", *flags).splitlines() == expected


def test_a_task_that_could_not_start_shows_why(runner):
    run(runner, {"t": {"driver": "raw_exec", "config": {"command": "./no-such-command"}}})
    for command in (["alloc", "logs"], ["alloc", "logs", "-f"], ["job", "logs", "j"]):
        assert "no-such-command" in runner.call(*command).stderr


def test_the_logs_of_a_replaced_allocation_stay_readable(runner):
    run(runner, {"t": sh(f"echo old; touch old; {FOREVER}")}, "-detach")
    runner.until_file("old")
    assert run(runner, {"t": sh("echo new")}).returncode == 0
    assert runner.must("alloc", "logs", runner.allocs()[0]["ID"]) == "old\n"
    assert runner.must("job", "logs", "j") == "t | old\nt | new\n"


def test_a_terminal_lets_python_print_at_once(runner):
    config = {"command": "python3", "args": ["-c", "print('hi'); input()"]}
    task = {"driver": "raw_exec", "config": {**config, "tty": True, "interactive": True}}
    process = runner.start(
        "job", "run", runner.write_job({"t": task}), env={"PYTHONUNBUFFERED": ""}
    )
    assert process.stdout.readline() == "t | hi\n"


def test_a_task_can_ask_for_an_open_stdin(runner):
    reader = sh("timeout 0.2 cat; echo $?", config={"interactive": True})
    assert run(runner, {"t": reader}).stdout == "t | 124\n"


def test_no_task_reads_the_callers_stdin(runner):
    file = runner.write_job({"t": sh("cat; echo end")})
    assert runner.must("job", "run", file, input="typed\n") == "t | end\n"


def test_more_streams_than_descriptors_can_be_shown(runner):
    file = runner.write_job({"t": sh(f"echo up; {UNTIL_GO}")}, group={"count": 20})
    runner.must("job", "run", "-detach", file)
    process = runner.start(
        *("job", "logs", "-f", "j"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)),
    )
    assert len({process.stdout.readline() for _ in range(20)}) == 20
    runner.touch()
    assert process.wait() == 0


def test_an_attached_parent_streams_its_children(runner):
    process = runner.start(
        "job", "run", "-attach", runner.write_job({"t": sh("echo child")}, parameterized={})
    )
    assert "Running job" in process.stderr.readline()
    runner.must("job", "dispatch", "-detach", "j")
    assert re.fullmatch(r"dispatch-\S+/t \| child\n", process.stdout.readline())
