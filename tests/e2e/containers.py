"""Looks at the Docker engine from outside runner."""

import json
import subprocess


def docker_cli(*words, check=True):
    command = ["docker", *map(str, words)]
    return subprocess.run(command, check=check, capture_output=True, text=True).stdout.strip()


def containers_of(runner, job="j"):
    """The ids of the job's containers, whether they run or not."""
    labels = [f"label=runner.alloc_id={alloc['ID']}" for alloc in runner.allocs(job)]
    assert labels, "the job has no allocation"
    return [found for label in labels for found in docker_cli("ps", "-aq", "-f", label).split()]


def inspect(container):
    return json.loads(docker_cli("inspect", container))[0]


def messages(runner, task):
    return [event["DisplayMessage"] for event in runner.task(task).get("Events", [])]


def output_of(runner, task, *flags):
    return runner.call("alloc", "logs", *flags, runner.allocs()[-1]["ID"], task).stdout
