"""Each page of the manual, followed from top to bottom on made-up data and tiny models."""

import bz2
import csv
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from fpdf import FPDF

import fixtures
import runs
from config_reference import reference
from fixtures import ROOT
from ledesmith.config.domain import Domain
from ledesmith.config.schema import merge
from ledesmith.grounding.draft.prompts import Line, Prompts, read_prompts
from ledesmith.nn.folder import read_card
from ledesmith.workflow.experiment import Experiment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SMALL = {
    "scoring": dict.fromkeys(("entity_model", "support_model", "topic_model")),
    "systems": {"seq2seq": {"max_steps": 2, "max_tokens": 5}},
}
# These would install, test, time or need real corpora, so only what they name is looked for.
NOT_RUN = re.compile(r"make |source |git |pytest |\.ci/|python benchmarks/|.* experiments/")
ONLY_PLANNED = re.compile(r"--profile|gpu=4")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def check_names(line):
    for path in re.findall(r"(?:\.ci|benchmarks|experiments|tests)/[\w./-]+", line):
        assert (ROOT / path).exists(), line
    if target := re.match(r"make (?:\w+=\S+ )*(\w+)", line):
        assert f"\n{target[1]}:" in (ROOT / "Makefile").read_text(), line


class Reader:
    def __init__(self, folder, monkeypatch):
        self.folder, self.printed = folder, {}
        monkeypatch.chdir(folder)
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def follow(self, name, before=lambda line: None):
        for language, text in blocks(ROOT / name):
            if target := re.match(r"# (at the end of )?(\S+\.(?:yaml|py))\n", text):
                self._write(Path(target[2]), text, bool(target[1]))
            elif language == "python":
                ours = Path("results/sample").exists()
                exec(text if ours else text.replace("/sample/", "/films/"), {})
            elif language == "sh":
                for line in text.splitlines():
                    before(line)
                    self._run(line)

    def _write(self, path, text, appends):
        if path.name == "config.yaml":
            config = merge(
                SMALL, yaml.safe_load(text.replace("path: sample", "path: enwiki.xml.bz2"))
            )
            for dataset in config["datasets"].values():
                dataset["similarity_model"] = "encoder"
            text = yaml.safe_dump(config)
        with path.open("a" if appends else "w", encoding="utf-8") as file:
            file.write(text)

    def _run(self, line):
        if NOT_RUN.match(line):
            return check_names(line)
        words, config = shlex.split(line, comments=True), Path("config.yaml")
        if words[0] == "snakemake":  # as `make` installs it
            words = ["ledesmith", "run", *words[1:]]
        fetches = config.exists() and "://" in config.read_text(encoding="utf-8")
        if words[1] == "run" and (fetches or ONLY_PLANNED.search(line)):
            words.append("--dry-run")
        self.printed[words[1]] = runs.run(self.folder, command=words)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    return Reader(tmp_path, monkeypatch)


@pytest.fixture
def after_a_run(copy, monkeypatch):
    return Reader(copy, monkeypatch)


def write_dump(change=lambda text: text):
    Path("enwiki.xml.bz2").write_bytes(bz2.compress(change(fixtures.film_dump())))


def test_the_config_reference_is_the_schemas():
    assert (ROOT / "docs/config.md").read_text(encoding="utf-8") == reference(), "run make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_config_and_named_script_is_there(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    for code in re.findall(r"`([^`]+)`", re.sub(r"^```.*?^```", "", text, flags=re.S | re.M)):
        if code.startswith(("python ", "make ")):
            check_names(code)
    for language, block in blocks(page):
        if language == "yaml" and ".py:" not in block:
            values = yaml.safe_load(block)
            if {"topics", "abstract"} & set(values):
                Domain(**values)
            else:
                Experiment({"datasets": {"any": {"path": "any"}}} | values, page.name)


@pytest.mark.hub
@pytest.mark.workflow
def test_the_readme(reader):
    Path("semver").mkdir()  # in place of the clone
    Path("semver/README.md").write_text("Semantic Versioning is a way to number releases.\n")
    Path("semver/semver.md").write_text("Ada Quill wrote these notes on Semantic Versioning.\n")
    reader.follow("README.md")
    assert "[1] semver/README.md, line 1: " in reader.printed["summarize"]
    assert "not supported" in reader.printed["verify"]
    assert "train_system:twag" in runs.jobs_in(reader.printed["run"])


@pytest.mark.hub
def test_summarising(reader):
    shutil.copytree(ROOT / "docs/low-tide", "docs/low-tide")
    shutil.copytree(ROOT / "docs/low-tide", "notes", ignore=shutil.ignore_patterns("reviews.txt"))
    review = FPDF()
    review.set_font("Helvetica")
    review.add_page()
    review.multi_cell(0, 8, fixtures.LOW_TIDE["reviews.txt"])
    review.output("review.pdf")
    earlier = []
    reader.follow("docs/summarize.md", lambda _: earlier.append(reader.printed.get("summarize")))
    assert "review.pdf, page 1" in earlier[1]
    shown = next(text for kind, text in blocks(ROOT / "docs/summarize.md") if kind == "text")
    shown, printed = (" ".join(text.split()) for text in (shown, reader.printed["summarize"]))
    # Which of two rival sentences is quoted rests on last digits, which differ by processor.
    assert shown.partition("[3]")[0] in printed and "(sources differ: " in printed
    cited = [set(re.findall(r"docs/\S+, line \d+: “.*?”", text)) for text in (shown, printed)]
    assert cited[0] == cited[1] and len(cited[0]) == 5


@pytest.mark.workflow
def test_the_way_to_twags_table_is_planned(reader):
    shutil.copytree(ROOT / "experiments", "experiments")
    page = blocks(ROOT / "docs/wikicatsum.md")
    for folder in map(Path, next(text for kind, text in page if kind == "text").split()):
        folder.mkdir(parents=True)
        for name in ("train.src", "train.tgt", "train.TitleText.txt"):
            (folder / name).write_text("a ferry\n")
    commands = re.findall(r"^ledesmith run (.*)", "".join(text for _, text in page), re.M)
    assert len(commands) == 2
    for command in commands:
        jobs = runs.jobs_in(runs.run(reader.folder, *shlex.split(command), "--dry-run"))
        assert {"train_detector", "train_system:twag", "train_system:bart"} <= set(jobs)


def test_reading_documents(reader):
    shutil.copytree(ROOT / "docs/low-tide", "docs/low-tide")
    reader.follow("docs/documents.md")
    assert "[line 1] Low Tide was released on 4 May 1962." in reader.printed["read"]


def test_the_language_model_pages_prompts_are_valid(tmp_path):
    (text,) = (text for kind, text in blocks(ROOT / "docs/language-models.md") if kind == "text")
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    prompts = Prompts(read_prompts(str(tmp_path / "mine.yaml")))
    system, user = prompts.messages("write", "Brask", [Line(1, "It rains.")], 20)
    assert "newsroom" in system["content"] and user["content"].startswith("[1] It rains.\nIn at")


@pytest.mark.hub
def test_checking_a_text(reader):
    shutil.copytree(ROOT / "docs/low-tide", "docs/low-tide")
    reader.follow("docs/verify.md")
    shown = next(text for language, text in blocks(ROOT / "docs/verify.md") if language == "text")
    # The last digit of a confidence depends on the processor.
    shown, printed = (re.sub(r"\d+%|\s", "", text) for text in (shown, reader.printed["verify"]))
    assert shown in printed


@pytest.mark.workflow
def test_your_own_data(reader):
    Path("data").mkdir()
    rows = [{"story": f"Ferry {n} sails at dawn.", "gist": f"Ferry {n} sails"} for n in range(99)]
    pd.DataFrame(rows).to_csv("data/news.csv", index=False)
    write_dump()
    reader.follow("docs/inputs.md")
    assert list(pd.read_csv("results/scores.csv").system) == ["lead", "template-first", "seq2seq"]
    assert "sails at dawn" in reader.printed["show"]
    assert len(pd.read_parquet("films.parquet")) == 60


@pytest.mark.workflow
def test_a_new_domain(reader, encoder):
    shutil.copytree(encoder, "encoder")
    write_dump(
        lambda d: d.replace(b"Infobox film", b"Infobox musical artist").replace(b"Plot", b"Career")
    )
    reader.follow("docs/domains.md")
    assert "Career" in Path("results/bands/domain.yaml").read_text(encoding="utf-8")


@pytest.mark.workflow
def test_your_own_system(reader, capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write_dump()
    reader.follow("docs/plugins.md")
    assert len(Path("picker.py").read_text().splitlines()) < 60
    tail, longer = (
        pd.read_parquet(f"results/sample/{name}/predictions.parquet").summary
        for name in ("tail", "longer-tail")
    )
    assert all(len(more) > len(fewer) > 0 for fewer, more in zip(tail, longer, strict=True))
    assert list(pd.read_csv("results/scores.csv").system) == ["lead", "picker"]
    first, *_, last = read_card(Path("results/sample/picker/model"))["history"]
    assert last["valid_loss"] < first["valid_loss"] / 2
    assert "'summary': ['" in capsys.readouterr().out


@pytest.mark.workflow
def test_running_the_workflow(after_a_run):
    shutil.copy("config.yaml", "my.yaml")
    after_a_run.follow("docs/workflow.md")
    assert "rerun films train twag: you asked for it" in after_a_run.printed["run"]


@pytest.mark.workflow
def test_clusters(after_a_run):
    shutil.rmtree("results/films/twag")
    Path("results/scores.csv").unlink()
    after_a_run.follow("docs/cluster.md")
    assert "decode_system:twag" in runs.jobs_in(after_a_run.printed["run"])


@pytest.mark.workflow
def test_metrics(after_a_run):
    def rate(line):
        if "human report" in line:
            rows = list(
                csv.DictReader(Path("kit/raters/sheet.csv").read_text("utf-8-sig").splitlines())
            )
            for rater in ("ann", "bo"):
                pd.DataFrame(rows).assign(score=4).to_csv(f"{rater}.csv", index=False)

    Path("out.txt").write_text("a ferry sails\n")
    Path("ref.txt").write_text("a ferry sinks\n")
    after_a_run.follow("docs/evaluation.md", rate)
    assert "66.67" in after_a_run.printed["score"]
    assert "4.0" in after_a_run.printed["human"]


@pytest.mark.workflow
def test_tables(after_a_run, capsys):
    after_a_run.follow("docs/tables.md")
    assert "rouge1" in capsys.readouterr().out
