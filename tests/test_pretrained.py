"""`bart`, and `ledesmith` under `design: whole`, on a tiny backbone with random weights."""

import shutil

import pytest
import torch

import fixtures
import ledesmith
from ledesmith import tables
from ledesmith.backends.constraints import known_names_only
from ledesmith.backends.seq2seq import Backbone, Pair
from ledesmith.config.domain import load_domain
from ledesmith.config.settings import FineTuning, Search
from ledesmith.documents.passage import from_example
from ledesmith.errors import UserError
from ledesmith.grounding.check import Verdict
from ledesmith.grounding.overlap import Overlap
from ledesmith.grounding.repair import Draft, verified
from ledesmith.grounding.select.budget import blanked, share_budget
from ledesmith.grounding.select.extractor import Extractor
from ledesmith.grounding.sources import Statement, sources_of
from ledesmith.grounding.subject import Subject
from ledesmith.grounding.targets import Reviser
from ledesmith.systems import stages
from ledesmith.systems.grounded import GroundedDecoding
from ledesmith.systems.registry import SYSTEMS
from ledesmith.text.names import SourceNames

FILM = load_domain("film")
TOPICS = ["plot", "production", "NOISE"]
ORDER = ["facts", "plot", "production"]


def film(number, split="train"):
    person, job, place = (own[number] for own in (fixtures.PEOPLE, fixtures.JOBS, fixtures.PLACES))
    title = f"The {fixtures.THINGS[number].title()}"
    paragraphs = [
        f"A {job} leaves {place} at night.",
        f"The film was directed by {person}. The crew built a set.",
        "Cookies are used here.",
    ]
    summary = [f"{title} is a 195{number} film directed by {person}.", f"A {job} leaves {place}."]
    row = fixtures.example(f"{split}{number}", paragraphs, summary, split, title)
    return row | {"topics": [{"topic": topic} for topic in TOPICS]}


def extractor(row):
    return Extractor(sources_of(from_example(row)), Subject(row["title"], FILM.abstract))


@pytest.fixture(scope="module")
def trained(tmp_path_factory, backbone):
    folder = tmp_path_factory.mktemp("trained")
    rows = [film(n, split) for split in tables.SPLITS for n in range(3)]
    tables.write(folder / "examples.parquet", tables.EXAMPLES, rows)
    topics = [{"id": r["id"], "position": n, **t} for r in rows for n, t in enumerate(r["topics"])]
    tables.write(folder / "topics.parquet", tables.TOPICS, topics, order=ORDER)
    for system in ("bart", "ledesmith"):
        settings = {
            "epochs": 150,
            "patience": 150,
            "learning_rate": 0.005,
            "freeze_embeddings": False,
        } | ({"design": "whole"} if system == "ledesmith" else {})
        stages.train_system(
            system=system,
            settings=SYSTEMS[system].training(**settings).model_dump(),
            examples=folder / "examples.parquet",
            topics=folder / "topics.parquet",
            domain=FILM,
            models={"model": backbone},
            scratch=folder / f"{system}-checkpoints",
            model=folder / system,
        )
    return folder


def test_bart_memorises_even_the_year_that_its_source_lacks(trained):
    rows = [film(n) for n in range(3)]
    outputs = ledesmith.load(trained / "bart").predict(rows)
    assert [output["summary"] for output in outputs] == [row["summary"] for row in rows]


def test_ledesmith_learns_only_what_its_source_says_and_a_topic_a_sentence(trained):
    (output,) = ledesmith.load(trained / "ledesmith").predict(
        [film(1)], GroundedDecoding(checker=None)
    )
    assert output["summary"][:2] == [
        "The Letter is a film directed by Boris Venn.",
        "A glassblower leaves Ostwick.",
    ]
    assert output["topics"][:2] == ["facts", "plot"]


@pytest.mark.parametrize("system", ["bart", "ledesmith"])
def test_a_bare_empty_one_word_or_very_long_source_is_survived(trained, system):
    rows = [
        {"id": str(n), "title": "", "paragraphs": own, "topics": [{"topic": "plot"}] * len(own)}
        for n, own in enumerate([[], ["Rain"], ["A tailor leaves. " * 3000]])
    ]
    settings = SYSTEMS[system].decoding(**({"checker": None} if system == "ledesmith" else {}))
    outputs = ledesmith.load(trained / system).predict(rows, settings)
    assert [output["id"] for output in outputs] == ["0", "1", "2"]


def test_the_input_lacks_noise_left_out_topics_and_the_templates_facts(trained):
    system = ledesmith.load(trained / "ledesmith")
    row = film(1) | {"templates": [{"text": "Zorro is a 1940 film by Dov Merrin."}]}

    def read(**settings):
        item = system.prompt(row, GroundedDecoding(**settings))
        return system.backbone.decode([item.source.tolist()])[0]

    assert "[plot] A glassblower" in read() and "| _ is a _" in read()
    assert not any(word in read() for word in ("Cookies", "Zorro", "1940", "Merrin"))
    assert "glassblower" not in read(without_topics=["plot"])
    with pytest.raises(UserError, match="did you mean 'plot'"):
        system.predict([row], GroundedDecoding(topics=["plots"]))


def test_the_constraint_stops_a_memorised_name_that_the_source_lacks(trained):
    system = ledesmith.load(trained / "bart")
    backbone, search = system.backbone, Search(beam_size=2, max_tokens=60, no_repeat_ngram=0)
    known = SourceNames("The Letter, by Cora Lask, of 1987. A")
    source = [system.pair(film(1)).source]
    assert known.absent(backbone.write(source, search)[0][0]) == ["1951", "Boris Venn", "Ostwick"]
    (beam,) = backbone.write(source, search, known_names_only([known], backbone.decode, 2))
    assert beam[0].startswith("The Letter is") and not known.absent(beam[0].rpartition(" ")[0])
    truth = " ".join(film(1)["summary"])
    (beam,) = backbone.write(
        source, search, known_names_only([SourceNames(truth)], backbone.decode, 2)
    )
    assert beam[0] == truth


@pytest.mark.parametrize(
    "search", [Search(beam_size=1, max_tokens=9), Search(max_tokens=90), Search(min_tokens=50)]
)
def test_ctranslate2_writes_what_generate_does(trained, search):
    system = ledesmith.load(trained / "bart")
    sources = [system.pair(film(n)).source for n in range(3)]
    compiled = system.backbone.write(sources, search)
    generated = system.backbone.write(sources, search, lambda _, scores: scores)
    assert [beam[0][:70] for beam in compiled] == [beam[0][:70] for beam in generated]
    assert [len(beam) for beam in compiled] == [search.beam_size] * 3


def test_a_t5_writes_with_the_weights_that_it_has_now(tmp_path):
    settings = FineTuning(epochs=60, patience=60, learning_rate=0.01, freeze_embeddings=False)
    model, search = Backbone(fixtures.tiny_t5(tmp_path), settings), Search(min_tokens=0)
    pairs = [Pair(model.source("A tailor"), model.target(["The film"]))]
    assert model.eval().write([pairs[0].source], search)[0][0] != "The film"
    model.fit(pairs, pairs, tmp_path / "checkpoints")
    assert model.eval().write([pairs[0].source], search)[0][0] == "The film"


def test_the_loss_is_the_librarys_and_padding_changes_nothing(backbone):
    model = Backbone(backbone, FineTuning()).eval()
    pairs = [
        Pair(model.source(source), model.target([target]))
        for source, target in [
            ("A tailor leaves.", "It is a film of a tailor."),
            ("A boat " * 9, "No."),
        ]
    ]
    with torch.no_grad():
        alone = [model.model(**model.collate([pair])).loss for pair in pairs]
        assert torch.allclose(model(model.collate(pairs)), torch.stack(alone), atol=1e-5)


def test_the_wrong_kind_of_model_and_too_large_a_budget_are_refused(backbone, encoder):
    with pytest.raises(UserError, match=r"'bert' model, not a sequence-to-sequence.*bart-base"):
        Backbone(encoder, FineTuning())
    with pytest.raises(UserError, match=r"has 256 positions, but `source_tokens` is 300; lower"):
        Backbone(backbone, FineTuning(source_tokens=300))


def test_topics_share_the_budget_and_a_near_repeat_is_passed_over():
    texts = [
        "Red fox runs.",
        "The red fox runs.",
        "Owl sleeps now.",
        "Cat sits down.",
        "It won twice.",
    ]
    ranked = [fixtures.source(text, "b" if n == 4 else "a") for n, text in enumerate(texts)]
    chosen = share_budget(ranked, 12, lambda own: [len(text.split()) for text in own])
    assert [source.text for source in chosen] == [texts[0], texts[4], texts[2]]


def test_a_blanked_template_keeps_its_form():
    template = "The Key is a 1940 film by Dov Merrin and Ada Quill."
    assert blanked(template) == "The _ is a _ film by _."


def test_targets_lose_what_the_input_does_not_support():
    row = film(1)
    summary = [
        "The Letter is a 1951 British comedy film directed by Boris Venn and starring Cora Lask.",
        "A set was built by the crew, which cost $4,000.",
        "It won an Oscar.",
    ]
    own = extractor(row)
    revised = Reviser(own, own.ranked, "The Letter is a film.").revise(summary, ORDER)
    assert [statement.text for statement in revised][:2] == [
        "The Letter is a film directed by Boris Venn.",
        "A set was built by the crew.",
    ]
    assert not SourceNames(" ".join([row["title"], *row["paragraphs"]])).absent(
        " ".join(s.text for s in revised)
    )


class Disbeliever:
    """Supports every claim but those that hold one word."""

    def __init__(self, word="never"):
        self.word, self.passed = word, set()

    def check(self, claims):
        self.passed |= {claim.text for claim in claims if self.word not in claim.text}
        return [
            Verdict(text in self.passed, 1.0, Overlap(e.sentences, e.title).passages(text))
            for text, e, _ in claims
        ]


@pytest.mark.parametrize("doubted", ["never", "The Letter", "The film", "in which"])
def test_no_sentence_changes_after_its_check(doubted):
    row = film(1)
    row["paragraphs"] = [
        text.replace("The film was", "However, it was") for text in row["paragraphs"]
    ]
    checker, beam = Disbeliever(doubted), [Statement("A crew never built it.", ORDER[2], ())]
    (abstract,) = verified([Draft(extractor(row), "The Letter", [beam])], checker, least_words=40)
    assert abstract and {statement.text for statement in abstract} <= checker.passed


def test_a_failed_sentence_gives_way_to_the_next_beam_and_then_to_the_source():
    def beam(*texts):
        return [Statement(text, topic, ()) for text, topic in zip(texts, ORDER, strict=True)]

    beams = [
        beam("The Letter is a film.", "A glassblower never leaves.", "The crew never built a set."),
        beam("The Letter is a film.", "A glassblower leaves by night.", "A set was never built."),
    ]
    draft = Draft(extractor(film(1)), "The Letter", beams)
    (abstract,) = verified([draft], Disbeliever())
    assert [statement.text for statement in abstract] == [
        "The Letter is a film.",
        "A glassblower leaves by night.",
        "The film was directed by Boris Venn.",
    ]
    assert abstract[1].evidence[0].text == "A glassblower leaves Ostwick at night."
    assert draft.replaced == [statement.text for statement in beams[0][1:]]
    (asked,) = verified(
        [Draft(draft.extractor, "The Letter", [beams[1][:1]])], Disbeliever(), ["plot"]
    )
    assert [statement.topic for statement in asked] == ["facts", "plot"]


@pytest.mark.hub
@pytest.mark.parametrize("system", ["bart", "ledesmith"])
def test_summarize_takes_a_moved_model_and_lets_no_false_sentence_through(
    trained, tmp_path, system
):
    moved = shutil.copytree(trained / system, tmp_path / "elsewhere")
    text = "\n\n".join(film(1)["paragraphs"][:2]).replace("Boris Venn", "Edda Sloe")
    abstract = ledesmith.summarize(texts=text, title="The Letter", model=moved)
    assert abstract.text.startswith("The Letter is a film")
    assert not SourceNames(f"The Letter {text}").absent(abstract.text)
    for sentence in abstract.sentences:
        assert sentence.citations and all(cited.quote in text for cited in sentence.citations)
