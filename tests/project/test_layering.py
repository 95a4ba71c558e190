"""Dependencies point one way. The linker would not notice a wrong #include, so this does."""

import re
from fnmatch import fnmatch

import pytest
from harness import ROOT

# Each layer, and the others that it may include. Every layer comes after those that it uses.
LAYERS = {
    "support": "",
    "cron": "support",
    "hcl": "support cron",
    "jobspec": "support cron hcl",
    "model": "jobspec",
    "lifecycle": "jobspec model",
    "scheduler": "jobspec model lifecycle",
    "os": "support",
    "http": "support os",
    "codec": "jobspec model os",
    "store": "jobspec model os codec",
    "control": "jobspec model os codec store",
    "templates": "jobspec model os",
    "artifacts": "jobspec model os http codec",
    "drivers": "jobspec model os http codec",
    "shim": "jobspec model os codec store control drivers",
    "health": "jobspec model os http codec store drivers shim",
    "setup": "jobspec model os http codec store templates artifacts drivers",
    "housekeeping": "jobspec model os http codec store control drivers shim",
    "supervisor": "jobspec model lifecycle scheduler os http codec store control templates"
    " artifacts drivers shim health setup housekeeping",
    "cli": "jobspec model scheduler os http codec store control templates artifacts drivers shim"
    " health setup housekeeping supervisor",
}
INSIDE_JOBSPEC = {"support", "cron", "hcl"}

# Headers that only some layers may include. The first pattern that matches decides.
CONFINED = {
    "uv.h": "os",
    "sqlite3.h": "store",
    "curl/*": "http",
    "toml++/*": "jobspec",
    # What POSIX has is portable. The rest is Linux's own.
    **dict.fromkeys(
        f"sys/{name}.h"
        for name in "file ioctl mman resource socket stat statvfs time types uio un wait".split()
    ),
    **dict.fromkeys(["sys/*", "linux/*", "asm/*", "sched.h", "mntent.h", "malloc.h"], "os"),
}

# The rules do no I/O, so they need nothing but the standard library and fmt.
PURE = {"model", "lifecycle", "scheduler"}
IMPURE_HEADERS = {"filesystem", "fstream", "iostream", "cstdio", "thread", "future"}

SOURCES = sorted(
    path.relative_to(ROOT)
    for top in ("cli", "jobspec", "src")
    for path in (ROOT / top).rglob("*.[ch]pp")
)


def layer_of(path):
    top, second, *_ = [*str(path).removeprefix("src/").split("/"), None]
    return second if top == "jobspec" and second in INSIDE_JOBSPEC else top


def may_use(layer):
    allowed = {layer, *LAYERS[layer].split()}
    return allowed | INSIDE_JOBSPEC if "jobspec" in allowed else allowed


def objection(layer, bracket, header):
    if bracket == '"':
        if ".." in header:
            return "name a header from the top of the project or of src/"
        used = layer_of(header) if "/" in header else layer
        return None if used in may_use(layer) else f"{layer} may not use {used}"
    if layer_of(header) in LAYERS:
        return "the project's own headers go in quotes"
    is_library = "." in header and not header.startswith("fmt/")
    if layer in PURE and (is_library or header in IMPURE_HEADERS):
        return f"{layer} does no I/O"
    owner = next((owner for name, owner in CONFINED.items() if fnmatch(header, name)), None)
    return f"only {owner} may include it" if owner not in (None, layer) else None


def test_every_folder_has_a_layer():
    assert {layer_of(source) for source in SOURCES} <= set(LAYERS)


def test_the_layers_form_no_cycle():
    earlier = set()
    for layer, used in LAYERS.items():
        assert set(used.split()) <= earlier, layer
        earlier.add(layer)


def test_every_include_is_allowed():
    wrong = [
        f"{source}: {header}: {why}"
        for source in SOURCES
        for bracket, header in re.findall(
            r'^\s*#\s*include\s*([<"])([^>"]+)', (ROOT / source).read_text(), re.MULTILINE
        )
        if (why := objection(layer_of(source), bracket, header))
    ]
    assert SOURCES
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("layer", "bracket", "header"),
    [
        ("cli", '"', "lifecycle/rules.hpp"),
        ("hcl", '"', "jobspec/job.hpp"),
        ("jobspec", '"', "os/files.hpp"),
        ("store", '"', "../supervisor/main.hpp"),
        ("store", "<", "supervisor/main.hpp"),
        ("lifecycle", "<", "unistd.h"),
        ("shim", "<", "sys/prctl.h"),
        ("supervisor", "<", "uv.h"),
    ],
)
def test_a_wrong_include_is_caught(layer, bracket, header):
    assert objection(layer, bracket, header)
