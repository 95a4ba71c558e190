"""Whole jobspecs, through the commands that only read them."""

import json
import re
import runpy
import tomllib
from pathlib import Path

import jsonschema
import pytest
from harness import ROOT

DATA = Path(__file__).parent / "data/jobspecs"


def each_file(folder):
    files = sorted((DATA / folder).glob("*.nomad.hcl"))
    return pytest.mark.parametrize("file", files, ids=lambda file: file.name.split(".")[0])


def pruned(value):
    """Without what is unset, which Nomad spells in several ways."""
    if isinstance(value, dict):
        members = ((key, pruned(member)) for key, member in value.items())
        return {key: member for key, member in members if member not in (None, "", [], {})}
    return [pruned(item) for item in value] if isinstance(value, list) else value


def converted(runner, file, syntax):
    result = runner.folder / f"converted.{syntax}"
    result.write_text(runner.must("job", "convert", "-to", syntax, file))
    return result


@each_file("valid")
def test_a_job_reads_as_nomad_read_it(runner, file):
    recorded = json.loads(file.with_name(file.name.replace(".nomad.hcl", ".json")).read_text())
    assert pruned(runner.json("job", "run", "-output", file)) == pruned(recorded)


@each_file("valid")
def test_a_job_survives_every_syntax(runner, file):
    expected = runner.must("job", "run", "-output", file)
    for syntax in ("toml", "hcl", "json", "toml"):
        file = converted(runner, file, syntax)
        assert runner.must("job", "run", "-output", file) == expected, syntax


@each_file("invalid")
def test_a_mistake_is_named_with_its_line(runner, file):
    line, word = re.match(r"# line: (\d+) mentions: (\S+)", file.read_text()).groups()
    done = runner.call("job", "validate", file)
    assert done.returncode == 1
    assert f"{file.name}:{line}:" in done.stderr
    assert word.lower() in done.stderr.replace(str(file), "").lower()


def test_convert_writes_what_a_person_would(runner):
    hcl = """\
job "web" {
  group "app" {
    count          = 2
    shutdown_delay = "1h30m"

    network {
      port "http" {}
    }

    task "server" {
      driver = "raw_exec"

      config {
        command = "serve"
        args    = ["${NOMAD_PORT_http}", "$${x:-y}"]
      }

      template {
        destination = "local/a"
        data        = <<EOT
one "1"
  two
EOT
      }
    }
  }
}
"""
    toml = """\
[job]
name = "web"

[job.group.app]
count = 2
shutdown_delay = "1h30m"
network = { port = { http = {} } }

[job.group.app.task.server]
driver = "raw_exec"
config = { command = "serve", args = ["${NOMAD_PORT_http}", "$${x:-y}"] }

[[job.group.app.task.server.template]]
destination = "local/a"
data = '''
one "1"
  two
'''
"""
    assert runner.must("job", "convert", "-to", "toml", "-", input=hcl) == toml
    assert runner.must("job", "convert", "-to", "hcl", "-", input=toml) == hcl


def test_convert_fills_in_variables_and_refuses_what_it_cannot_do(runner):
    text = '[variable.n]\n[job]\nname = "${var.n}"\n'
    assert runner.must("job", "convert", "-var", "n=a", "-", input=text) == '[job]\nname = "a"\n'
    unset = runner.call("job", "convert", "-", input=text)
    assert (unset.returncode, unset.stdout) == (1, "")
    unknown = runner.call("job", "convert", "-to", "yaml", "-", input=text)
    assert unknown.returncode == 1 and "toml, hcl or json" in unknown.stderr


def test_init_writes_one_valid_job_in_each_syntax(runner):
    assert runner.must("job", "init") == "Example job file written to example.toml\n"
    expected = runner.must("job", "run", "-output", "example.toml")
    for name in ("a.nomad.hcl", "a.json"):
        runner.must("job", "init", name)
        assert runner.must("job", "run", "-output", name) == expected
    assert runner.call("job", "validate", "example.toml").stderr == ""


def test_init_overwrites_nothing(runner):
    (runner.folder / "example.toml").write_text("mine")
    done = runner.call("job", "init")
    assert done.returncode == 1 and "exists already" in done.stderr
    assert runner.lines("example.toml") == ["mine"]


@pytest.fixture
def editor(runner):
    schema = runner.json("job", "schema")
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_schema_accepts_sound_jobs(runner, editor):
    for file in (DATA / "valid").glob("*.nomad.hcl"):
        editor.validate(tomllib.loads(converted(runner, file, "toml").read_text()))
    editor.validate(tomllib.loads(runner.must("job", "init", "-")))
    editor.validate({"variable": {"n": {}}, "job": {"j": {"group": {"g": {"count": "${var.n}"}}}}})


@pytest.mark.parametrize(
    "mistake",
    [
        {"kill_timout": "5s"},
        {"kill_timeout": "5 days"},
        {"leader": "yes"},
        {"lifecycle": {"hook": "pre-start"}},
        {"config": {"comand": "true"}},
        {"config": {"image": "busybox"}},
    ],
    ids=str,
)
def test_the_schema_finds_a_mistake(editor, mistake):
    def job(task):
        return {"job": {"name": "j", "group": {"g": {"task": {"t": {"driver": "exec", **task}}}}}}

    assert editor.is_valid(job({}))
    assert not editor.is_valid(job(mistake))


def test_the_reference_is_in_step_with_the_schema(runner):
    pages = runpy.run_path(ROOT / "scripts/lib/reference.py")["pages"]
    for path, text in pages(runner.json("job", "schema")).items():
        assert path.read_text() == text, "run: runner job schema | python3 scripts/lib/reference.py"


def test_the_example_in_the_reference_is_valid(runner):
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/jobspec.md").read_text(), re.S)[1]
    done = runner.call("job", "validate", "-", input=example)
    assert (done.returncode, done.stderr) == (0, "")
