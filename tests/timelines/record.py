"""Records what Nomad does in the named cases: scripts/with-nomad python3 record.py NAME..."""

import os
import sys
import tempfile
from pathlib import Path

from play import CASES, SUFFIX, transcript_of


def record(name: str) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        lines = transcript_of(os.environ["NOMAD"], CASES / f"{name}{SUFFIX}", Path(scratch))
    text = "\n".join(lines) + "\n"
    if any(line.startswith("STEP FAILED") for line in lines):
        sys.exit(f"{name} was not recorded:\n{text}")
    (CASES / f"{name}.expected").write_text(text)


if __name__ == "__main__":
    if len(sys.argv) < 2 or "NOMAD_AGENT_PID" not in os.environ:
        sys.exit(__doc__)
    for case in sys.argv[1:]:
        record(case)
