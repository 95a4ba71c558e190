"""Purging, system gc and the automatic collection."""

from harness import FOREVER, container, sh, until


def jobs(runner):
    return [job["ID"] for job in runner.json("job", "status", "-json")]


def folders(runner):
    return sorted(folder.name for folder in (runner.data_dir / "alloc").iterdir())


def test_purge_leaves_nothing(runner):
    locked_in = "mkdir -p $NOMAD_TASK_DIR/a/b; chmod 0 $NOMAD_TASK_DIR/a; touch made"
    runner.must("job", "run", "-detach", runner.write_job({"main": sh(f"{locked_in}; {FOREVER}")}))
    runner.until_file("made")
    runner.must("job", "stop", "-purge", "j")
    assert (jobs(runner), folders(runner)) == ([], [])
    assert list((runner.data_dir / "jobs").iterdir()) == []


def test_gc_takes_what_has_finished_and_nothing_else(runner):
    runner.must("var", "put", "p", "k=v")
    runner.must("job", "run", runner.write_job({"main": sh("true")}, name="done"))
    runner.must(
        "job", "run", runner.write_job({"main": sh("true")}, name="parent", parameterized={})
    )
    runner.must("job", "run", "-detach", runner.write_job({"main": sh(FOREVER)}))
    runner.until_task("main", "running")

    assert "Removed 1 job and 1 allocation" in runner.call("system", "gc").stderr
    assert jobs(runner) == ["j", "parent"]
    assert folders(runner) == [runner.allocs()[0]["ID"]]
    assert runner.must("var", "get", "-item", "k", "p") == "v"


def test_a_job_past_the_size_bound_goes_when_the_next_one_ends(runner):
    sparse = sh("truncate -s 3G $NOMAD_TASK_DIR/big; echo kept")
    runner.must("job", "run", runner.write_job({"main": sparse}, name="big"))
    runner.until_nothing_is_left()
    assert "kept" in runner.must("job", "logs", "big")
    runner.must("job", "run", runner.write_job({"main": sh("true")}))
    until(lambda: jobs(runner) == ["j"])
    assert len(folders(runner)) == 1


def test_what_a_container_wrote_as_root_is_removed(runner, docker):
    task = container("mkdir -m 700 /alloc/data/own && touch /alloc/data/own/file")
    runner.must("job", "run", runner.write_job({"main": task}))
    runner.must("job", "stop", "-purge", "j")
    assert folders(runner) == []
