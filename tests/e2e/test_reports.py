"""-output-dir, GitHub's annotations and `alloc status -timeline`."""

import json
import re
import signal
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from harness import FOREVER, hook, sh

AWKWARD = (
    r"""printf '<script>&]]>"\033[31mred\033[0m\033]0;title\007\000\377\357\277\277 100%%\n'"""
)
AWKWARD_AS_TEXT = '<script>&]]>"red\\x1b]0;title\\x07\\x00\\xff\ufffd 100%\n'


def run(runner, tasks, *flags, **options):
    file = runner.write_job(tasks)
    return runner.call("job", "run", "-ci", "-output-dir", "out", *flags, file, **options)


def suite_of(runner):
    return ElementTree.parse(runner.folder / "out/junit.xml").find("testsuite")


def marks_of(runner):
    return {
        case.get("name"): [child.tag for child in case if not child.tag.startswith("system-")]
        for case in suite_of(runner)
    }


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(file.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def test_junit_has_a_case_for_each_task(runner):
    tasks = {
        "seed": sh("true", **hook("prestart")),
        "migrate": sh("echo no table >&2; exit 5", **hook("prestart", after=["seed"])),
        "test": sh("true"),
    }
    run(runner, tasks)
    assert marks_of(runner) == {"seed": [], "migrate": ["failure"], "test": ["skipped"]}
    suite = suite_of(runner)
    assert [suite.get(key) for key in ("name", "tests", "failures", "skipped")] == ["j", *"311"]
    assert suite[1].find("failure").get("message") == 'task "migrate" exited with code 5'
    assert suite[1].find("system-err").text == "no table\n"


def test_events_and_logs_land_beside_the_tasks_own_files(runner):
    run(runner, {"t": sh('echo said; echo mine > "$RUNNER_OUTPUT_DIR/own"')})
    events = [json.loads(line) for line in runner.lines("out/events.jsonl")]
    assert [event["Type"] for event in events] == [
        "Received",
        "Task Setup",
        "Started",
        "Terminated",
    ]
    assert (runner.lines("out/logs/t.stdout.log"), runner.lines("out/own")) == (["said"], ["mine"])


def files_in(runner):
    out = runner.folder / "out"
    return {str(file.relative_to(out)) for file in out.rglob("[!.]*") if file.is_file()}


REPORTS = {"junit.xml", "events.jsonl", "timeline.html", "logs/t.stdout.log", "logs/t.stderr.log"}


def test_what_a_task_writes_under_a_reports_name_is_kept(runner):
    aside = {name: ".task.".join(name.rsplit(".", 1)) for name in REPORTS}
    for word in ("first", "again"):
        script = f"cd out; mkdir -p logs; echo {word} | tee {' '.join(REPORTS)}"
        assert run(runner, {"t": sh(script)}).returncode == 0
        assert files_in(runner) == REPORTS | {*aside.values()}
        assert [runner.lines(f"out/{name}") for name in aside.values()] == [[word]] * len(aside)
        assert marks_of(runner) == {"t": []}
    run(runner, {"t": sh("true")})
    assert [runner.lines(f"out/{name}") for name in aside.values()] == [["again"]] * len(aside)


def test_what_is_set_aside_takes_the_place_of_no_other_file_of_the_tasks(runner):
    script = "cd out; echo a > junit.xml; touch -d 2001-01-01 junit.xml; echo b > junit.task.xml"
    run(runner, {"t": sh(script)})
    assert runner.lines("out/junit.task2.xml") + runner.lines("out/junit.task.xml") == ["a", "b"]


def test_a_folder_that_is_used_again_loses_only_the_earlier_reports(runner):
    run(runner, {"old": sh("mkdir out/logs; touch out/logs/own.stdout.log")})
    run(runner, {"t": sh("true")})
    assert files_in(runner) == REPORTS | {"logs/own.stdout.log"}


def test_a_logs_folder_that_is_closed_to_runner_is_set_aside(unprivileged):
    script = "echo said; mkdir out/logs; touch out/logs/own; chmod 555 out/logs"
    assert run(unprivileged, {"t": sh(script)}).returncode == 0
    assert files_in(unprivileged) == REPORTS | {"logs.task/own"}
    assert unprivileged.lines("out/logs/t.stdout.log") == ["said"]


@pytest.mark.parametrize(("umask", "modes"), [(0o077, {0o700, 0o600}), (0o002, {0o775, 0o664})])
def test_reports_follow_the_umask(runner, umask, modes):
    run(runner, {"t": sh("true")}, umask=umask)
    out = runner.folder / "out"
    assert {path.stat().st_mode & 0o777 for path in (out, *out.rglob("*"))} == modes


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_reports_are_written_after_a_cancel(runner, number):
    file = runner.write_job({"t": sh(f"echo said; touch up; {FOREVER}")})
    process = runner.start("job", "run", "-ci", "-output-dir", "out", file)
    runner.until_file("up")
    process.send_signal(number)
    runner.until_nothing_is_left()
    assert marks_of(runner) == {"t": ["error"]}
    assert runner.lines("out/logs/t.stdout.log") == ["said"]


def test_a_timeout_is_never_a_green_report(runner):
    assert run(runner, {"t": sh(FOREVER)}, "-timeout", "200ms").returncode == 124
    assert marks_of(runner) == {"t": ["error"]}


def test_reports_that_cannot_be_written_are_no_pass(runner):
    done = run(runner, {"t": sh("mkdir out/junit.xml")})
    assert done.returncode == 2
    assert "junit.xml" in done.stderr
    assert runner.lines("out/events.jsonl")


def test_any_bytes_stay_text(runner):
    run(runner, {"a&'b": sh(AWKWARD)})
    case = suite_of(runner)[0]
    assert (case.get("name"), case.find("system-out").text) == ("a&'b", AWKWARD_AS_TEXT)
    page = Page(runner.folder / "out/timeline.html")
    assert AWKWARD_AS_TEXT in page.text
    assert [tag for tag, attrs in page.tags if tag == "script" or {"src", "href"} & {*attrs}] == []


def test_the_timeline_shows_what_each_task_went_through(runner):
    app = sh(f"echo up; {FOREVER}", ready={"log": "up"})
    run(runner, {"app": app, "test": sh("true", leader=True, **hook("poststart"))})
    tags = Page(runner.folder / "out/timeline.html").tags
    assert [attrs["class"] for _, attrs in tags if "style" in attrs] == [
        *("waiting", "starting", "ready", "stopping"),
        *("waiting", "starting", "running"),
    ]
    drawing = runner.must("alloc", "status", "-timeline")
    assert re.search(r"^app +[·░]*▓+▒* +stopped$", drawing, re.M)
    assert re.search(r"^test +·*░*█+ +passed$", drawing, re.M)


def test_github_gets_an_annotation_and_a_summary(runner):
    (runner.folder / "summary.md").write_text("earlier\n")
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"}
    done = run(runner, {"my_test": sh("echo ::warning::5%; echo '</pre>'; exit 7")}, env=env)
    (annotation,) = re.findall("^ *::.*", done.stdout + done.stderr, re.M)
    assert annotation.startswith("::error ")
    assert annotation.endswith("exited with code 7%0A::warning::5%25%0A</pre>")
    summary = (runner.folder / "summary.md").read_text()
    assert summary.startswith("earlier\n### ")
    assert "| my\\_test | failed (exit 7) |" in summary
    assert "&lt;/pre&gt;" in summary
