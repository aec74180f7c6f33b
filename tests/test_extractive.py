import pytest

from fixtures import example
from ledesmith.systems import lead, oracle, template, topic_extract
from ledesmith.systems.extracts import overlap, without_repeats
from ledesmith.systems.registry import Lead, Oracle, TopicExtract


def test_lead_crosses_paragraphs_and_leaves_out_the_infobox():
    row = example("a", ["One here. Two here.", "Three here.", "Director: Ada."], [])
    (output,) = lead.predict([row | {"has_facts": True}], Lead(sentences=4))
    assert output["summary"] == ["One here.", "Two here.", "Three here."]
    assert output["citations"][2] == [
        {"source": "a", "place": "paragraph 1", "quote": "Three here."}
    ]


def test_the_oracle_takes_only_sentences_that_raise_its_score():
    source = ["Snow covers the hills. A dog barks at night.", "The cat sat down. The cat sat down."]
    row = example("a", source, ["The cat sat down.", "Dogs bark at night."])
    (output,) = oracle.predict([row], Oracle())
    assert output["summary"] == ["A dog barks at night.", "The cat sat down."]


def test_template_first_with_and_without_hits():
    rows = [
        {"id": "a", "templates": [{"text": "A.\nB."}, {"text": "C."}]},
        {"id": "b", "templates": []},
    ]
    assert [row["summary"] for row in template.predict(rows, None)] == [["A.", "B."], []]


def test_topic_extract_covers_topics_in_order_without_noise_or_dangling_openings():
    paragraphs = {
        "reception": "However, it lost money in all lands. Critics praised the film for its score.",
        "NOISE": "We use cookies on this film site to improve the film pages.",
        "plot": "A ferryman loses his lantern on the river one winter. He never finds it there.",
    }
    row = example("a", list(paragraphs.values()), [], title="Lantern") | {
        "topics": [{"topic": topic, "confidence": 0.9} for topic in paragraphs],
        "topic_order": ["facts", "plot", "reception"],
    }
    (output,) = topic_extract.predict([row], TopicExtract(words=20))
    assert output["topics"] == ["plot", "reception"]
    assert output["summary"] == [
        "A ferryman loses his lantern on the river one winter.",
        "Critics praised the film for its score.",
    ]


def test_a_sentence_goes_when_more_than_half_of_it_repeats_an_earlier_one():
    assert overlap("It won two prizes.", "It won nothing at all.") == pytest.approx(0.5)
    sentences = ["It won nothing at all.", "It won two prizes.", "It won two awards.", "..."]
    assert without_repeats(sentences, 0.5) == [0, 1]
