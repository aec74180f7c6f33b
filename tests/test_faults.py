"""Killed runs, full disks, and jobs that share a machine."""

import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest
import torch
from safetensors.torch import load_file

import runs
from fixtures import JOBS, PLACES, example, rows
from ledesmith import tables
from ledesmith.systems import stages
from ledesmith.systems.baselines import lead
from ledesmith.systems.settings import Seq2SeqTraining
from ledesmith.workflow import gpus

ARGUMENTS = ("--cores", "8", "--resources", "gpu=1", "all")
KILLS_A_RUN = 3


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(-(-metafunc.config.getoption("--kills") // KILLS_A_RUN)))


def outcome(folder):
    results = folder / "results"
    found = {path: rows(path) for path in results.rglob("*.parquet")}
    found |= {
        path: path.read_bytes()
        for path in [*results.rglob("*.safetensors"), results / "scores.csv"]
    }
    return {str(path.relative_to(results)): value for path, value in found.items()}


def group_is_alive(process):
    listed = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True)
    return any(
        int(group) == process.pid and state[0] != "Z"
        for group, state in map(str.split, listed.splitlines())
    )


@pytest.mark.workflow
def test_a_run_killed_at_any_moment_ends_as_a_clean_one(seed, finished, encoder, tmp_path):
    runs.prepare(tmp_path, encoder)
    draw, seconds = random.Random(seed), float((finished / "seconds.txt").read_text())
    # Everything at once, as a scheduler does it, and Snakemake alone, which orphans its jobs.
    ways = [(os.killpg, signal.SIGKILL), (os.killpg, signal.SIGTERM), (os.kill, signal.SIGKILL)]
    for kills, (kill, sign) in enumerate(draw.sample(ways, KILLS_A_RUN)):
        process = runs.start(tmp_path, *ARGUMENTS)
        try:
            with suppress(subprocess.TimeoutExpired):
                process.wait(draw.uniform(0.05, 0.3) * seconds)
            if process.returncode == 0 and kills:  # the machine was busier when it was timed
                break
            assert process.returncode is None
            kill(process.pid, sign)
            process.wait(120)
            while group_is_alive(process):
                time.sleep(0.1)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    runs.run(tmp_path, *ARGUMENTS)
    assert outcome(tmp_path) == outcome(finished)
    assert not list(tmp_path.rglob("*.draft"))


def test_decoding_keeps_its_finished_parts(tmp_path, monkeypatch):
    examples = [example(str(n), [f"Ferry {n} sails."], ["x"], "test") for n in range(7)]
    paths = {name: tmp_path / name for name in ("examples", "predictions", "scratch")}
    tables.write(paths["examples"], tables.EXAMPLES, examples)
    predict, asked = lead.predict, []

    def dying(examples, settings):
        for row in predict(examples, settings):
            asked.append(row["id"])
            if len(asked) == 5:
                raise KeyboardInterrupt
            yield row

    monkeypatch.setattr(stages, "PART_EXAMPLES", 3)
    monkeypatch.setattr(lead, "predict", dying)
    with pytest.raises(KeyboardInterrupt):
        stages.decode_system(system="lead", settings={}, **paths)
    stages.decode_system(system="lead", settings={}, **paths)
    assert "".join(asked) == "01234" + "3456"
    assert [row["summary"] for row in rows(paths["predictions"])] == [
        row["paragraphs"] for row in examples
    ]


@pytest.fixture
def train(tmp_path):
    """Runs the job that trains a tiny `seq2seq`, as a rule would, and returns its log."""
    pairs = [
        (f"A {job} left {place} today.", f"{job} leaves {place}")
        for job in JOBS
        for place in PLACES[:3]
    ]
    examples = [
        example(str(n), [a], [b], "train" if n else "valid") for n, (a, b) in enumerate(pairs)
    ]
    tables.write(tmp_path / "examples", tables.EXAMPLES, examples)

    def call(name, before=(), environment=(), **changes):
        values = {
            "width": 16,
            "dropout": 0,
            "epochs": 3,
            "batch_size": 19,
            "optimizer": "sgd",
            "learning_rate": 0.1,
        }
        settings = {
            "system": "seq2seq",
            "settings": Seq2SeqTraining(**values | changes).model_dump(),
        }
        job = {
            "settings": settings,
            "inputs": {"examples": "examples"},
        }
        worker = [sys.executable, "-m", "ledesmith.workflow.worker", "systems.stages.train_system"]
        worker += ["--resumes", "--data-parallel"]
        command = [*before, *worker, "--log", "log", "--gpus", "0", f"model=results/{name}"]
        done = subprocess.run(
            command,
            input=json.dumps(job).encode(),
            cwd=tmp_path,
            env=os.environ | dict(environment),
            check=False,
            timeout=300,
        )
        log = (tmp_path / "log").read_text(encoding="utf-8")
        assert (done.returncode == 0) == ("error: " not in log), log
        return log

    return call


def test_two_processes_learn_what_one_does(train, tmp_path):
    """The last batch of an epoch is one example, which leaves the second process none."""
    train("one")
    train("two", environment={"LEDESMITH_PROCESSES": "2"})
    one, two = (
        load_file(tmp_path / "results" / name / "model.safetensors") for name in ("one", "two")
    )
    torch.testing.assert_close(two, one)
    assert not all(
        torch.equal(one[name], two[name]) for name in one
    )  # the sums ran in another order
    log = train("bad", environment={"LEDESMITH_PROCESSES": "2"}, learning_rate=1e38)
    assert "error: the loss is nan at step 2" in log


def test_a_disk_with_no_room_is_named_and_spoils_nothing(train, tmp_path):
    """A limit on a file's size fails a write as a full disk does."""
    log = train("model", before=["sh", "-c", 'ulimit -f 40; exec "$@"', "sh"])
    assert "the disk or your quota is full" in log.splitlines()[-1] and "Traceback" not in log
    assert not list((tmp_path / "results").iterdir()) and not list(tmp_path.rglob("*.draft"))


@pytest.fixture
def claim(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(gpus.VISIBLE, "")  # so that it is put back
    monkeypatch.setattr(gpus, "_POLL_SECONDS", 0.01)

    def as_a_new_job(wanted, visible="3,5,7"):
        os.environ[gpus.VISIBLE] = visible
        return gpus.claimed(wanted)

    return as_a_new_job


def test_each_job_has_gpus_of_its_own(claim):
    with claim(1) as first, claim(2) as second:
        assert (first, second, os.environ[gpus.VISIBLE]) == (["3"], ["5", "7"], "5,7")
        for wanted in (0, None):
            with claim(wanted) as none:
                assert (none, os.environ[gpus.VISIBLE]) == ([], "")
    with claim(8) as every, claim(1, visible="") as none:
        assert (every, none) == (["3", "5", "7"], [])


def test_a_job_waits_for_a_gpu_that_is_taken(claim, caplog):
    got = []

    def second():
        with claim(1, "0") as own:
            got.extend(own)

    with claim(1, "0"):
        (thread := threading.Thread(target=second)).start()
        while thread.is_alive() and "waiting for a GPU" not in caplog.text:
            time.sleep(0.01)
        assert not got
    thread.join()
    assert got == ["0"]


def test_a_scheduled_job_uses_what_it_was_allotted(claim, monkeypatch):
    monkeypatch.setenv(gpus.SCHEDULED, "1")
    with claim(0, "0,1") as by_gres:
        assert by_gres == ["0", "1"]
