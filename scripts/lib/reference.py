"""Rewrites the tables of fields in docs/jobspec.md and its man page from `runner job schema`.

Usage: runner job schema | python3 scripts/lib/reference.py
"""

import json
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MARKER = "scripts/lib/reference.py writes the rest of this file from the schema."
# From best to worst. A field does no more than the block that holds it.
ROLES = {"acts": "acts", "addition": "acts (added)", "idle": "nothing", "refused": "refused"}


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    default: str
    role: str
    meaning: str
    block: str | None


@dataclass(frozen=True)
class Block:
    name: str
    role: str
    holders: list[str]
    fields: list[Field]


def worse(one: str, other: str) -> str:
    return max(one, other, key=list(ROLES).index)


def default_of(facts: dict[str, str]) -> str:
    """Turns "2 batch=3 sysbatch=3" into "`2`; batch `3`; sysbatch `3`"."""
    if "default" not in facts:
        return ""
    usual, *exceptions = facts["default"].split(" ")
    return "; ".join([f"`{usual}`", *(each.replace("=", " `") + "`" for each in exceptions)])


def field_of(name: str, schema: dict[str, Any], is_required: bool, block_role: str) -> Field:
    facts, form = schema["x-runner"], schema["anyOf"][0]
    meaning = [schema.get("description", "")]
    if "enum" in form:
        meaning.append("One of " + ", ".join(f"`{word}`" for word in form["enum"]) + ".")
    if "maximum" in form:
        meaning.append(f"From {form['minimum']} to {form['maximum']}.")
    elif form.get("minimum", 0) > 0:
        meaning.append(f"At least {form['minimum']}.")
    default = "required" if is_required or facts["type"] == "label" else default_of(facts)
    role = worse(facts["role"], block_role)
    return Field(name, facts["type"], default, role, " ".join(meaning).strip(), facts.get("block"))


def place(block: Block) -> tuple[bool, str]:
    """Those that act come first, then the drivers' keys, then those that need a cluster."""
    return block.role in ("idle", "refused"), block.name if block.name.startswith("config.") else ""


def blocks_of(schema: dict[str, Any]) -> list[Block]:
    definitions = schema["definitions"]
    roots = ["job", *(name for name in definitions if re.fullmatch(r"config\.\w+", name))]
    roles: dict[str, str] = {}
    holders: dict[str, dict[str, None]] = {}

    def fields(name: str) -> list[Field]:
        required = definitions[name].get("required", [])
        members = definitions[name]["properties"].items()
        return [field_of(key, member, key in required, roles[name]) for key, member in members]

    def visit(name: str, role: str) -> None:
        if name in roles and worse(role, roles[name]) == role:
            return
        roles[name] = role
        for field in fields(name):
            if field.block:
                holders.setdefault(field.block, {})[name] = None
                visit(field.block, field.role)

    for root in roots:
        visit(root, "acts")
    blocks = [
        Block(name, roles[name], list(holders.get(name, {})), fields(name))
        for name in definitions
        if name in roles
    ]
    return sorted(blocks, key=place)


def link(text: str, block: str | None) -> str:
    return f"[`{text}`](#{block.replace('.', '')})" if block else f"`{text}`"


def markdown(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        yield f"\n### {block.name}\n"
        if block.holders:
            yield "In " + ", ".join(link(name, name) for name in block.holders) + ".\n"
        if not block.fields:
            yield "It has no fields."
            continue
        yield "| Field | Type | Default | On one host | Meaning |\n|---|---|---|---|---|"
        for field in block.fields:
            cells = link(field.name, field.block), field.type, field.default, ROLES[field.role]
            yield "| " + " | ".join([*cells, field.meaning]) + " |"


def scdoc_text(text: str) -> str:
    return re.sub(r"([\\*_])", r"\\\1", text).replace("`", "*")


def scdoc(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        yield f"\n## {block.name}"
        if block.holders:
            yield "\n" + textwrap.fill(scdoc_text(f"In {', '.join(block.holders)}."), 80)
        for field in block.fields:
            default = field.default.replace("`", "")
            facts = [field.type, default if default in ("", "required") else f"default {default}"]
            yield scdoc_text(f"\n`{field.name}` ({'; '.join(filter(None, facts))})")
            body = scdoc_text(f"{field.meaning} On one host: {ROLES[field.role]}.".strip())
            yield from ("\t" + line for line in textwrap.wrap(body, 72, break_on_hyphens=False))


def pages(schema: dict[str, Any]) -> dict[Path, str]:
    """What each page should hold."""
    writers: dict[str, Callable[[list[Block]], Iterator[str]]] = {
        "docs/jobspec.md": markdown,
        "man/runner-jobspec.5.scd": scdoc,
    }
    texts = {}
    for name, writer in writers.items():
        old = (ROOT / name).read_text()
        head = old[: old.index("\n", old.index(MARKER))]
        texts[ROOT / name] = "\n".join([head, *writer(blocks_of(schema))]) + "\n"
    return texts


if __name__ == "__main__":
    for path, text in pages(json.load(sys.stdin)).items():
        path.write_text(text)
