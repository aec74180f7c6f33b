import math
import random

import bm25s
import pytest

from fixtures import example, rows
from ledesmith import tables
from ledesmith.config.settings import Retrieval
from ledesmith.errors import UserError
from ledesmith.retrieve import java
from ledesmith.retrieve.engines import Bm25s
from ledesmith.retrieve.templates import build_index, gather_templates, retrieve_templates


@pytest.fixture(params=[pytest.param("lucene", marks=pytest.mark.lucene), "bm25s"])
def engine(request):
    return request.param


def retrieve(folder, engine, examples, **settings):
    paths = {"examples": folder / "examples", "index": folder / "index"}
    tables.write(paths["examples"], tables.EXAMPLES, examples)
    build_index(**paths, engine=engine, fallback=False, k1=0.9, b=0.4)
    retrieve_templates(
        **paths, settings=Retrieval(k1=0.9, b=0.4, **settings), threads=2, templates=folder / "t"
    )
    found = {row["id"]: [] for row in examples}
    for row in rows(folder / "t"):
        found[row["id"]].append(row)
    return found


def ids(hits):
    return [hit["template_id"] for hit in hits]


def test_scores_are_bm25(tmp_path, engine):
    examples = [
        example("a", ["red fox red barn"], ["One.", "Two."]),
        example("b", ["grey fox"], ["Three."]),
        example("c", ["blue whale song"], ["Four."]),
        example("q", ["The red foxes"], ["Five."], "test"),
    ]

    def bm25(count, holders, length):
        idf = math.log(1 + (3 - holders + 0.5) / (holders + 0.5))
        return idf * count / (count + 0.9 * (0.6 + 0.4 * length / 3))

    hits = retrieve(tmp_path, engine, examples)["q"]
    assert [(h["rank"], h["template_id"], h["text"]) for h in hits] == [
        (1, "a", "One.\nTwo."),
        (2, "b", "Three."),
    ]
    expected = [bm25(2, 1, 4) + bm25(1, 2, 4), bm25(1, 2, 2)]
    assert [hit["score"] for hit in hits] == pytest.approx(expected, abs=1e-3)


def test_no_held_out_example_self_or_near_copy_is_retrieved(tmp_path, engine):
    story = "ferry lantern winter river village boatman storm letter harbour night"
    examples = [
        example("self", [story], ["A boatman waits all winter."]),
        *(example(f"copy{n}", [f"{story} extra{n}"], [f"Copy {n}."]) for n in range(12)),
        example("same summary", ["ferry lantern winter river"], ["A boatman waits all winter!"]),
        example("other", ["ferry strike"], ["Ferries stop."]),
        example("valid", [story], ["Held out."], "valid"),
        example("test", [story], ["A boatman waits all winter."], "test"),
    ]
    found = retrieve(tmp_path, engine, examples, candidates=2)
    assert ids(found["self"]) == ["other"]
    assert ids(found["test"]) == ["self", "copy0"]  # its own summary is not looked at
    assert {"valid", "test"}.isdisjoint(name for hits in found.values() for name in ids(hits))
    assert tables.notes(tmp_path / "t")["documents"] == 15


def test_awkward_queries(tmp_path, engine):
    many = " ".join(f"w{n}x" for n in range(3000))
    queries = {
        "operators": ('"fox" AND (barn OR -x:*) \\ ~2^', ["fox"]),
        "stop words": ("to be or not to be", ["hamlet"]),
        "no hits": ("zebra", []),
        "punctuation": ("?!", []),
        "long": (many, ["many"]),
        "other scripts": ("Кошка 𠮷野", ["cat"]),
    }
    sources = {"fox": "fox barn", "hamlet": "or not", "many": many, "cat": "𠮷野"}
    examples = [example(name, [text], [f"{name}."]) for name, text in sources.items()]
    examples += [example(name, [text], ["x"], "test") for name, (text, _) in queries.items()]
    found = retrieve(tmp_path, engine, examples, query_terms=1024)
    assert {name: ids(found[name]) for name in queries} == {n: q[1] for n, q in queries.items()}


def test_thirty_candidates_by_default(tmp_path, engine):
    examples = [example(str(n), [f"film a{n} b{n}"], [f"Story {n}."]) for n in range(40)]
    for hits in retrieve(tmp_path, engine, examples).values():
        assert [hit["rank"] for hit in hits] == list(range(1, 31))


@pytest.mark.parametrize(("version", "usable"), [("17.0.1", False), ("1.8.0", False), ("21", True)])
def test_java_is_chosen_by_version(tmp_path, monkeypatch, version, usable):
    (tmp_path / "release").write_text(f'JAVA_VERSION="{version}"\n')
    monkeypatch.setenv(java.OVERRIDE, str(tmp_path))
    assert java.find_java() == (tmp_path if usable else None)


def test_lucene_without_java_names_the_version_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv(java.OVERRIDE, str(tmp_path))
    with pytest.raises(UserError, match=r"needs Java 21.*bm25s"):
        retrieve(tmp_path, "lucene", [example("a", ["fox"], ["Fox."])])
    assert [path.name for path in tmp_path.iterdir()] == ["examples"]


def zipf_examples(count):
    draw, words = random.Random(0), [f"w{n}x" for n in range(400)]
    weights = [1 / (n + 1) for n in range(400)]
    sources = (
        " ".join(draw.choices(words, weights, k=draw.randrange(8, 30))) for _ in range(count)
    )
    return [example(str(n), [text], [f"Story {n}."]) for n, text in enumerate(sources)]


def test_shards_and_threads_change_nothing(tmp_path, engine):
    retrieve(tmp_path, engine, zipf_examples(601))
    paths = {"examples": tmp_path / "examples", "index": tmp_path / "index"}
    parts = [tmp_path / f"part{n}" for n in range(3)]
    for shard, part in enumerate(parts):
        retrieve_templates(
            **paths,
            settings=Retrieval(k1=0.9, b=0.4),
            threads=1,
            templates=part,
            shard=shard,
            shards=3,
        )
    gather_templates(parts=parts, templates=tmp_path / "joined")
    assert rows(tmp_path / "joined") == rows(tmp_path / "t")
    assert tables.notes(tmp_path / "joined") == tables.notes(tmp_path / "t")


@pytest.mark.lucene
def test_the_engines_agree(tmp_path):
    ours, theirs = (
        retrieve(tmp_path / name, name, zipf_examples(300), candidates=10)
        for name in ("lucene", "bm25s")
    )
    assert sum(len(set(ids(ours[name])) & set(ids(theirs[name]))) for name in ours) >= 0.99 * 3000


def test_a_corpus_where_nothing_is_found_or_no_summary_has_a_word(tmp_path, engine):
    examples = [example("a", ["fox"], ["…"]), example("b", ["whale"], [""], "test")]
    assert retrieve(tmp_path, engine, examples) == {"a": [], "b": []}


@pytest.mark.parametrize("k", [1, 3, 30, 5000])
def test_bm25s_hits_are_the_best_by_the_librarys_own_scores_with_ties_in_order(tmp_path, k):
    draw = random.Random(0)
    documents = [draw.choices("abcdefghij", range(10, 0, -1), k=4) for _ in range(3000)]
    documents[1234].append("rare")
    queries = [["rare"], ["rare", "j", "j"], ["unheard"], *documents[:20]]
    Bm25s.build(documents, tmp_path, 2, 1)
    library = bm25s.BM25.load(tmp_path)
    for query, hits in zip(queries, Bm25s(tmp_path, 2, 1, 2).search(queries, k), strict=True):
        scored = [hit for hit in enumerate(library.get_scores(query).tolist()) if hit[1]]
        assert hits == sorted(scored, key=lambda hit: -hit[1])[:k]
