"""Runs the same work on runner and on its peers, side by side, and prints medians and ratios.

Peers are found on PATH, and a missing one is reported as skipped: s6 and supervisor are in Debian,
nomad and docker-compose in conda-forge. Nomad runs through scripts/with-nomad, which needs root.
Containers need a Docker daemon. `sh` is the floor: the work with no supervisor at all.

Each round runs every subject once, in a fresh process and folder, so that a noisy spell hits all
subjects alike. Exits 1 if any measurement failed.
"""

import argparse
import json
import shutil
import sys
from collections.abc import Mapping
from typing import Any

from bench.growth import GROWTH
from bench.rounds import compare
from bench.subjects import PEERS
from bench.workloads import WORKLOADS

SETS = {"all": list(WORKLOADS), "growth": list(GROWTH)}


def print_table(workload: str, result: dict[str, Any], reference: str) -> None:
    row = "{:<44}{:<13}{:>10}{:>10}{:>10}{:>4}{:>20}".format
    print(row(workload, "subject", "median", "min", "max", "n", f"{reference}/subject"))
    for metric, subjects in result["metrics"].items():
        for name, cell in subjects.items():
            spread = (f"{cell[key]:.2f}" for key in ("median", "min", "max"))
            ratio = "-" if cell["ratio"] is None else f"{cell['ratio']:.3g}"
            print(row(f"  {metric}", name, *spread, cell["n"], ratio))
    for kind in ("skipped", "failed"):
        for name, reason in result[kind].items():
            print(f"  {name} {kind}: {reason}")
    print(flush=True)


def list_workloads(title: str, workloads: Mapping[str, object]) -> str:
    rows = (f"  {name:<11}{work.__doc__}\n" for name, work in workloads.items())
    return f"{title}:\n{''.join(rows)}\n"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog=list_workloads("`all`, on every subject", WORKLOADS)
        + list_workloads("`growth`, on runner alone", GROWTH),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    choices = [*WORKLOADS, *GROWTH, *SETS]
    parser.add_argument("workloads", nargs="+", choices=choices, metavar="WORKLOAD")
    parser.add_argument("--runner", metavar="PATH", required=True, help="default: this checkout's")
    parser.add_argument("--peers", default=",".join(PEERS), help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    args = parser.parse_args()
    args.peers = [peer for peer in args.peers.split(",") if peer]
    if unknown := [peer for peer in args.peers if peer not in PEERS]:
        parser.error(f"unknown peer: {', '.join(unknown)}")
    if not shutil.which(args.runner):
        parser.error(f"not a program: {args.runner}")
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    return args


def main() -> int:
    args = parse_arguments()
    results = {}
    for workload in (name for word in args.workloads for name in SETS.get(word, [word])):
        names = ["runner"] if workload in GROWTH else ["runner", *args.peers]
        results[workload] = compare(workload, names, args.runner, args.rounds)
        if not args.json:
            print_table(workload, results[workload], "runner")
    if args.json:
        print(json.dumps({"reference": "runner", "workloads": results}, indent=2))
    return int(any(result["failed"] for result in results.values()))


if __name__ == "__main__":
    sys.exit(main())
