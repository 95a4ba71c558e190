"""Runs clang-tidy on C++ files: tidy.py BUILD_DIR FILE...

Most of clang-tidy's time goes into the standard headers, so the sources of one library are checked
as one translation unit, as the release build compiles them. A header is checked through the sources
of its folder.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Unit:
    name: str
    flags: list[str]
    sources: list[Path] = field(default_factory=list)

    def size(self) -> int:
        return sum(source.stat().st_size for source in self.sources)


def is_wanted(source: Path, files: set[Path]) -> bool:
    return source in files or any(f.suffix == ".hpp" and f.parent == source.parent for f in files)


def plan(build: Path, files: set[Path]) -> list[Unit]:
    units: dict[str, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = (build / entry["file"]).resolve()
        if not is_wanted(source, files):
            continue
        # Test files are compiled one by one, and are free to use the same names.
        output = Path(entry["output"])
        name = str(output if source.is_relative_to(ROOT / "tests") else output.parent)
        words = shlex.split(entry["command"])
        flags = [word for word in words if word.startswith(("-I", "-D", "-std=", "-isystem"))]
        units.setdefault(name, Unit(name, flags)).sources.append(source)
    return sorted(units.values(), key=Unit.size, reverse=True)


def passes(build: Path, unit: Unit) -> bool:
    joined = build / "tidy" / f"{unit.name.replace('/', '-')}.cpp"
    joined.parent.mkdir(exist_ok=True)
    lines = (f'#include "{s}"  // NOLINT(bugprone-suspicious-include)\n' for s in unit.sources)
    joined.write_text("".join(lines))
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(joined)]
    done = subprocess.run([*command, "--", *unit.flags], cwd=build, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, end="", flush=True)
    return done.returncode == 0


def main() -> int:
    build, *files = (Path(word).resolve() for word in sys.argv[1:])
    units = plan(build, set(files))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: passes(build, unit), units))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
