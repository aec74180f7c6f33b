"""Reading a user's files, and citing places in them."""

import gzip
import io
import json

import docx
import pytest
from fpdf import FPDF

from ledesmith.documents.cleaning import passages_of
from ledesmith.documents.document import Paragraph
from ledesmith.documents.gather import documents_in

FIRST = "Low Tide was shot in Vantry over nine weeks, with a crew that came from the mainland."
SECOND = "Critics praised the café scene, and the film ran for a year in the capital."
THIRD = "The negative was lost in a fire."


def cited(data, name):
    """Each sentence, with its place and its quote."""
    return {
        sentence: (citation.place, citation.quote)
        for document in documents_in(data, name)
        for passage in passages_of(document, ["references"])
        for number, sentence in enumerate(passage.sentences)
        for citation in [passage.cite(number)]
    }


def pdf(*pages):
    document = FPDF()
    document.set_font("Helvetica", size=16)
    for text in pages:
        document.add_page()
        document.multi_cell(0, 8, text)
    return bytes(document.output())


def test_wrapped_text_is_joined_and_quoted_as_it_stands():
    wrapped = SECOND.replace("the film ran", "the film\nran")
    text = f"Low Tide\n\nMaking\n{FIRST[:60]}\n{FIRST[60:].strip()}\n\n{wrapped} {THIRD}\n"
    found = cited(text.encode(), "a.txt")
    assert len(found) == 3 and found[SECOND] == ("line 7", wrapped)
    assert found[THIRD] == ("line 8", THIRD)
    assert documents_in(text.encode(), "a.txt")[0].title == "Low Tide"


def test_a_line_a_paragraph_stays_so():
    (document,) = documents_in(f"{FIRST} {THIRD} {THIRD}\n{SECOND}".encode(), "a.txt")
    assert [paragraph.number for paragraph in document.paragraphs] == [1, 2]


def test_markdown_is_read_as_prose_and_quoted_with_its_marks():
    marked = "The **negative** was lost in [a fire](http://example.org/negative)."
    text = f"---\ntitle: Low Tide\n---\n{FIRST} {marked}\n\n```\nprint(1). Code here.\n```\n"
    text += "\n## References\n\nQuill wrote a book about it.\n"
    assert cited(text.encode(), "a.md") == {FIRST: ("line 4", FIRST), THIRD: ("line 4", marked)}


def test_html_loses_its_menu_banner_and_scripts():
    page = f"""<!DOCTYPE html><html><head><title>Low Tide</title><script>var a = "{THIRD}"</script>
    </head><body><nav><a href="/">Home</a> <a href="/n">The latest news is here.</a></nav>
    <div><p>We use cookies on this site. Carry on to agree to that.</p></div>
    <article><p>{FIRST}
    {SECOND.replace("é", "&eacute;").replace("praised", "<em>praised</em>")}</p>
    <p>{THIRD}</p></article></body></html>"""
    assert cited(page.encode(), "page") == {
        FIRST: ("line 4", FIRST),
        SECOND: ("line 5", SECOND),
        THIRD: ("line 6", THIRD),
    }


def test_a_pdf_is_cited_by_page_and_a_docx_by_paragraph():
    assert cited(pdf(FIRST, SECOND), "a.pdf") == {
        FIRST: ("page 1", FIRST),
        SECOND: ("page 2", SECOND),
    }
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("Low Tide")
    document.add_paragraph(FIRST)
    document.save(file)
    assert cited(file.getvalue(), "a.docx") == {FIRST: ("paragraph 2", FIRST)}


def test_a_pdfs_running_header_joins_no_sentence():
    pages = [f"Annual Notes\n{FIRST} The crew then\n1", f"Annual Notes\nwent home. {THIRD}\n2"]
    assert not any("Annual" in sentence for sentence in cited(pdf(*pages), "a.pdf"))


def test_json_lines_survive_a_bad_row(caplog):
    rows = [json.dumps({"text": FIRST}), '{"text": "cut', json.dumps({"Body": [SECOND]})]
    found = cited(gzip.compress("\n".join(rows).encode()), "a.jsonl.gz")
    assert found == {FIRST: ("line 1", FIRST), SECOND: ("line 3", SECOND)}
    assert "a.jsonl.gz, line 2" in caplog.text


RUSSIAN = "Фильм снимали на берегу моря девять недель. Критики хвалили музыку и игру актёров."
JAPANESE = "この映画は海辺で九週間かけて撮影された。批評家は音楽と俳優の演技を高く評価した。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (f"{FIRST} “{SECOND}” Zoë paid £5.", e)
            for e in ("utf-8-sig", "cp1252", "utf-16", "utf-32")
        ),
        (SECOND, "latin-1"),
        (SECOND, "utf-16-be"),
    ],
)
def test_encodings(text, encoding, caplog):
    (document,) = documents_in(f"{text}\r\n".encode(encoding), "a.txt")
    assert document.paragraphs[0].text == text
    assert ("read as" in caplog.text and "--encoding" in caplog.text) == ("utf-8" not in encoding)


@pytest.mark.parametrize(("text", "encoding"), [(RUSSIAN, "cp1251"), (JAPANESE, "shift_jis")])
def test_another_encoding_is_named_by_the_user_or_by_the_page(text, encoding, caplog):
    page = f'<html><meta charset="{encoding}"><body><p>{text}</p></body></html>'
    (named,) = documents_in(text.encode(encoding), "a.txt", encoding)
    (declared,) = documents_in(page.encode(encoding), "a.html")
    assert named.paragraphs[0].text == declared.paragraphs[0].text == text
    assert "another language" in caplog.text


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.txt", b" \n", "is empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        ("a.txt", bytes(range(1, 256)) * 4, "binary"),
        ("a.pdf", pdf(""), "scanned"),
        ("a.pdf", pdf(FIRST)[:200], "damaged"),
        ("a.docx", b"not a zip file", "Word"),
        ("a.txt.gz", gzip.compress(FIRST.encode())[:30], "cut short"),
        ("a.html", b"<html><body><script>go()</script></body></html>", "no prose"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_named_with_the_reason(name, data, reason, caplog):
    assert documents_in(data, name) == []
    assert f"skipping {name}" in caplog.text and reason in caplog.text


@pytest.mark.parametrize(
    ("sentence", "is_junk"),
    [
        ("By browsing on you accept the cookies that this site sets.", True),
        ("Subscribe to get every story.", True),
        ("Read our privacy notice first.", True),
        ("The bakery sells its cookies on a website.", False),
        ("The firm rewrote its privacy policy in 2010.", False),
        ("Click was released in 2006.", False),
        ("Share prices fell by half.", False),
    ],
)
def test_boilerplate_is_told_from_prose_on_the_same_things(sentence, is_junk):
    assert (sentence not in cited(f"{FIRST}\n\n{sentence}".encode(), "a.txt")) == is_junk


def test_a_quote_starts_with_its_first_word_where_a_lost_line_break_glued_that_on():
    text = "November 15 2002The union says no."
    quote = Paragraph(text, "line", 1, raw=text).cite("a.txt", text.index("The"), len(text)).quote
    assert quote == "The union says no."
