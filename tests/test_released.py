"""What users stored with a release, and the programs that they wrote against it, keep working."""

import ast
import base64
import json
import re
import shutil
import subprocess
import sys
import tarfile

import pandas as pd
import pytest
import yaml

import ledesmith
import runs
from fixtures import ROOT, film_dump
from ledesmith.systems import stages
from ledesmith.workflow.directives import Jobs
from ledesmith.workflow.plan import read_plan
from ledesmith.workflow.stages import STAGES

RELEASES = ["0013065"]


def unpack(shared, release, folder):
    with tarfile.open(shared / f"released/{release}.tar.gz") as archive:
        archive.extractall(folder, filter="data")


@pytest.mark.hub
@pytest.mark.parametrize("release", RELEASES)
def test_a_released_run_gives_a_users_program_the_same_results(release, shared, tmp_path):
    unpack(shared, release, tmp_path)
    program, expected = (shared / "released" / name for name in ("program.py", f"{release}.json"))
    done = subprocess.run([sys.executable, program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == json.loads(expected.read_text())


def test_twag_learns_the_released_runs_films_with_that_runs_settings(shared, tmp_path):
    unpack(shared, "0013065", tmp_path)
    settings = yaml.safe_load((tmp_path / "config.yaml").read_text())["systems"]["twag"]
    decoding, out = {"max_tokens": settings.pop("max_tokens")}, tmp_path / "out.parquet"
    paths = {name: tmp_path / f"results/films/{name}.parquet" for name in ("examples", "topics")}
    paths["model"] = tmp_path / "model"
    stages.train_system(system="twag", settings=settings, scratch=tmp_path / "scratch", **paths)
    stages.decode_system(system="twag", settings=decoding, predictions=out, **paths)
    assert ledesmith.score(out, paths["examples"], topic_model=None)["rouge1"] >= 95


def test_of_the_released_runs_jobs_only_those_whose_method_or_domain_changed_differ(
    shared, tmp_path, monkeypatch
):
    unpack(shared, "0013065", tmp_path)
    monkeypatch.chdir(tmp_path)
    plan, changed = read_plan(), {}
    for path in (tmp_path / ".snakemake/metadata").iterdir():
        record, output = json.loads(path.read_text()), base64.urlsafe_b64decode(path.name).decode()
        pattern = re.sub(r"{(\w+)}", r"(?P<\1>[^/.]+)", STAGES[record["rule"]].output)
        if match := re.fullmatch(pattern, output):
            now = Jobs(plan, record["rule"]).parameter(match.groupdict())
            # An archive keeps no nanoseconds of a file's time, which the stamp has.
            then = ast.literal_eval(record["params"][0])
            changed[output] = then.rpartition('"stamp"')[0] != now.rpartition('"stamp"')[0]
    assert len(changed) > 80
    reported = ("report.html", "scores.parquet", "scores.md", "scores.tex")
    assert {output for output in changed if changed[output] and not output.endswith(reported)} == {
        "work/films/parse/0.parquet",
        "work/films/parse/1.parquet",
        "results/films/examples.parquet",
        "results/films/labels.parquet",
        "results/films/title-lead/predictions.parquet",
        "results/films/topic-extract/predictions.parquet",
        "results/films/twag/model",
        "results/films/re3sum/model",
        "results/films/re3sum/predictions.parquet",
        "results/films/ledesmith/model",
        "results/films/ledesmith/predictions.parquet",
    }


TAIL = """
from ledesmith.config.schema import Settings
from ledesmith.systems.extracts import cited
from ledesmith.tables import Row
from ledesmith.text.paragraphs import prose_sentences


def predict(examples, settings: Settings):
    for example in examples:
        yield cited(example, list(prose_sentences(example))[-1:])
"""
ENTRY = """SYSTEMS["tail"] = System("tail", "The source's last sentence.", extractive=True)\n"""
READER = """
def read_backwards(data, source):
    yield Document(source, [Paragraph(decode(data)[::-1], "line", 1)])


READERS[".rev"] = read_backwards
"""


@pytest.mark.workflow
def test_the_released_way_of_adding_a_system_and_a_reader(tmp_path, monkeypatch):
    for name in ("pipeline", "rules", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "pipeline"))
    additions = {"systems/tail": TAIL, "systems/registry": ENTRY, "summarizer/readers": READER}
    for module, code in additions.items():
        with (tmp_path / f"pipeline/ledesmith/{module}.py").open("a") as file:
            file.write(code)
    (tmp_path / "dump.xml").write_bytes(film_dump())
    dataset = {"path": "dump.xml", "select": "all", "systems": ["lead", "tail"]}
    runs.configure(tmp_path, {"datasets": {"sample": dataset}})
    runs.run(tmp_path, "decode")
    written = pd.read_parquet(tmp_path / "results/sample/tail/predictions.parquet").summary
    assert all(sentence.startswith("Critics praised") for (sentence,) in written)
    code = (
        "import ledesmith.summarizer.engine, ledesmith.documents.gather as g;"
        "print(g.documents_in(b'.slias yrref A', 'a.rev')[0].paragraphs[0].text)"
    )
    assert runs.run(tmp_path, command=[sys.executable, "-c", code]) == "A ferry sails.\n"
