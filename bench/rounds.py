"""Runs rounds of a workload on every subject, and sums them up."""

import itertools
import json
import os
import shutil
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from bench.commands import run
from bench.outcome import Failed
from bench.subjects import PEERS

WITH_NOMAD = Path(__file__).resolve().parents[1] / "scripts/with-nomad"


def run_worker(name: str, workload: str, runner: str) -> dict[str, Any]:
    argv = [sys.executable, "-m", "bench.worker", name, workload, runner]
    programs = PEERS[name].programs if name in PEERS else ()
    if missing := [program for program in programs if not shutil.which(program)]:
        return {"skipped": f"not on PATH: {', '.join(missing)}"}
    if name == "nomad":
        if os.geteuid() != 0:
            return {"skipped": "with-nomad needs root"}
        argv.insert(0, str(WITH_NOMAD))
    try:
        outcome: dict[str, Any] = json.loads(run(argv))
    except Failed as reason:
        return {"failed": str(reason)}
    return outcome


def compare(workload: str, names: list[str], runner: str, rounds: int) -> dict[str, Any]:
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    notes: dict[str, dict[str, str]] = {"skipped": {}, "failed": {}}
    for _, name in itertools.product(range(rounds), names):
        if any(name in reasons for reasons in notes.values()):
            continue
        outcome = run_worker(name, workload, runner)
        for metric, value in outcome.pop("samples", []):
            samples[metric][name].append(value)
        for kind, reason in outcome.items():
            notes[kind][name] = reason
    metrics = {metric: summarise(values, names[0]) for metric, values in samples.items()}
    return {"metrics": metrics, **notes}


def summarise(samples: dict[str, list[float]], reference: str) -> dict[str, dict[str, Any]]:
    medians = {name: statistics.median(values) for name, values in samples.items()}
    return {
        name: {
            "median": median,
            "min": min(samples[name]),
            "max": max(samples[name]),
            "n": len(samples[name]),
            "ratio": medians[reference] / median if median and reference in medians else None,
        }
        for name, median in medians.items()
    }
