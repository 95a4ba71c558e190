"""What the README shows is true, and the docs' links lead somewhere."""

import re
import shlex

from harness import ROOT

README = (ROOT / "README.md").read_text()


def blocks(language):
    return [
        body for kind, body in re.findall(r"```(\w*)\n(.*?)```", README, re.S) if kind == language
    ]


def test_every_command_runs(runner):
    (runner.folder / "examples").symlink_to(ROOT / "examples")
    commands = [shlex.split(line) for block in blocks("sh") for line in block.splitlines()]
    assert {words[0] for words in commands} == {"runner", "scripts/runner", "scripts/test"}
    for program, *words in commands:
        if program != "scripts/test":  # That is what runs this.
            runner.must(*words)
    assert (runner.folder / "out/timeline.html").exists()


def test_the_transcript_is_what_the_example_prints(runner):
    def masked(text):
        text = re.sub(r"\d\d:\d\d:\d\d\.\d+|\b[0-9a-f]{8}\b|<?[\d.]+[µm]?s\b", "", text)
        return sorted(" ".join(line.split()) for line in text.splitlines())

    done = runner.call("job", "run", ROOT / "examples/hello.toml")
    assert masked(done.stdout + done.stderr) == masked(blocks("")[0])


def test_the_jobspec_is_valid(runner, docker):
    (runner.folder / "smoke.toml").write_text(blocks("toml")[0])
    assert "successful" in runner.must("job", "validate", "smoke.toml")


def test_every_link_leads_to_a_file():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [
        (page, target)
        for page in pages
        for target in re.findall(
            r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text())
        )
    ]
    assert links
    assert [
        f"{page.name}: {target}" for page, target in links if not (page.parent / target).exists()
    ] == []
