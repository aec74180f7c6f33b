"""`ledesmith` under `design: sentences`: alignment, the plan, and a tiny writer."""

import shutil
from dataclasses import replace

import pytest
import transformers

import fixtures
import ledesmith
from fixtures import JOBS, PEOPLE, PLACES, THINGS, WordChecker
from ledesmith import tables, testing
from ledesmith.backends.seq2seq import Backbone
from ledesmith.config.domain import load_domain
from ledesmith.config.schema import validate
from ledesmith.config.settings import FineTuning, Search
from ledesmith.documents.passage import from_example
from ledesmith.errors import UserError
from ledesmith.grounding.check import Verdict
from ledesmith.grounding.lead.alignment import Support
from ledesmith.grounding.lead.drafts import with_name
from ledesmith.grounding.lead.faults import is_garbled
from ledesmith.grounding.lead.fields import FieldWords
from ledesmith.grounding.lead.joining import with_pronouns, without_repeats
from ledesmith.grounding.lead.model import Brief, SentenceModel
from ledesmith.grounding.sources import Statement, sources_of
from ledesmith.grounding.subject import Subject
from ledesmith.grounding.write import Request
from ledesmith.io.files import read_json, write_json
from ledesmith.systems import stages
from ledesmith.systems.grounded import SYSTEM, GroundedDecoding, GroundedTraining
from ledesmith.systems.grounded.align import align_summaries
from ledesmith.systems.grounded.system import Grounded

FILM = load_domain("film")
COUNTRIES = [("United States", "an American"), ("France", "a French")]


def film(number, split="train"):
    director, star = PEOPLE[number % 3], PEOPLE[3 + number % 2]
    (country, adjective), place = COUNTRIES[number % 2], PLACES[number % 3]
    title = f"The {THINGS[number % 4].title()}"
    paragraphs = [
        f"A {JOBS[number % 3]} walks home through the rain. Nobody answers the door that evening.",
        f"A large wooden set was built for the film in {place} during the winter.",
        f"Director: {director}. Country: {country}. Runtime: 90 minutes.",
    ]
    genre = f"{PLACES[number % 7].lower()}ish"  # which no source gives
    summary = [
        f"{title} is {adjective} {genre} film directed by {director}.",
        f"A large wooden set was built for the film in {place}.",
        f"It made {star} famous overnight.",
    ]
    return fixtures.example(f"{split}{number}", paragraphs, summary, split, title) | {
        "has_facts": True
    }


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lead")
    rows = [*map(film, range(36)), film(0, "valid"), film(1, "test")]
    tables.write(folder / "examples", tables.EXAMPLES, rows)
    align_summaries(examples=folder / "examples", alignment=folder / "alignment")
    return folder


@pytest.fixture(scope="module")
def model(corpus):
    settings = GroundedTraining(
        epochs=45, patience=45, learning_rate=0.008, batch_size=24, freeze_embeddings=False,
        topic_tags=False, drop_noise=False, rewrite_prose=True,
    )  # fmt: skip
    stages.train_system(
        system="ledesmith",
        settings=settings.model_dump(),
        examples=corpus / "examples",
        alignment=corpus / "alignment",
        domain=FILM,
        models={"model": fixtures.tiny_bart(corpus / "backbone", init_std=0.15)},
        scratch=corpus / "scratch",
        model=corpus / "model",
    )
    return corpus / "model"


def test_alignment_keeps_what_is_supported_and_learns_how_fields_are_said(corpus):
    rows = fixtures.rows(corpus / "alignment")
    assert {row["id"] for row in rows} == {*(f"train{n}" for n in range(36)), "valid0"}
    opening, built, famous = (row for row in rows if row["id"] == "train1")
    assert opening["kept"] == f"The Letter is a French film directed by {PEOPLE[1]}."
    assert [e["text"] for e in opening["evidence"]] == [
        f"Director: {PEOPLE[1]}.",
        "Country: France.",
    ]
    assert built["kept"] == built["text"] and famous["kept"] is None
    assert [(e["paragraph"], e["sentence"]) for e in built["evidence"]] == [(1, 0)]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Brask is a 1962 horror film by Ada Quill.", "Brask is a 1962 film by Ada Quill."),
        ("Brask is a 1963 film directed by Ada Quill.", "Brask is a film directed by Ada Quill."),
        ("Brask is a sea snail directed by Ada Quill.", ""),
        ("The film was directed by Ada Venn.", ""),
        (
            "Brask or Low Tide (1962), also called Sarn, is a film directed by Ada Quill.",
            "Brask (1962) is a film directed by Ada Quill.",
        ),
        (
            "Brask is a film of horror in the Ada Quill film.",
            "Brask is a film in the Ada Quill film.",
        ),
    ],
)
def test_no_name_number_or_kind_outlives_its_evidence(text, kept):
    row = fixtures.example("a", ["Ada Quill directed the film in 1962, with Boris Venn."], [])
    assert Support(sources_of(from_example(row)), "Brask", FieldWords(), True).part_of(text) == kept


def test_a_lead_is_planned_written_and_cites_its_own_evidence(model):
    row = film(1)
    (lead,) = ledesmith.load(model).predict([row], checker=None)
    assert lead["summary"][0] == f"The Letter is a French film directed by {PEOPLE[1]}."
    cited = [[own["quote"] for own in citations] for citations in lead["citations"]]
    assert set(cited[0]) == {f"Director: {PEOPLE[1]}.", "Country: France."}
    assert cited[lead["summary"].index(row["summary"][1])] == [row["paragraphs"][1]]
    assert (
        "Runtime" not in str(lead["summary"])
        and "define: TITLE" in (model / "README.md").read_text()
    )


def test_a_memorised_name_gives_way_and_nothing_changes_after_its_check(model):
    row, checker = film(1), WordChecker()
    row = fixtures.example("a", [p.replace(PEOPLE[1], "Zed Oquil") for p in row["paragraphs"]], [])
    request = Request("The Letter", from_example(row | {"has_facts": True}), [], FILM, words=25)
    (lead,) = ledesmith.load(model).writer().write([request], lambda: checker)
    texts = [statement.text for statement in lead.statements]
    assert texts and set(texts) <= checker.passed and len(" ".join(texts).split()) <= 25
    assert not any(person in text for person in PEOPLE for text in texts)


def test_a_doubtful_rewriting_of_prose_gives_way_to_its_source(model, monkeypatch):
    class Lukewarm:
        def check(self, claims):
            return [Verdict(True, 0.8, [0]) for _ in claims]

    row, spliced = film(1), "A large wooden winter was built for the film in a set."
    drafts = {True: row["summary"][0].replace("ostwickish ", ""), False: spliced}
    monkeypatch.setattr(
        SentenceModel, "sentences", lambda _, briefs, __: [[drafts[not b.pronoun]] for b in briefs]
    )
    request = Request(row["title"], from_example(row), [], FILM)

    def written(least):
        writer = ledesmith.load(model).writer(GroundedDecoding(min_rewrite_support=least))
        return [said.text for said in writer.write([request], Lukewarm)[0].statements]

    assert spliced in written(0.7)
    assert spliced not in written(0.9) and row["paragraphs"][1] in written(0.9)
    assert written(0.9)[0] == drafts[True]


def test_a_name_becomes_the_sources_pronoun_only_after_a_sentence_on_the_subject():
    subject = Subject("Ada Quill", load_domain("person").abstract)
    texts = [
        "Ada Quill is a painter.",
        "In 1960, Quill moved to Brask.",
        "Quill was married there.",
        "Quill won a prize.",
        "Cora Lask wrote a play.",
        "Quill was in it.",
        "Quill and Lask toured.",
    ]

    def joined(source):
        sources = sources_of(from_example(fixtures.example("a", [source], [])))
        said = with_pronouns([Statement(text, "", ()) for text in texts], subject, sources)
        return [statement.text for statement in said]

    changed = ["In 1960, she moved to Brask.", "She was married there."]
    assert joined("Quill was born in Vantry. She left young.") == [texts[0], *changed, *texts[3:]]
    assert joined("Quill was formed in May. He left the band, and they made their name.") == texts
    assert joined("Her father was a tailor. He left young.") == texts


def test_only_one_person_is_called_by_a_surname():
    rules = load_domain("person").abstract
    assert with_name("In May, she left.", Subject("Ada Quill", rules)) == "In May, Quill left."
    assert with_name("Their tour ended.", Subject("Low Tides", rules)) == "Low Tides' tour ended."


def test_of_two_sentences_that_say_the_same_the_fuller_stays():
    texts = ["Brask is a film.", "It was shot in Vantry.", "Brask was shot in Vantry in 1961."]
    said = [Statement(text, "", ()) for text in texts]
    assert without_repeats(said, Subject("Brask", FILM.abstract)) == [said[0], said[2]]


@pytest.mark.parametrize(
    ("text", "is_faulty"),
    [
        ("It was released in Vantry on July 9, 1962.", False),
        ("It was released on May 4, 1962.", False),
        ("It was shown in Brask on May 4, 1962, and in Vantry on July 9.", False),
        ("It was released in Vantry on May 4, 1962.", True),
        ("It was released on May 4, 1962, and was released on July 9.", True),
        ("It is a comedy, drama, and drama.", True),
        ("It was written and directed by Ada Quill.", False),
        ("It was produced and directed by Ada Quill.", True),
    ],
)
def test_fields_are_not_pieced_together_wrongly(text, is_faulty):
    fields = ["Released: May 4, 1962 (Brask), July 9, 1962 (Vantry).", "Producer: Boris Venn."]
    fields += ["Director: Ada Quill.", "Writer: Cora Lask, Ada Quill."]
    assert is_garbled(text, fields, fields) == is_faulty


def test_by_default_prose_is_not_rewritten_and_none_that_leans_is_planned(model):
    alone = "The Letter won the award for best film at the Vantry Festival in 1963."
    leaning = "The scene was cut again the following week. Merrin told the others so."
    row = fixtures.example("a", [f"{alone} {leaning}", film(1)["paragraphs"][2]], [])
    request = Request("The Letter", from_example(row | {"has_facts": True}), [], FILM)
    writer = replace(ledesmith.load(model).writer(), rewrites_prose=False, min_words=0)
    (lead,) = writer.write([request], None)
    assert [said.text for said in lead.statements[1:]] == [alone.replace("The Letter", "It")]


def test_only_a_model_that_had_enough_pairs_writes_the_opening(model):
    row = film(1)
    row["paragraphs"][2] = row["paragraphs"][2].removesuffix(" Runtime: 90 minutes.")
    row = fixtures.example("a", row["paragraphs"], []) | {"has_facts": True}
    request, writer = (
        Request("The Letter", from_example(row), [], FILM),
        ledesmith.load(model).writer(),
    )
    written = f"The Letter is a French film directed by {PEOPLE[1]}."
    assert writer.write([request], None)[0].statements[0].text != written
    assert replace(writer, is_novice=False).write([request], None)[0].statements[0].text == written


def test_a_model_folder_with_no_opening_words_still_writes(model, tmp_path):
    old = shutil.copytree(model, tmp_path / "old")
    (old / "opening.npz").unlink()
    with pytest.raises(UserError, match=r"opening\.npz: is missing"):
        ledesmith.load(old)
    card, plan = read_json(old / "ledesmith.json"), read_json(old / "plan.json")
    del card["phrasing"], card["settings"]["rewrite_prose"]
    write_json(old / "ledesmith.json", card)
    write_json(old / "plan.json", plan | {"length": plan["length"][:5]})
    (lead,) = ledesmith.load(old).predict([film(1)], checker=None)
    assert lead["summary"][0] == f"The Letter is a French film directed by {PEOPLE[1]}."


def test_odd_sources_are_survived_and_a_batch_changes_nothing(model):
    system, rows = stages.load(model), [film(2), *testing.odd_examples(), film(3)]
    settings = GroundedDecoding(checker=None, beam_size=1)
    testing.check_predictions(lambda own: system.predict(own, settings), rows, "ledesmith")


def test_letters_that_the_tokenizer_lacks_come_back(tmp_path, monkeypatch):
    backbone = Backbone(fixtures.tiny_bart(tmp_path), FineTuning())
    backbone.tokenizer = transformers.BertTokenizer(
        {word: n for n, word in enumerate(["[UNK]", "[CLS]", "[SEP]", "the", "ferry"])},
        do_lower_case=False,
    )
    monkeypatch.setattr(backbone, "write", lambda sources, _: [backbone.decode([[*sources[0]]])])
    ((text,),) = SentenceModel(backbone).sentences([Brief("", "", ["the fĕrry"])], Search())
    assert text.endswith("the fĕrry")


def test_headlines_are_learnt_whole_and_the_user_is_told(backbone, tmp_path, caplog):
    rows = [film(n) | {"summary": ["crew builds wooden set"]} for n in range(2)]
    paths = {name: tmp_path / name for name in ("examples", "alignment")}
    tables.write(paths["examples"], tables.EXAMPLES, rows)
    align_summaries(**paths)
    stages.train_system(
        system="ledesmith", settings={"max_steps": 1}, models={"model": backbone},
        scratch=tmp_path, model=tmp_path / "model", **paths,
    )  # fmt: skip
    assert "not cased, whole sentences, so `ledesmith` trains as `design: whole`" in caplog.text
    assert isinstance(stages.load(tmp_path / "model"), Grounded)


def test_a_key_of_the_whole_design_chooses_it():
    def needs(**settings):
        return SYSTEM.needs_under(validate(GroundedTraining, settings, "c").model_dump())

    assert needs() == ["domain", "topics", "alignment"]
    assert needs(definition=False) == needs(design="whole") == ["domain", "topics", "templates"]
    with pytest.raises(UserError, match="`select` is for `design: whole`"):
        needs(design="sentences", select=False)


@pytest.mark.hub
def test_summarize_takes_the_moved_folder(model, tmp_path):
    text = f"{PEOPLE[2]} directed the film The Letter in France.\n\n{film(1)['paragraphs'][1]}"
    moved = shutil.copytree(model, tmp_path / "moved")
    abstract = ledesmith.summarize(texts=text, title="The Letter", model=moved)
    assert "wooden set" in abstract.text and PEOPLE[1] not in abstract.text
    assert all(c.quote in text for s in abstract.sentences for c in s.citations or [None])
