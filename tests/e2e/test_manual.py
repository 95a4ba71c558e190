"""Help, the man page and shell completion, which all come from the rows of the commands."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from harness import BINARY, ROOT, sh

SCRIPTS = ROOT / "packaging/completions"


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {' and '.join(missing)}")


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def test_the_man_page_has_every_command_and_flag(runner):
    source = runner.must("__manual", ROOT / "man/runner.1.scd")
    entries = dict(re.findall(r"^## runner (.*?) \[flags\](.*?)(?=^#)", source, re.M | re.S))
    commands = re.findall(r"^  (\w+(?: \w+)*)  ", runner.must("-help"), re.M)
    assert "alloc status" in commands
    assert sorted(commands) == sorted(entries)
    for command in commands:
        flags = re.findall(r"^  (-[\w-]+)", runner.must(*command.split(), "-help"), re.M)
        assert flags == [
            *re.findall(r"^\*(-[\w-]+)\*", entries[command], re.M),
            "-data-dir",
            "-help",
        ]


@pytest.mark.parametrize("source", sorted(path.name for path in (ROOT / "man").glob("*.scd")))
def test_a_man_page_is_clean(runner, source):
    require("scdoc", "mandoc")
    page = output_of(
        ROOT / "packaging/scdoc-tidy", input=runner.must("__manual", ROOT / "man" / source)
    )
    done = subprocess.run(["mandoc", "-Tlint"], input=page, capture_output=True, text=True)
    assert done.stdout + done.stderr == ""


def in_bash(line):
    return [
        "bash",
        "-c",
        f"""source {shlex.quote(str(SCRIPTS))}/runner.bash; COMP_LINE=$1; COMP_POINT=${{#1}}
        _runner; printf '%s\\n' "${{COMPREPLY[@]}}" """,
        "bash",
        line,
    ]


def in_zsh(line):
    """zsh completes only at a terminal, so its _describe is stood in for."""
    script = """_describe() { print -rl -- ${${(P)2}%%:*} }; words=(${(z)1}); CURRENT=$#words
        [[ $1 == *' ' ]] && words+=('') && (( ++CURRENT )); () { source $1 } $2"""
    return ["zsh", "-f", "-c", script, "zsh", line, str(SCRIPTS / "runner.zsh")]


def in_fish(line):
    script = "source $argv[2]; complete -C $argv[1] | string split -f1 \\t; true"
    return ["fish", "--no-config", "-c", script, line, str(SCRIPTS / "runner.fish")]


@pytest.mark.parametrize("shell", [in_bash, in_zsh, in_fish])
def test_completion(runner, shell):
    require(shell("")[0])
    runner.must("job", "run", runner.write_job({"main": sh("true")}, name="web"))
    alloc = runner.allocs("web")[0]["ID"][:8]
    (runner.folder / "runner").symlink_to(BINARY)
    env = {
        **runner.env,
        "PATH": f"{runner.folder}:{os.environ['PATH']}",
        "HOME": str(runner.folder),
    }
    for line, expected in {
        "job sc": ["scale", "schema"],
        "job periodic ": ["force"],
        "job stop -pu": ["-purge"],
        "stop -purge w": ["web"],
        "job status web ": [],
        "alloc status ": [alloc],
        "alloc exec -job ": ["web"],
        f"alloc signal -s SIGHUP {alloc} ": ["main"],
        "job restart web -task ": ["main"],
    }.items():
        said = output_of(*shell(f"runner -data-dir {runner.data_dir} {line}"), env=env)
        assert sorted(said.split()) == expected, line
