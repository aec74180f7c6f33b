"""A lead's single sentences, with no network: their evidence, their faults and their joining."""

import numpy as np
import pytest

import fixtures
from fixtures import JOBS, PEOPLE, PLACES
from ledesmith.config.domain import load_domain
from ledesmith.documents.passage import from_example
from ledesmith.grounding.check import Verdict
from ledesmith.grounding.define.definition import as_written
from ledesmith.grounding.define.infobox import infobox_facts
from ledesmith.grounding.extract.candidates import candidates_of
from ledesmith.grounding.extract.choice import Option
from ledesmith.grounding.lead.drafts import Screen
from ledesmith.grounding.lead.faults import contradicts, lacks_namesake, skips_the_first
from ledesmith.grounding.lead.fields import FieldWords
from ledesmith.grounding.lead.grader import lead_grader
from ledesmith.grounding.lead.joining import conjoined, framed
from ledesmith.grounding.lead.opening import is_far_fetched, opening_group, promise
from ledesmith.grounding.lead.opening_words import OpeningWords, opening_lesson
from ledesmith.grounding.lead.phrasing import runs_of
from ledesmith.grounding.lead.plan import SOUND
from ledesmith.grounding.lead.units import Units
from ledesmith.grounding.revision import Drafted, revised
from ledesmith.grounding.sources import Statement
from ledesmith.grounding.subject import Subject
from ledesmith.grounding.write import Request
from ledesmith.text.tokens import stems, words

FILM, ANIMAL = load_domain("film"), load_domain("animal")


def request_of(paragraphs, title="Brask", domain=FILM):
    row = fixtures.example("a", paragraphs, []) | {"has_facts": ": " in paragraphs[-1]}
    return Request(title, from_example(row), [], domain)


def test_an_opening_is_given_the_prose_that_has_its_likely_words():
    def example(number):
        genre = ["comedy", "thriller", "western"][number % 3]
        prose = [
            f"The film was shown to a {JOBS[number % 7]} in {PLACES[number % 8]}.",
            f"Critics in {PLACES[number % 5]} called the film a fine {genre}, and it sold well.",
        ]
        opening = f"Brask is a {genre} film directed by {PEOPLE[number % 6]}."
        return Units(request_of([*prose, f"Director: {PEOPLE[number % 6]}."]), False), opening

    unseen, _ = example(91)
    chances = OpeningWords.fit([opening_lesson(*example(n)) for n in range(90)])(unseen)
    options = [Option(c, 0, 0, stems(c.text), np.zeros(0)) for c in unseen.candidates]
    field, excerpt = opening_group(unseen, options, chances, FieldWords())
    assert field.text == f"Director: {PEOPLE[1]}." and "thriller" in excerpt.text
    fine, bare, right = (
        promise(f"Brask is a {w}film.", chances) for w in ("fine ", "", "thriller ")
    )
    assert fine < bare < right
    assert is_far_fetched("Brask is a fine film.", [field, excerpt], chances, "Brask")
    assert not is_far_fetched(f"Brask is a thriller by {PEOPLE[1]}.", [field], chances, "Brask")


@pytest.mark.parametrize(
    ("kept", "lost", "is_sound"),
    [
        ("The film was released in Vantry on 4 May 1962", ", where it ran for nine weeks", True),
        ("Although the band had toured Halvor for two years", ", it sold very few records", False),
        ("Ada Quill's second novel about the sea, published in 1970", ", won a major prize", False),
    ],
)
def test_only_a_cut_that_leaves_a_sentence_is_taken(kept, lost, is_sound):
    chances = lead_grader().shortened(f"{kept}{lost}.")
    assert (chances[f"{kept}."] >= SOUND) == is_sound
    assert all(set(words(cut)) < set(words(kept + lost)) for cut in chances)


def test_a_sentence_of_fields_is_worded_as_some_lead_was_and_adds_no_word():
    request = request_of(["Music: Cora Lask, Dov Merrin. Based on: Low Tide, by Ada Quill."])
    music, based = ([Statement(s.text, "", (s,))] for s in request.extractor.sources)
    other = request_of(["Music: Finn Orrel."], "Halvor").extractor.sources
    screen = Screen(
        FieldWords(), True, frozenset(runs_of("It has music by Orrel.", other, "Halvor"))
    )
    drafts = [f"Brask {verb} music by Cora Lask and Dov Merrin." for verb in ("was", "has")]
    assert screen(drafts, music, request, "it") == drafts[1:]
    drafts = [f"Brask is based on {kind}Low Tide by Ada Quill." for kind in ("the novel ", "")]
    assert Screen(FieldWords())(drafts, based, request, "it") == drafts[1:]


@pytest.mark.parametrize(
    ("field", "skips"),
    [
        ("Producer: Boris Venn, Ada Quill.", False),
        ("Producer: Ada Quill, Boris Venn.", True),
        ("Producer: Ada Quill (Vantry), Boris Venn (Halvor).", False),
        ("Writer: Screenplay: Ada Quill, Comic: Cora Lask, Boris Venn.", True),
        ("Studio: Sarn Pictures.", False),
    ],
)
def test_a_list_is_told_from_its_first_item(field, skips):
    assert skips_the_first("It was made by Boris Venn.", field) == skips


@pytest.mark.parametrize(
    ("value", "work"),
    [
        ("Low Tide, by Ada Quill, Cora Lask", "Low Tide by Ada Quill and Cora Lask"),
        ("Low Tide, 1941 play, by, Ada Quill", "Low Tide, a 1941 play by Ada Quill"),
        ("Low Tide", "Low Tide"),
    ],
)
def test_the_infobox_tells_what_a_film_is_based_on_as_a_sentence(value, work):
    extractor = request_of([f"Director: Dov Merrin. Based on: {value}."]).extractor
    facts = infobox_facts(extractor.sources, extractor.subject, "Brask")
    assert [fact.text for fact in facts] == [f"The film is based on {work}."]


def test_a_word_that_a_field_may_have_as_its_value_is_never_implied_by_it():
    def said(value, text):
        return text, request_of([f"Based on: {value}, by Ada Quill."]).extractor.sources

    novels = [said("Tide, a novel", "It was adapted from a novel.")] * 12
    learnt = FieldWords.fit([], novels + [said("Tide", "It was adapted from a play.")] * 6)
    assert learnt.other["based on"] == ["adapt"]


@pytest.mark.parametrize(
    ("line", "lacks"),
    [
        ("Based on: Brask, by Ada Quill.", False),
        ("Based on: Brask Harbour.", True),
        ("Name: Brask.", True),
    ],
)
def test_a_work_of_the_same_name_has_that_name(line, lacks):
    assert lacks_namesake("It is based on the play of the same name.", [line], "Brask") == lacks


@pytest.mark.parametrize(
    ("name", "draft", "known", "is_false"),
    [
        ("Braskidae", "is a species of fish.", "is a family in the order Sarn.", True),
        ("Braskidae", "is a family of fish.", "is a family in the order Sarn.", False),
        ("Braskus", "is a small fish in the family Sarnidae.", "is a genus of fish.", False),
        ("Braskus minor", "is a genus of fish.", "", True),
        ("Braskus minor", "is a fish.", "was a fish.", True),
    ],
)
def test_an_opening_keeps_to_the_infoboxs_rank_and_tense(name, draft, known, is_false):
    subject = Subject(name, ANIMAL.abstract)
    assert contradicts(f"{name} {draft}", known and f"{name} {known}", subject) == is_false


def test_a_draft_is_checked_against_all_its_fields_and_then_the_next_is_tried():
    request, read = request_of(["Origin: Leeds. Genre: Rock."]), []

    class Picky:
        def check(self, claims):
            read.extend(claim.evidence.sentences for claim in claims)
            return [Verdict("English" in claim.text, 0.9, [0]) for claim in claims]

    draft = Drafted(request, ["Brask is a French rock band."], [request.extractor.sources])
    draft.slots[0].others = ["Brask is a Welsh rock band.", "Brask is an English rock band."]
    ((said,),) = (lead.statements for lead in revised([draft], Picky()))
    assert said.text == draft.slots[0].others[1] and len(said.evidence) == 2
    assert read == [["Origin: Leeds. Genre: Rock."]] * 3


def test_a_draft_is_held_to_the_fields_that_it_draws_on_whatever_the_limit():
    request = request_of(["Origin: Leeds, England. Genre: Rock. Alias: Low Tide."])
    group = [Statement(s.text, "", (s,)) for s in request.limited_to(20).extractor.sources]
    screen = Screen(FieldWords({"origin=england": ["english"]}))
    used = screen.drawn_on("Brask is an English rock band.", group, "Brask", True)
    assert used == list(request.extractor.sources[:2])


def test_a_plots_first_sentence_is_not_told_as_a_fact():
    row = fixtures.example("a", ["During a storm, Ada loses her boat.", "The set burnt down."], [])
    request = Request("Brask", from_example(row | {"topics": [{"topic": "plot"}] * 2}), [], FILM)
    sources, subject = request.extractor.sources, request.extractor.subject
    told = [framed(Statement(s.text, s.topic, (s,)), subject).text for s in sources]
    assert told == ["In the story, during a storm, Ada loses her boat.", "The set burnt down."]


def test_two_short_sentences_become_one_only_if_that_is_checked_and_unambiguous():
    texts = [
        "Brask is a film.",
        "Brask was made by Lask Bros.",
        "The film won a prize.",
        "Brask stars Ada Quill, who also sang.",
        "Brask was lost in 1970.",
    ]
    said, subject = [Statement(text, "", ()) for text in texts], Subject("Brask", FILM.abstract)
    joined = [own.text for own in conjoined(said, subject, lambda _: True)]
    assert joined == [texts[0], "Brask was made by Lask Bros., and won a prize.", *texts[3:]]
    assert conjoined(said, subject, lambda _: False) == said


def test_an_animals_common_name_is_known_in_lower_case_and_a_plural_one_is_no_it():
    assert Subject("Porbeagle", ANIMAL.abstract).is_subject_of("The porbeagle is a shark.")
    owl = request_of(["Few have seen the sooty owl, which hunts at night."], "Sooty owl", ANIMAL)
    assert as_written(owl.extractor.sources, owl.extractor.subject) == "The sooty owl"
    text = "Bats are found in caves. Bats have thin wings. The bat is sacred in Vantry."
    extractor = request_of([text], "Bats", ANIMAL).extractor
    texts = [own.text for own in candidates_of(extractor.sources, extractor.subject)]
    assert "The bat is sacred in Vantry." in texts
