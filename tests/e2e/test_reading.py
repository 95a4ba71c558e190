"""Jobspecs as people save them, and the ways to give their variables values."""

import codecs
import json
from pathlib import Path

import pytest

DATA = Path(__file__).parent / "data"
SAMPLES = ["sample.nomad.hcl", "sample.toml", "sample.json", "sample.hcl.json"]

FORMS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16le": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "tabs": lambda text: text.replace("  ", "\t").replace(" = ", "\t=\t").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n \n{text}\n\n".encode(),
}

FAULTS = {
    "UTF-8": lambda text: text.encode("latin-1"),
    "byte-order mark": lambda text: text.encode("utf-16-le"),
    "curly quote": lambda text: text.replace('"batch"', "“batch”").encode(),
    "non-breaking space": lambda text: text.replace(' "batch"', '\xa0"batch"').encode(),
    "Markdown": lambda text: f"```\n{text}```\n".encode(),
    "empty": lambda text: b"\n",
}

OTHER_TOOLS = [
    ("compose.yaml", "services:\n  web:\n    image: nginx\n", "Docker Compose"),
    ("stack", '# Ours\nversion: "3"\nservices:\n  web:\n    image: nginx\n', "Docker Compose"),
    ("job.toml", "---\nname: shop\r\nservices:\r\n  web: {}\r\n", "Docker Compose"),
    ("Procfile.dev", "css: bin/watch\n", "a Procfile"),
    ("-", "web: gunicorn app:app\n", "a Procfile"),
    ("pod.yaml", "kind: Pod\nmetadata:\n  name: a\n", "YAML"),
    ("pack.nomad", 'job "j" {\n  priority = [[ .priority ]]\n}\n', "nomad-pack"),
    ("role.nomad", 'job "j" {\n  priority = {{ priority }}\n}\n', "Jinja"),
]


def output(runner, *words, **options):
    return json.loads(runner.must("job", "run", "-output", *words, **options))["Job"]


def refusal(runner, *words, **options):
    done = runner.call("job", "run", "-output", *words, **options)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def who(job):
    return job["TaskGroups"][0]["Tasks"][0]["Env"]["WHO"]


def text_of(sample):
    return (DATA / sample).read_text(encoding="utf-8")


@pytest.fixture
def clean_job(runner):
    job = output(runner, DATA / SAMPLES[0])
    assert who(job) == "wörld"
    return job


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_job(runner, clean_job, sample, form):
    (runner.folder / sample).write_bytes(FORMS[form](text_of(sample)))
    assert output(runner, sample) == clean_job


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_content_tells_the_syntax(runner, clean_job, sample):
    for name in ("job", "mön job.txt", "JOB.TOML", "job.json", "job.nomad"):
        (runner.folder / name).write_bytes((DATA / sample).read_bytes())
        assert output(runner, name) == clean_job
    assert output(runner, "-", input=text_of(sample)) == clean_job


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("cause", FAULTS)
def test_a_form_that_cannot_be_read_has_its_cause_named(runner, sample, cause):
    (runner.folder / sample).write_bytes(FAULTS[cause](text_of(sample)))
    said = refusal(runner, sample)
    assert said.startswith(f"{sample}:")
    assert cause in said


@pytest.mark.parametrize(("name", "text", "kind"), OTHER_TOOLS)
def test_a_file_for_another_tool_is_named_as_such(runner, name, text, kind):
    (runner.folder / name).write_text(text)
    assert kind in refusal(runner, name, input=text)


def test_a_heredoc_keeps_its_crlf_with_a_warning(runner):
    (runner.folder / "j").write_bytes(b'job "j" {\r\nmeta {\r\na = <<E\r\nx\r\nE\r\n}\r\n}\r\n')
    done = runner.call("job", "run", "-output", "j")
    assert json.loads(done.stdout)["Job"]["Meta"] == {"a": "x\r\n"}
    assert "j:3:5: warning" in done.stderr


def test_a_path_that_is_no_file_says_why(runner):
    assert "gone.toml: error: cannot read this file: No such file" in refusal(runner, "gone.toml")
    assert "Is a directory" in refusal(runner, ".")


@pytest.mark.parametrize("sample", ["sample.nomad.hcl", "sample.toml", "sample.hcl.json"])
def test_a_flag_beats_a_file_which_beats_the_environment(runner, sample):
    (runner.folder / "a.vars").write_text('who = "first file"\n')
    (runner.folder / "b.json").write_text('{"who": "second file"}')
    env = {"NOMAD_VAR_who": "environment", "NOMAD_VAR_undeclared": "x"}
    files = ["-var-file", "a.vars", "-var-file=b.json"]

    assert who(output(runner, DATA / sample, env=env)) == "environment"
    assert who(output(runner, *files[:2], DATA / sample, env=env)) == "first file"
    assert who(output(runner, *files, DATA / sample, env=env)) == "second file"
    assert who(output(runner, "-var", "who=a=b, c", *files, DATA / sample, env=env)) == "a=b, c"


def test_a_mistake_in_a_variable_file_is_shown_there(runner):
    (runner.folder / "a.vars").write_text('\nwoh = "x"\n')
    said = refusal(runner, "-var-file", "a.vars", DATA / "sample.toml")
    assert "a.vars:2:1" in said
    assert 'did you mean "who"' in said


def test_file_looks_beside_the_jobspec_before_the_working_directory(runner):
    (runner.folder / "jobs").mkdir()
    for name, text in {"jobs/a": "beside", "a": "hidden", "b": "here"}.items():
        (runner.folder / name).write_text(text)
    (runner.folder / "jobs/j").write_text('job "j" {\nmeta = { a = file("a"), b = file("b") }\n}\n')
    assert output(runner, "jobs/j")["Meta"] == {"a": "beside", "b": "here"}
