"""How a jobspec finds its project's files and its caller's environment."""

import re

import pytest
from harness import sh


def host_task(**config):
    return {"driver": "raw_exec", "config": config}


def write_script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_relative_paths_start_at_the_jobspec_wherever_runner_is_called(runner):
    project = runner.folder / "project"
    write_script(project / "test.sh", 'pwd; echo "$RUNNER_JOB_DIR"')
    file = runner.write_job(
        {"t": host_task(command="./test.sh", work_dir=".")}, file="project/j.toml"
    )
    assert runner.must("job", "run", "-ci", file) == f"t | {project}\n" * 2


def test_a_jobspec_on_stdin_starts_at_the_current_folder(runner):
    text = (runner.folder / runner.write_job({"t": sh("pwd")})).read_text()
    assert runner.must("job", "run", "-ci", "-", input=text) == f"t | {runner.folder}\n"


def test_a_missing_command_lists_where_runner_looked(runner):
    done = runner.call("job", "run", "-ci", runner.write_job({"t": host_task(command="./test.sh")}))
    cause = done.stderr.splitlines()[-1]
    assert done.returncode == 2
    assert f"{runner.data_dir}/alloc/" in cause
    assert str(runner.folder) in cause.replace(str(runner.data_dir), "")


def test_host_tasks_see_this_callers_environment(runner):
    file = runner.write_job({"t": host_task(command="tool")})
    for name in ("first", "second"):
        write_script(
            runner.folder / name / "tool", f'echo {name} "$TOKEN" >> {runner.folder}/trace'
        )
        env = {"TOKEN": f"{name}-secret", "PATH": f"{runner.folder / name}:{runner.env['PATH']}"}
        done = runner.call("job", "run", "-verbose", "-output-dir", "out", file, env=env)
        assert "-secret" not in done.stdout + done.stderr
    assert runner.lines() == ["first first-secret", "second second-secret"]
    runner.until_nothing_is_left()
    kept = [*runner.data_dir.rglob("*"), *(runner.folder / "out").rglob("*")]
    assert [path for path in kept if path.is_file() and b"-secret" in path.read_bytes()] == []


def test_containers_do_not_see_the_callers_environment(runner, docker):
    task = {"driver": "docker", "config": {"image": "busybox:1", "command": "env"}}
    output = runner.must("job", "run", "-ci", runner.write_job({"t": task}), env={"TOKEN": "x"})
    assert "NOMAD_TASK_NAME=t" in output
    assert "TOKEN" not in output


@pytest.mark.parametrize("verb", ["validate", "run"])
@pytest.mark.parametrize(
    "lines, complaint",
    [
        ('config = { comand = "true" }', 'did you mean "command"'),
        ('config = { command = "echo", args = ["${NOMAD_PORT_htpp}"] }', "NOMAD_PORT_htpp"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(runner, verb, lines, complaint):
    head = '[job]\nname = "j"\n[job.group.g]\nnetwork.port.http = {}\n[job.group.g.task.t]\n'
    (runner.folder / "j.toml").write_text(f'{head}driver = "raw_exec"\n{lines}\n')
    done = runner.call("job", verb, "j.toml")
    assert (done.returncode, runner.data_dir.exists()) == (1, False)
    assert "j.toml:7:" in done.stderr
    assert complaint in done.stderr


@pytest.mark.parametrize("verb", ["validate", "run"])
def test_a_missing_docker_engine_is_reported_before_anything_starts(runner, verb):
    file = runner.write_job({"t": {"driver": "docker", "config": {"image": "busybox:1"}}})
    done = runner.call("job", verb, file, env={"DOCKER_HOST": f"unix://{runner.folder}/no.sock"})
    assert (done.returncode, runner.data_dir.exists()) == (1, False)
    assert "no.sock" in done.stderr


@pytest.mark.parametrize("verb", ["validate", "run"])
@pytest.mark.parametrize(
    "fields, complaint",
    [
        ({"template": {"data": "{{ nosuch }}", "destination": "local/x"}}, "nosuch"),
        ({"artifact": {"source": "s3::https://127.0.0.1:1/bucket/x"}}, "s3"),
    ],
)
def test_what_could_never_work_is_reported_before_anything_starts(runner, verb, fields, complaint):
    done = runner.call("job", verb, runner.write_job({"t": sh("true", **fields)}))
    assert (done.returncode, runner.data_dir.exists()) == (1, False)
    assert re.match(rf"j.toml:4:\d+: error: .*{complaint}", done.stderr)


def test_a_shells_own_variable_reaches_the_shell(runner):
    file = runner.write_job({"t": sh("for f in a b; do echo ${f}; done")})
    assert runner.must("job", "run", "-ci", file) == "t | a\nt | b\n"


def test_variables_come_from_flags_and_files(runner):
    file = runner.folder / runner.write_job({"t": sh("echo ${var.a} ${var.b}")})
    file.write_text(file.read_text() + "[variable.a]\n[variable.b]\n")
    (runner.folder / "vars.hcl").write_text('b = "two"\n')
    assert (
        runner.must("job", "run", "-var", "a=one", "-var-file", "vars.hcl", file) == "t | one two\n"
    )


def test_a_volume_can_be_a_folder_of_the_project(runner):
    (runner.folder / "seed").mkdir()
    (runner.folder / "seed/row").write_text("kept\n")
    task = host_task(command="cat", args=["data/row"])
    task["volume_mount"] = {"volume": "v", "destination": "data"}
    file = runner.write_job({"t": task}, group={"volume": {"v": {"type": "host", "source": "db"}}})
    assert runner.must("job", "run", "-ci", "-volume", "db=seed", file) == "t | kept\n"


def test_ports_are_published_on_the_chosen_address(runner):
    file = runner.write_job({"t": sh("echo $NOMAD_IP_p")}, group={"network": {"port": {"p": {}}}})
    assert runner.must("job", "run", "-publish-ip", "127.0.0.2", file) == "t | 127.0.0.2\n"
