"""Data that outlives an allocation: volumes and sticky disks."""

import pytest
from harness import NO_RETRIES, container, sh

COUNT = "echo x >> {0}/runs; echo runs=$(wc -l < {0}/runs)"


def volume(**fields):
    return {"volume": {"v": {"type": "host", "source": "store", **fields}}, **NO_RETRIES}


def counter(**mount):
    mount = {"volume": "v", "destination": "data", **mount}
    return sh(COUNT.format('"$NOMAD_TASK_DIR/../data"'), volume_mount=mount)


@pytest.mark.parametrize(
    "kind",
    [{}, {"type": "csi", "access_mode": "single-node-writer", "attachment_mode": "file-system"}],
)
def test_a_volume_outlives_its_job_and_is_shared_by_source(runner, kind):
    first = runner.write_job({"t": counter()}, group=volume(**kind))
    assert "runs=1" in runner.must("job", "run", first)
    runner.must("job", "stop", "-purge", "j")
    runner.must("system", "gc")

    second = runner.write_job({"t": counter()}, name="k", group=volume(**kind))
    assert "runs=2" in runner.must("job", "run", second)
    other = runner.write_job({"t": counter()}, name="l", group=volume(**kind, source="other"))
    assert "runs=1" in runner.must("job", "run", other)


def test_the_volume_flag_names_a_folder_which_clean_up_spares(runner):
    (runner.folder / "mine").mkdir()
    job = runner.write_job({"t": counter()}, group=volume())
    runner.must("job", "run", "-volume", "store=mine", job)
    runner.must("job", "stop", "-purge", "j")
    runner.must("system", "gc")
    assert runner.lines("mine/runs") == ["x"]


@pytest.mark.parametrize(
    ("flag", "cause"),
    [("store=absent", "absent"), ("stor=.", 'did you mean "store"'), ("store", "SOURCE=PATH")],
)
def test_a_bad_volume_flag_starts_nothing(runner, flag, cause):
    job = runner.write_job({"t": counter()}, group=volume())
    done = runner.call("job", "run", "-volume", flag, job)
    assert done.returncode == 1
    assert cause in done.stderr
    assert runner.allocs() == []


def test_per_alloc_gives_each_allocation_a_volume_of_its_own(runner):
    job = runner.write_job({"t": counter()}, group={**volume(per_alloc=True), "count": 2})
    assert runner.must("job", "run", job).count("runs=1") == 2
    assert runner.must("job", "run", job).count("runs=2") == 2


@pytest.mark.usefixtures("docker")
def test_a_container_shares_a_volume_and_obeys_read_only(runner):
    def job(task):
        return runner.write_job({"t": task}, group=volume())

    mount = {"volume": "v", "destination": "/data"}
    runner.must("job", "run", job(counter()))
    writer = container(COUNT.format("/data"), volume_mount=mount)
    assert "runs=2" in runner.must("job", "run", job(writer))

    reader = container(COUNT.format("/data"), volume_mount={**mount, "read_only": True})
    done = runner.call("job", "run", job(reader))
    assert "Read-only file system" in done.stderr
    assert "runs=2" in done.stdout


@pytest.mark.parametrize(("sticky", "runs"), [(True, "runs=2"), (False, "runs=1")])
def test_a_sticky_disk_passes_to_the_next_version(runner, sticky, runs):
    count = "; ".join(
        COUNT.format(f'"${name}"') for name in ("NOMAD_ALLOC_DIR/data", "NOMAD_TASK_DIR")
    )
    group = {"ephemeral_disk": {"sticky": sticky}}
    for version in ("1", "2"):
        script = f"({count}) > draft; mv draft seen{version}; exec sleep 600"
        job = runner.write_job({"t": sh(script)}, type="service", group=group)
        runner.must("job", "run", "-detach", job)
        runner.until_file(f"seen{version}")
    assert len(runner.allocs()) == 2
    assert runner.lines("seen2") == [runs, runs]
