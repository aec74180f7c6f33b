"""What word-level systems read besides the source: case, vectors, tags and LDA topics."""

import gzip
import importlib.util

import numpy as np
import pytest
import torch
from gensim import downloader
from gensim.models import KeyedVectors

from fixtures import example, rows
from ledesmith import tables
from ledesmith.config.settings import Lda
from ledesmith.corpus.tags import dependency_facts, tag_sources
from ledesmith.corpus.vectors import convert_vectors
from ledesmith.errors import UserError
from ledesmith.nn.embedding import WordEmbedding
from ledesmith.nn.vocabulary import SPECIALS, UNKNOWN, Vocabulary
from ledesmith.systems import stages
from ledesmith.systems.cv_s2s import ConvolutionalTraining
from ledesmith.systems.registry import SYSTEMS
from ledesmith.systems.words import WordSystem
from ledesmith.text.casing import Spellings, recase
from ledesmith.text.tags import tag_by_rule
from ledesmith.topics.lda import label_sentences


@pytest.mark.parametrize(
    ("written", "source", "expected"),
    [
        (
            "the ferry leaves the hague",
            "We saw the ferry leave The Hague",
            "The ferry leaves The Hague",
        ),
        ("ibm sells to iran", "IBM said it sells", "IBM sells to Iran"),
        ('" ebay grows', "Today eBay grows", '" eBay grows'),
        ("officials speak", "Officials said so", "Officials speak"),
        ("says officials", "Officials said so", "Says officials"),
        ("ferry sinks", "a ferry sinks", "ferry sinks"),  # a lower-cased corpus stays so
    ],
)
def test_case_comes_from_the_source_and_then_the_corpus(written, source, expected):
    usual = {"iran": "Iran", "officials": "officials"}
    assert " ".join(recase(written.split(), source.split(), usual)) == expected


def test_capitals_and_first_words_say_nothing_of_a_spelling():
    seen = Spellings()
    for text in [
        "THE OIL PRICE",
        "An Oil Well in Oil Town",
        "Oil fell . Oil rose",
        "crude oil in Iran",
    ]:
        seen.add(text.split())
    assert (seen.usual()["oil"], seen.usual()["iran"]) == ("oil", "Iran")


def test_a_source_is_the_title_the_infobox_and_the_paragraphs_nearest_the_title():
    paragraphs = ["Bees swarm", "Tide opened", "director: Ada"]
    row = example("a", paragraphs, [], title="Tide (film)") | {"has_facts": True}
    read = " ".join(WordSystem.source(row, ConvolutionalTraining(source_tokens=11)))
    assert read == "Tide <sep> director : Ada <sep> Tide opened <sep> Bees"


WORDS, VECTORS = ["ferry", "Café", "1.5"], np.array([[1, 2, 3], [4, 5, 6], [-7, 8e-3, 9]], "f4")


def saved(path, **options):
    vectors = KeyedVectors(3)
    vectors.add_vectors(WORDS, VECTORS)
    vectors.save_word2vec_format(str(path), **options)
    return path


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.txt", {"write_header": False}),
        ("v.vec", {}),
        ("v.bin", {"binary": True}),
        ("it's é.bin.gz", {"binary": True}),
    ],
)
def test_every_format_that_gensim_writes_is_read(tmp_path, name, options):
    convert_vectors(source=str(saved(tmp_path / name, **options)), vectors=tmp_path / "out")
    assert rows(tmp_path / "out") == [
        {"word": w, "vector": v.tolist()} for w, v in zip(WORDS, VECTORS, strict=True)
    ]


def test_a_download_name_goes_through_gensim(tmp_path, monkeypatch):
    monkeypatch.setattr(downloader, "info", lambda: {"models": {"glove-tiny-3": {}}})
    monkeypatch.setattr(downloader, "load", lambda name, return_path: saved(tmp_path / "v.gz"))
    convert_vectors(source="glove-tiny-3", vectors=tmp_path / "out")
    assert tables.notes(tmp_path / "out") == {"source": "glove-tiny-3", "width": 3}
    with pytest.raises(UserError, match="did you mean 'glove-tiny-3'"):
        convert_vectors(source="glove-tiny-4", vectors=tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("v", b"", "holds no word vectors"),
        ("v", b"a 1 2\nb 1\n", "line 2: is not a word and 2 numbers"),
        ("v", b"a 1 2\nb 1 2 3\n", "line 2: is not a word and 2 numbers"),
        ("v", b"a 1 2\nb 1 nan\n", "line 2"),
        ("v", b"3 2\na 1 2\nb 1 2\n", "ends at word 2 of 3"),
        ("v", b"2 2\na " + bytes(8) + b"b " + bytes(3), "ends at word 2 of 2"),
        ("v.gz", gzip.compress(b"a 1 2\n" * 99, mtime=0)[:-9], "is cut short"),
        ("v.gz", b"a 1 2\n", "v.gz: cannot be read"),
    ],
)
def test_a_bad_file_is_named_and_leaves_no_table(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=message):
        convert_vectors(source=str(tmp_path / name), vectors=tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.fixture
def table(tmp_path):
    convert_vectors(source=str(saved(tmp_path / "v.txt")), vectors=tmp_path / "vectors")
    return tmp_path / "vectors"


@torch.no_grad()
def test_a_word_without_a_vector_takes_the_mean_of_the_ten_around_it(table):
    embedding, vocabulary = WordEmbedding(8, 3), Vocabulary([*SPECIALS, "ferry", "café", "sloop"])
    embedding.start_from(
        table, vocabulary, [["ferry", "sloop", "café", "x", "x", "x", "café", "ferry"]]
    )
    ferry, cafe, sloop = embedding.weight[5:]
    torch.testing.assert_close(cafe / ferry[0], torch.tensor([4.0, 5, 6]))
    torch.testing.assert_close(sloop, (ferry + 2 * cafe) / 3)
    read = embedding(torch.tensor([[5, 9, 6, UNKNOWN, 0, 0, 0, 7]]), from_neighbours=True)[0]
    torch.testing.assert_close(read[1], (read[0] + read[2]) / 2)
    with pytest.raises(UserError, match=r"v\.txt: .* set `embedding_width: 3`"):
        WordEmbedding(8, 4).start_from(table, vocabulary, [])


@pytest.mark.parametrize("system", ["twag", "cv-s2s"])
def test_training_starts_from_the_vectors(tmp_path, table, system):
    paths = {name: tmp_path / name for name in ("examples", "topics", "scratch", "model")}
    tables.write(
        paths["examples"], tables.EXAMPLES, [example("a", ["the ferry"], ["ferry to Brask"])]
    )
    tables.write(paths["topics"], tables.TOPICS, [{"id": "a", "topic": "facts"}], order=["facts"])
    values = {"embedding_width": 3, "min_documents": 1, "max_steps": 1, "learning_rate": 1e-9}
    if system == "twag":
        values["grounding"] = False  # the source supports no sentence of the summary
    settings = SYSTEMS[system].training(**values, word_vectors="v.txt").model_dump()
    stages.train_system(system=system, settings=settings, vectors=table, **paths)
    loaded = stages.load(paths["model"])
    assert system == "twag" or loaded.spellings["brask"] == "Brask"  # only a summary has it
    ferry = loaded.network.embedding.weight[loaded.vocabulary.tokens.index("ferry")]
    assert (ferry / ferry[0]).tolist() == pytest.approx([1, 2, 3])


def test_tags_by_rule():
    row = tag_by_rule("Critics quickly praised Ada, but 3 of the boats sank.")
    assert row["classes"][:5] == ["NOUN", "ADV", "VERB", "PROPN", "PUNCT"]
    assert [tag for tag in row["entities"] if tag] == ["NAME", "NUMBER"]
    assert row["facts"] == ["Critics quickly praised Ada", "3 boats sank"]


def test_facts_are_predicates_with_their_arguments_and_modifiers():
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    words = "Taiwan share prices opened lower Tuesday , dealers said".split()
    deps = "compound compound nsubj ccomp acomp npadvmod punct nsubj ROOT".split()
    parsed = Doc(Vocab(), words, heads=[2, 2, 3, 8, 3, 3, 8, 8, 8], deps=deps)
    assert dependency_facts(parsed) == ["Taiwan share prices opened lower", "dealers said"]


@pytest.mark.skipif(not importlib.util.find_spec("en_core_web_sm"), reason="needs en_core_web_sm")
def test_a_pipelines_tags_line_up_with_our_tokens(tmp_path):
    texts = ["The  well-known firm didn't leave Paris.", ""]
    tables.write(tmp_path / "e", tables.EXAMPLES, [example("a", texts, ["x"])])
    tag_sources(examples=tmp_path / "e", tagger="en_core_web_sm", tags=tmp_path / "t")
    row, empty = rows(tmp_path / "t")
    assert (row["tokens"][-2], row["classes"][-2], row["entities"][-2]) == ("Paris", "PROPN", "GPE")
    assert empty["tokens"] == []


def test_lda_parts_two_kinds_of_sentence_and_learns_nothing_from_held_out_ones(tmp_path):
    kinds = ["It stars actors playing roles.", "It earned money, selling tickets."]
    examples = [
        example(str(n), ["x"], [*kinds[:: 1 if n % 2 else -1], "It is."]) for n in range(40)
    ]
    examples += [example(split, ["x"], ["zebras graze"] * 9, split) for split in ("valid", "test")]
    tables.write(tmp_path / "e", tables.EXAMPLES, examples)
    label_sentences(
        examples=tmp_path / "e", settings=Lda(topic_counts=[2, 3]), tagger=None, lda=tmp_path / "l"
    )
    topics = {(row["text"], row["topic"]) for row in rows(tmp_path / "l")}
    assert len(topics) == 4 and {("It is.", None), ("zebras graze", None)} < topics
    assert len({topic for _, topic in topics}) == 3
    assert "test" not in {row["id"] for row in rows(tmp_path / "l")}
    notes = tables.notes(tmp_path / "l")
    assert str(len(notes["words"])) == max(notes["coherence"], key=notes["coherence"].get)
    with pytest.raises(UserError, match=r"lower `lda\.min_sentences`"):
        label_sentences(
            examples=tmp_path / "e", settings=Lda(min_sentences=99), tagger=None, lda=tmp_path / "l"
        )
