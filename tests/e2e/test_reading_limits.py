"""Files that ask for too much are refused, and large honest ones are read, in 1 GB of memory."""

import json
import resource

import pytest

MEBIBYTE = 1 << 20
DEEP = 100_000


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def meta(expression, prelude=""):
    return f'{prelude}\njob "j" {{\n  meta {{\n    value = {expression}\n  }}\n}}\n'


def chain(first, step, length):
    """Locals v0 to v{length}, each made from the one before it, which `step` calls @."""
    steps = (f"v{n + 1} = {step.replace('@', f'local.v{n}')}\n" for n in range(length))
    return f"locals {{\nv0 = {first}\n{''.join(steps)}}}"


def loops(item, depth):
    return "[for v in range(1000) : " * depth + item + "]" * depth


def dynamic_blocks(*names):
    opening = 'dynamic "{}" {{\nfor_each = range(1000)\nlabels = ["x"]\ncontent {{\n'
    return 'job "j" {\n' + "".join(map(opening.format, names)) + "}\n}\n" * len(names) + "}\n"


def repeated(pattern, count):
    return "".join(pattern.replace("@", str(n)) for n in range(count))


def yaml_aliases():
    levels = (f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
    return json.dumps("a0: &a0 x\n" + "".join(levels))


BIG_TEXT = chain('"0123456789abcdef"', '"${@}${@}"', 16)

TOO_MUCH = {
    "size.hcl": lambda: "#" * (8 * MEBIBYTE + 1),
    "brackets.hcl": lambda: meta("[" * DEEP),
    "parentheses.hcl": lambda: meta("(" * DEEP),
    "negations.hcl": lambda: meta("!" * DEEP + "true"),
    "sum.hcl": lambda: meta("1" + "+1" * DEEP),
    "steps.hcl": lambda: meta("a" + ".b" * DEEP),
    "splats.hcl": lambda: meta("a" + "[*]" * DEEP),
    "conditionals.hcl": lambda: meta("true ? 1 : " * DEEP + "1"),
    "templates.hcl": lambda: meta('"${' * DEEP),
    "directives.hcl": lambda: meta('"' + "%{ if true }" * DEEP + '"'),
    "blocks.hcl": lambda: "a {\n" * DEEP,
    "items.hcl": lambda: meta("[" + "1," * (3 * MEBIBYTE) + "]"),
    "escapes.hcl": lambda: meta('"' + "\\q" * MEBIBYTE + '"'),
    "unclosed-interpolations.hcl": lambda: meta('"' + "${a:" * MEBIBYTE + '"'),
    "unclosed-directives.hcl": lambda: meta('"' + "%{a " * 20_000 + "a" * (4 * MEBIBYTE) + '"'),
    "lines.hcl": lambda: meta("<<-E" + "\n" * (7 * MEBIBYTE) + "E"),
    "doubling-text.hcl": lambda: meta("local.v60", chain('"a"', '"${@}${@}"', 60)),
    "doubling-list.hcl": lambda: meta("local.v60", chain("1", "[@, @]", 60)),
    "deepening-list.hcl": lambda: meta("local.v999", chain("1", "[@]", 999)),
    "loops.hcl": lambda: meta(loops("length([])", 4)),
    "quiet-failures.hcl": lambda: meta(loops("can([][0])", 3)),
    "quiet-failed-calls.hcl": lambda: meta(loops('can(jsondecode("{"))', 3)),
    "copies.hcl": lambda: meta(loops("strlen(upper(local.v16))", 2), BIG_TEXT),
    "hashes.hcl": lambda: meta(loops("sha512(local.v16)", 2), BIG_TEXT),
    "patterns.hcl": lambda: meta(loops('regex_replace("a", "(a{30}){30}", "")', 3)),
    "numbers.hcl": lambda: meta(loops('"x${v / 7}" == ""', 3)),
    "formats.hcl": lambda: meta(loops('format("%f", v / 7) == ""', 3)),
    "product.hcl": lambda: meta("setproduct(range(1000), range(1000), range(1000))"),
    "padding.hcl": lambda: meta('format("%9999999999s", "")'),
    "aliases.hcl": lambda: meta(f"yamldecode({yaml_aliases()})"),
    "yaml-depth.hcl": lambda: meta(f'yamldecode("{"[" * DEEP}")'),
    "dynamic.hcl": lambda: dynamic_blocks("group", "task", "scaling"),
    "arrays.toml": lambda: "a = " + "[" * DEEP,
    "keys.toml": lambda: "a" + ".a" * DEEP + " = 1",
    "header.toml": lambda: "[a" + ".a" * DEEP + "]",
    "tables.toml": lambda: repeated("[t@]\n", 500_000),
    "headers.toml": lambda: repeated("[t@" + ".a" * 150 + "]\n", 25_000),
    "items.toml": lambda: "a = [" + "1," * (3 * MEBIBYTE) + "]",
    "arrays.json": lambda: '{"Job": ' + "[" * DEEP,
    "items.json": lambda: '{"Job": [' + "1," * (3 * MEBIBYTE) + "1]}",
}

TASKS = 5000
LARGE = {
    "tasks.hcl": lambda: (
        'job "j" {\n'
        + repeated('task "t@" {\ndriver = "exec"\nconfig {\ncommand = "true"\n}\n}\n', TASKS)
        + "}\n"
    ),
    "tasks.toml": lambda: repeated(
        '[job.j.task.t@]\ndriver = "exec"\nconfig = { command = "true" }\n', TASKS
    ),
    "tasks.json": lambda: json.dumps(
        {"ID": "j", "TaskGroups": [{"Name": f"t{n}"} for n in range(TASKS)]}
    ),
}


def output(runner, name, text):
    (runner.folder / name).write_text(text)
    return runner.call("job", "run", "-output", name, preexec_fn=cap_memory)


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused_by_name(runner, name):
    done = output(runner, name, TOO_MUCH[name]())
    assert done.returncode == 1
    assert name in done.stderr
    assert "the limit" in done.stderr
    assert len(done.stderr) < 100_000


@pytest.mark.parametrize("name", LARGE)
def test_thousands_of_tasks_are_read(runner, name):
    done = output(runner, name, LARGE[name]())
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)["Job"]["TaskGroups"]) == TASKS


def test_a_long_chain_of_locals_needs_no_stack(runner):
    done = output(runner, "j.hcl", meta("local.v20000", chain("0", "@ + 1", 20_000)))
    assert json.loads(done.stdout)["Job"]["Meta"] == {"value": "20000"}


def test_a_million_mistakes_give_a_short_report(runner):
    done = output(runner, "j.hcl", 'job "j" {\n' + "a = $\n" * MEBIBYTE)
    assert done.returncode == 1
    assert done.stderr.count("error:") == 100


def test_an_endless_input_is_cut_off(runner):
    done = runner.call("job", "run", "-output", "/dev/zero", preexec_fn=cap_memory)
    assert done.returncode == 1
    assert "limit of 8 MiB" in done.stderr
