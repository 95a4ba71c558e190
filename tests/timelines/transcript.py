"""Describes an allocation, leaving out what may differ between two correct runs."""

import re
from typing import Any

Json = dict[str, Any]

NOMAD_KEEPS_EVENTS = 10
# These events quote an operating system or library error, which each implementation words itself.
FREE_TEXT_EVENTS = {
    "Driver Failure",
    "Setup Failure",
    "Failed Validation",
    "Failed Artifact Download",
    "Task hook failed",
}
MASKS = [
    (re.compile(r"restarting in (?!0s)\S+"), "restarting in <delay>"),
    (re.compile(r"Template failed: .*", re.S), "Template failed: <reason>"),
    (re.compile(r"dispatch-\d+-[0-9a-f]{8}"), "dispatch-<id>"),
    (re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"), "<id>"),
]


def masked(text: str) -> str:
    for pattern, mask in MASKS:
        text = pattern.sub(mask, text)
    return text


def settled(events: list[Json], stopped: bool) -> list[Json]:
    """Drops what Nomad adds, or not, by a race: during a stop it may see the main tasks or the
    leader die, and announce the killing of the others a second time."""
    kept: list[Json] = []
    for event in events:
        echo = event["Type"] in ("Main Tasks Dead", "Leader Task Dead")
        repeat = event["Type"] == "Killing" and any(seen["Type"] == "Killing" for seen in kept)
        if not (stopped and (echo or repeat)):
            kept.append(event)
    return kept


def describe(alloc: Json) -> list[str]:
    lines = [
        f"alloc {masked(alloc['Name'])}: desired {alloc['DesiredStatus']}, "
        f"{alloc['ClientStatus']} ({alloc['ClientDescription']})"
    ]
    for name, task in sorted((alloc["TaskStates"] or {}).items()):
        failed = ", failed" if task["Failed"] else ""
        lines.append(f"  task {name}: {task['State']}{failed}, {task['Restarts']} restarts")
        for event in settled(task["Events"], alloc["DesiredStatus"] == "stop")[
            -NOMAD_KEEPS_EVENTS:
        ]:
            text = (
                "<reason>" if event["Type"] in FREE_TEXT_EVENTS else masked(event["DisplayMessage"])
            )
            lines.append(f"    {event['Type']}: {text}".rstrip())
    return lines
