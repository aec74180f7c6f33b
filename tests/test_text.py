import pytest

from ledesmith.errors import UserError
from ledesmith.text.paragraphs import split_paragraphs
from ledesmith.text.sentences import SentenceSplitter, splitter
from ledesmith.text.tokens import detokenize, tokenize


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lask met J. K. Venn at Acme Inc. in the U.S. Senate.", "It rained."],
        ["It ended in 1999.", '"Brask" came next.', 'She said "No."', "(It failed.)", "Why?"],
        ['"Help!" is a film, c. 1965, that reached No. 1.', "He said no.", "It cost $3.5 million."],
        ["the moth is 6 . 5 mm long .", "j . smith named it .", "it is rare ."],
        ["猫が寝ている。", "犬もいる。"],
    ],
)
def test_sentences(sentences):
    assert splitter().split(" ".join(sentences)) == sentences


def test_an_installed_pipeline_can_split_instead(tmp_path):
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer", config={"punct_chars": [";"]})
    pipeline.to_disk(tmp_path)
    assert SentenceSplitter(str(tmp_path)).split("One. Two; three") == ["One. Two;", "three"]
    with pytest.raises(UserError, match="spacy download xx_none"):
        SentenceSplitter("xx_none")


@pytest.mark.parametrize(
    "text",
    [
        "Ada's film \"Brask\" (1962) cost $1,500.50, or 12% more; it didn't sell.",
        "Mr. J. Venn of the U.S. ran a well-known café in 1990–1994—and left.",
        "The sisters' boat, 'Merrow', sank at 10:30...",
    ],
)
def test_tokens_go_back_to_the_same_prose(text):
    assert detokenize(tokenize(text)) == text


def test_list_items_become_one_paragraph():
    assert split_paragraphs("It has:\nSpades\nShears\n\nAll sell.") == [
        "It has: Spades; Shears.",
        "All sell.",
    ]
