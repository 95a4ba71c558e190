"""Fills a fuzz target's corpus from the project's own examples: seeds.py TARGET FOLDER"""

import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def seeds(target: str) -> list[bytes]:
    if target == "expression":
        lines = (ROOT / "tests/e2e/data/expressions.jsonl").read_bytes().splitlines()
        cases = map(json.loads, lines)
        return [f"{case['expr']}\n{case.get('prelude', '')}".encode() for case in cases]
    if target == "template":
        tables = sorted((ROOT / "tests/unit/templates").glob("*_test.cpp"))
        rows = [row for path in tables for row in path.read_bytes().splitlines()]
        return [row.partition(b" => ")[0] for row in rows if b" => " in row]
    folders = (ROOT / "examples", ROOT / "tests")
    return [path.read_bytes() for top in folders for path in sorted(top.rglob(f"*.{target}"))]


if __name__ == "__main__":
    corpus = Path(sys.argv[2])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(sys.argv[1])):
        (corpus / f"seed-{number}").write_bytes(seed)
