import os
import shutil
import time
from pathlib import Path

import pytest
from hypothesis import settings

import fixtures
import runs
from ledesmith.retrieve import java

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=3, help="how often the fault test kills a run")
    parser.addoption("--slurm", action="store_true", help="start a one-node Slurm, and test on it")


def pytest_configure(config):
    """Each of xdist's workers keeps to its own cores, as torch crawls on shared ones."""
    if worker := getattr(config, "workerinput", None):
        os.environ["OMP_NUM_THREADS"] = "1"
        if hasattr(os, "sched_setaffinity"):
            cores, number = sorted(os.sched_getaffinity(0)), int(worker["workerid"][2:])
            os.sched_setaffinity(0, cores[number % len(cores) :: worker["workercount"]])


def pytest_collection_modifyitems(items):
    """The slow files go first, so that no worker is left with one at the end."""
    slow = {item.path for item in items if item.get_closest_marker("workflow")}
    items.sort(key=lambda item: item.path not in slow)


def pytest_runtest_setup(item):
    if item.get_closest_marker("slurm") and not item.config.getoption("--slurm"):
        pytest.skip("starts Slurm's daemons; pass --slurm")
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs a GPU")
    if item.get_closest_marker("lucene") and not java.find_java():
        pytest.skip(f"needs Java {java.VERSION}")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real corpora and hard cases in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return fixtures.tiny_bert(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    return fixtures.tiny_bart(tmp_path_factory.mktemp("backbone"))


@pytest.fixture(scope="session")
def decoder(tmp_path_factory):
    return fixtures.tiny_decoder(tmp_path_factory.mktemp("decoder"))


@pytest.fixture(scope="session")
def hub_model(tmp_path_factory):
    from ledesmith.io.hub import fetch_model

    def fetch(name):
        folder = tmp_path_factory.mktemp("hub") / "model"
        fetch_model(name=name, folder=folder)
        return folder

    return fetch


@pytest.fixture(scope="session")
def articles(tmp_path_factory):
    from ledesmith.wiki.parse import parse_dump
    from ledesmith.wiki.select import Selection

    folder = tmp_path_factory.mktemp("films")
    (folder / "films.xml").write_bytes(fixtures.film_dump())
    parse_dump(str(folder / "films.xml"), folder / "articles.parquet", Selection())
    return folder / "articles.parquet"


@pytest.fixture(scope="session")
def finished(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("a run's folder é")
    runs.prepare(folder, encoder)
    start = time.monotonic()
    output = runs.run(folder, "--cores", "8", "--resources", "gpu=1", "all")
    (folder / "console.txt").write_text(output, encoding="utf-8")
    (folder / "seconds.txt").write_text(str(time.monotonic() - start))
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")
