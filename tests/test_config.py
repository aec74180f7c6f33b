import subprocess
import sys

import pytest
import yaml

from ledesmith.errors import UserError
from ledesmith.workflow import launcher
from ledesmith.workflow.experiment import Experiment
from ledesmith.workflow.launcher import targets_first
from ledesmith.workflow.plan import Plan

FILMS = "datasets: {films: {path: sample}}\n"


def plan(text):
    return Plan(Experiment(yaml.safe_load(text), "my.yaml"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.xml").touch()
    (tmp_path / "pairs.csv").write_text("source,summary\na,b\n")
    (tmp_path / "twice.yaml").write_text("topics: {a: [Plot], b: {labels: [plot]}}")
    (tmp_path / "broken.yaml").write_text("topics:\n  a: [Plot\n")
    return tmp_path


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dataset: {}", "my.yaml: unknown key 'dataset'; did you mean 'datasets'?"),
        ("", "my.yaml: datasets: names no dataset"),
        ("datasets: {a: {pth: x}}", "datasets.a: unknown key 'pth'; did you mean 'path'?"),
        ("datasets: {a: {kind: pairs}}", "datasets.a: has no `path`"),
        ("datasets: {a: {path: x, kind: wiki}}", "datasets.a.kind: got 'wiki', but it should be"),
        ("datasets: {a: {path: x, detector: {epoch: 1}}}", "a.detector: unknown key 'epoch'"),
        ("datasets: {a: {path: x, systems: [twagg]}}", "did you mean 'twag'?"),
        ("datasets: {a: {path: x, dump: y}}", "datasets.a.dump: is for kind wikicatsum"),
        ("datasets: {a: {base: b}, b: {base: a}}", "leads back to itself"),
        ("datasets: {../a: {path: x}}", "names a folder"),
        ("datasets: {a: {path: gone.xml}}", "gone.xml: no such file"),
        ("datasets: {a: {path: empty.xml}}", "empty.xml: the dump is empty"),
        ("datasets: {a: {path: sample, domain: films}}", "did you mean 'film'?"),
        ("datasets: {a: {path: sample, domain: twice.yaml}}", "'plot' is in both 'a' and 'b'"),
        ("datasets: {a: {path: sample, domain: broken.yaml}}", "broken.yaml, line 3: not valid"),
        ("datasets: {a: {path: sample, select: everything}}", "'everything' is not a file"),
        ("datasets: {a: {path: pairs.csv, kind: pairs, topics: auto}}", "has no section labels"),
        (FILMS + "systems: {twag: {beam: 3}}", "unknown key 'beam'; did you mean 'beam_size'?"),
        (FILMS + "systems: {twag: {beam_size: 0}}", "systems.twag.beam_size: got 0, but it should"),
        (FILMS + "systems: {twog: {}}", "systems.twog: has no `base`; did you mean 'twag'?"),
        (
            FILMS + "systems: {lead: {base: twag}}",
            "systems.lead.base: 'lead' is a system of its own",
        ),
        (FILMS + "parse: {shards: many}", "parse.shards: got 'many', but it should be"),
        (FILMS + "noise: {patterns: ['(']}", "is not a regular expression"),
        (FILMS + "retrieval: lucene", "should be `key: value` pairs"),
        (FILMS + "detector: {model: ./gone}", "./gone: no such model folder"),
    ],
)
def test_mistakes_are_explained_in_one_line(text, message):
    with pytest.raises(UserError) as caught:
        plan(text)
    assert message in str(caught.value) and "\n" not in str(caught.value)


def test_a_dataset_overrides_the_top_level_which_overrides_the_preset():
    made = plan("""
        preset: paper
        seed: 7
        detector: {epochs: 9, batch_size: 2}
        datasets: {a: {path: sample, detector: {batch_size: 3}}}
        systems: {twag: {width: 64}, hard: {base: twag, topic_mode: hard}}
    """)
    detector, hard = made.datasets["a"].detector, made.variants["hard"].training
    assert detector.model == "albert/albert-base-v2"
    assert (detector.epochs, detector.batch_size, detector.seed) == (9, 3, 7)
    assert [hard[key] for key in ("width", "topic_tokens", "seed")] == [64, 400, 7]


def test_variants_share_every_stage_that_they_do_not_change():
    made = plan("""
        datasets:
          films: {path: sample, systems: [twag, narrow, hard]}
          films-10: {base: films, labels: 10, systems: [lead, narrow]}
        systems:
          narrow: {base: twag, beam_size: 2}
          hard: {base: twag, topic_mode: hard}
    """)
    folders = {
        stage: [path.removeprefix("results/").rpartition("/")[0] for path in paths]
        for stage, paths in made.targets.items()
    }
    assert folders["parse"] == folders["examples"] == folders["retrieve"] == ["films"]
    assert folders["labels"] == folders["detect"] == ["films", "films-10"]
    assert folders["train"] == ["films/twag", "films/hard", "films-10/twag"]
    assert folders["decode"] == [
        *("films/twag", "films/narrow", "films/hard", "films/lead", "films-10/narrow")
    ]


def test_where_a_corpus_without_headings_gets_its_topics(folder):
    (folder / "web").mkdir()
    for name in ("train.src", "train.tgt", "train.TitleText.txt"):
        (folder / "web" / name).write_text("x\n")
    made = plan("""
        datasets:
          films: {path: sample}
          alone: {kind: pairs, path: pairs.csv}
          borrower: {kind: pairs, path: pairs.csv, detector: {borrow: films}}
          labelled: {kind: wikicatsum, path: web}
          dumped: {kind: wikicatsum, path: web, dump: sample}
    """)
    assert made.job("train_detector", dataset="alone").function.endswith("similarity_detector")
    assert (
        made.job("detect_topics", dataset="borrower").inputs["detector"] == "results/films/detector"
    )
    assert made.job("count_labels", dataset="labelled").settings["label_files"] == [
        "web/train.TitleText.txt"
    ]
    assert set(made.job("count_labels", dataset="dumped").inputs) == {"articles", "examples"}


def test_an_edited_domain_is_never_overwritten(folder):
    (folder / "results/a").mkdir(parents=True)
    (folder / "results/a/domain.yaml").write_text("topics: {plot: [Plot]}")
    with pytest.raises(UserError, match="may overwrite it"):
        plan("datasets: {a: {path: sample, topics: auto, domain: results/a/domain.yaml}}")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--cores 8 --resources gpu=1 all", "all --cores 8 --resources gpu=1"),
        ("--config a=1 b=2 train decode -n", "train decode --config a=1 b=2 -n"),
        ("--configfile my.yaml score", "score --configfile my.yaml"),
        (
            "--configfile a.yaml results/b.yaml results/x",
            "results/x --configfile a.yaml results/b.yaml",
        ),
        ("decode -R decode_system", "decode -R decode_system"),
        ("train --cores 2 results/x", "results/x train --cores 2"),
    ],
)
def test_targets_after_a_list_option_are_moved(typed, meant):
    assert targets_first(typed.split()) == meant.split()


def test_targets_may_follow_a_double_dash(monkeypatch):
    from snakemake.cli import parse_args

    parsed = []
    monkeypatch.setattr(launcher, "snakemake", lambda words: parsed.append(parse_args(words)[1]))
    launcher.run(["--config", "a=1", "--", "results/x"], ["score"], verbose=True)
    assert parsed[0].targets == ["results/x", "score"]
    assert parsed[0].snakefile == str(launcher.snakefile())


def test_help_and_planning_load_no_heavy_library():
    code = "import sys, ledesmith.cli, ledesmith.workflow.hooks; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"torch", "transformers", "spacy", "sklearn", "pandas"}.isdisjoint(loaded)
