"""Kills runner's processes at random instants, and checks its guarantees from outside.

RUNNER_CHAOS_KILLS sets how many kills to make at least, and RUNNER_CHAOS_SEED the first round's
seed. A seed fixes a round's choices, though not the machine's timing.
"""

import collections
import contextlib
import itertools
import os
import random
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import BINARY, PATIENCE_S, Runner, hook, sh, until
from mishaps import events_of, exit_codes

KILLS = int(os.environ.get("RUNNER_CHAOS_KILLS", "60"))
FIRST_SEED = int(os.environ.get("RUNNER_CHAOS_SEED", "1"))
ROUNDS_AT_ONCE = 4
MOST_KILLS_A_ROUND = 20
ATTEMPTS = 3
LINES = 8

# What a round may kill. Roles that are joined by a space die together.
MENUS = [
    ["supervisor"],  # With no owner, so that no command helps it to heal.
    ["supervisor", "spawner", "supervisor spawner"],
    ["supervisor", "spawner", "shim", "shim supervisor", "shim supervisor spawner"],
    ["supervisor", "spawner", "shim", "owner", "owner", "owner supervisor", "supervisor spawner"],
]


def traced(name, script, rivals=(), **fields):
    """Each run holds its task's lock, as does a child that it leaves for runner to sweep up."""
    begin = [
        f'note() {{ echo "$NOMAD_ALLOC_ID {name} $RUNNER_RUN_ID $1" >> trace; }}',
        f"exec 9> {name}.lock",
        "flock -n 9 || note overlap",
        *(f"flock -n {rival}.lock true || note overlap" for rival in rivals),
        "note start",
        "(sleep 600 &)",
    ]
    return {name: sh("; ".join([*begin, script]), **fields)}


PRINTS = f"for n in $(seq {LINES}); do echo $RUNNER_RUN_ID $n; sleep 0.03; done"
FAILS_ANEW = "code=$((10 + $(grep -c ' main .* start' trace))); note $code; exit $code"
TASKS = {
    **traced("init", "sleep 0.1; note 0", ["main", "post", "tidy"], **hook("prestart")),
    **traced("side", "exec sleep 600", **hook("prestart", sidecar=True)),
    **traced("main", f"{PRINTS}; {FAILS_ANEW}"),
    **traced("post", "note 0", **hook("poststart")),
    **traced("tidy", "sleep 0.1; note 0", ["init", "side", "main", "post"], **hook("poststop")),
}
GROUP = {
    "restart": {"attempts": ATTEMPTS, "interval": "1h", "delay": "50ms", "mode": "fail"},
    "reschedule": {"attempts": 0, "unlimited": False},
    "stop_after_client_disconnect": "150ms",
}

Note = collections.namedtuple("Note", "alloc task run what")


def freeze(role, pid):
    """False if it has ended, or has another role: a new shim bears its spawner's title at first."""

    def has_role():
        title = Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
        return title.startswith(f"{BINARY} job " if role == "owner" else f"runner {role} ")

    with contextlib.suppress(OSError):
        if has_role():
            os.kill(pid, signal.SIGSTOP)
            if has_role():
                return True
            os.kill(pid, signal.SIGCONT)
    return False


class Round:
    """One job, from its submission to its end."""

    def __init__(self, folder, seed):
        folder.mkdir()
        self.runner = Runner(folder)
        self.random = random.Random(seed)
        self.menu = MENUS[seed % len(MENUS)]
        self.kills = collections.Counter()
        self.owner = None

    def play(self):
        job = self.runner.write_job(TASKS, group=GROUP)
        if self.menu is MENUS[0]:
            self.runner.must("job", "run", "-detach", job)
        else:
            self.own("run", job)
            until(self.runner.processes)
        while self.kills.total() < MOST_KILLS_A_ROUND and self.is_live():
            targets = {role: self.find(role) for role in self.random.choice(self.menu).split()}
            self.bide_time()
            self.strike(targets)
        if self.owner:
            self.owner.wait(PATIENCE_S)
        self.runner.until_nothing_is_left()

    def own(self, *words):
        with open(self.runner.folder / "owner.log", "a") as log:
            self.owner = self.runner.start("job", *words, stdout=subprocess.DEVNULL, stderr=log)

    def is_live(self):
        return self.owner.poll() is None if self.owner else self.runner.processes()

    def find(self, role):
        """One process of the role, if there is any."""
        if role == "owner":
            return self.owner.pid if self.runner.lines() else None
        return self.random.choice(self.runner.processes(role) or [None])

    def bide_time(self):
        """Most kills come just after a task's start or end, when runner has work in hand."""
        if self.random.random() < 0.4:
            time.sleep(self.random.expovariate(1 / 0.04))
            return
        seen, deadline = self.runner.lines(), time.monotonic() + 0.2
        while self.runner.lines() == seen and time.monotonic() < deadline:
            time.sleep(0.001)
        time.sleep(self.random.uniform(0, 0.008))

    def strike(self, targets):
        victims = {role: pid for role, pid in targets.items() if pid and freeze(role, pid)}
        for role, pid in victims.items():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
                self.kills[role] += 1
        if "owner" in victims:
            self.owner.wait()
            time.sleep(self.random.uniform(0, 0.3))  # Before the allocation is lost, or after.
            self.own("attach", "j")

    def check(self):
        notes = [Note(*line.split()) for line in self.runner.lines()]
        allocs = self.runner.allocs()
        assert not [note for note in notes if note.what == "overlap"]
        starts = [note.run for note in notes if note.what == "start"]
        assert len(starts) == len(set(starts)), "a run started twice"
        order = [alloc for alloc, _ in itertools.groupby(note.alloc for note in notes)]
        assert order == [a["ID"] for a in allocs if a["ID"] in order], "allocations overlapped"
        for alloc in allocs:
            check_alloc(alloc, [note for note in notes if note.alloc == alloc["ID"]])
        if not self.kills["shim"] and not self.kills["owner"]:
            self.check_that_nothing_was_lost(allocs, notes)
        assert self.runner.json("job", "status", "-json")[0]["Status"] == "dead"
        self.check_that_no_file_is_left()

    def check_that_no_file_is_left(self):
        jobs = self.runner.data_dir / "jobs"
        # If supervisor and spawner die together after the verdict, nobody is left to remove these.
        if self.kills["spawner"] and list(jobs.iterdir()):
            assert {file.name for file in jobs.glob("*/*")} <= {"socket"}
            self.runner.must("system", "gc")
        assert not list(jobs.iterdir())

    def check_that_nothing_was_lost(self, allocs, notes):
        (alloc,) = allocs
        codes = list(range(11, 12 + ATTEMPTS))
        states = alloc["TaskStates"]
        assert exit_codes(states["main"]) == codes
        assert [exit_codes(states[name]) for name in ("init", "post", "tidy")] == [[0]] * 3
        assert not self.owner or self.owner.returncode == codes[-1]
        runs = [note.run for note in notes if (note.task, note.what) == ("main", "start")]
        log = self.runner.data_dir / "alloc" / alloc["ID"] / "alloc/logs/main.stdout.0"
        assert self.runner.lines(log) == [f"{run} {n + 1}" for run in runs for n in range(LINES)]


def check_alloc(alloc, notes):
    states = alloc["TaskStates"]
    steps = [(note.task, note.what) for note in notes]
    for name, state in states.items():
        # With every process dead, the owner's included, it is a reboot, which spends no attempt.
        reboots = sum(
            "after a reboot" in e["DisplayMessage"] for e in events_of(state, "Restarting")
        )
        assert state["State"] == "dead"
        assert state["Restarts"] <= ATTEMPTS
        assert steps.count((name, "start")) <= 1 + state["Restarts"] + reboots

    if ("main", "start") in steps:
        assert ("init", "0") in steps[: steps.index(("main", "start"))], "main before prestart"
    if ("post", "start") in steps:
        main, post = (events_of(states[name], "Started") for name in ("main", "post"))
        assert main and (not post or main[0]["Time"] <= post[0]["Time"]), "poststart before main"
    after_the_end = itertools.dropwhile(lambda note: note.task != "tidy", notes)
    assert {note.task for note in after_the_end} <= {"tidy"}, "a task ran after poststop began"

    # Poststop runs again only if its run was lost.
    *lost, last = exit_codes(states["tidy"])
    assert set(lost) <= {-1}
    assert last == 0 or (last == -1 and len(lost) == ATTEMPTS)


def test_the_guarantees_hold_under_random_kills(tmp_path, capsys):
    seeds = itertools.count(FIRST_SEED)
    played, failed = [], []

    def play_rounds():
        while not failed and sum(kills.total() for kills in played) < KILLS:
            seed = next(seeds)
            game = Round(tmp_path / str(seed), seed)
            try:
                game.play()
                game.check()
            except Exception as error:
                failed.append(seed)
                error.add_note(f"RUNNER_CHAOS_SEED={seed}, in {game.runner.folder}")
                raise
            finally:
                game.runner.clean_up()
            played.append(game.kills)

    with ThreadPoolExecutor(ROUNDS_AT_ONCE) as pool:
        for lane in [pool.submit(play_rounds) for _ in range(ROUNDS_AT_ONCE)]:
            lane.result()
    kills = sum(played, collections.Counter())
    with capsys.disabled():
        print(f"\n{kills.total()} kills in {len(played)} jobs: {dict(kills)}")
