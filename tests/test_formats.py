"""Each format is read as its own program shows it."""

import base64
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pptx
import pytest
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st

from ledesmith.cli import main
from ledesmith.documents import download, gather
from ledesmith.documents.cleaning import passages_of
from ledesmith.documents.gather import documents_in
from ledesmith.errors import UserError

LOCK = "The lock raises boats by three metres."
BOATS = "About ninety boats pass through it in a week of the summer season."


def texts(data, name):
    (document,) = documents_in(data if isinstance(data, bytes) else data.encode(), name)
    return [paragraph.text for paragraph in document.paragraphs]


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def word(body, **members):
    return zipped(**{"word/document.xml": f"<document><body>{body}</body></document>"}, **members)


def run(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def field(step):
    return f'<r><fldChar fldCharType="{step}"/></r>'


@pytest.mark.parametrize(
    ("middle", "shown"),
    [
        (f"<ins>{run('not ')}</ins><del><r><delText>now </delText></r></del>", "not "),
        (f"<moveFrom>{run('was ')}</moveFrom><moveTo>{run('not ')}</moveTo>", "not "),
        (f"<sdt><sdtPr/><sdtContent>{run('not ')}</sdtContent></sdt>", "not "),
        (f"<hyperlink><smartTag>{run('not ')}</smartTag></hyperlink>", "not "),
        (f"{field('begin')}{run('REF a')}{field('separate')}{run('not ')}{field('end')}", "not "),
        (run("not ", "<strike/>") + run("never ", "<vanish/>"), ""),
        (run("not ", '<strike val="0"/>'), "not "),
        (run("10") + run("-", UP := '<vertAlign val="superscript"/>') + run("6 ", UP), "10^-6 "),
        (run("310") + '<r><footnoteReference id="2"/></r>' + run(" "), "310 "),
    ],
)
def test_word_shows_a_sentence_with_its_changes_accepted(middle, shown):
    data = word(f"<p>{run('It is ')}{middle}{run('listed.')}</p>")
    assert texts(data, "a.docx") == [f"It is {shown}listed."]


def test_words_boxes_cells_and_notes_are_read_once_each():
    box = f"<txbxContent><p>{run(LOCK)}</p></txbxContent>"
    drawing = f"<r><Choice>{box}</Choice><Fallback>{box}</Fallback></r>"
    cells = "".join(f"<tc><p>{run(text)}</p></tc>" for text in ("Built", "1790"))
    body = f"<p>{drawing}</p><tbl><tr>{cells}</tr><tr><tc><p>{run(BOATS)}</p></tc></tr></tbl>"
    notes = f"<footnotes><footnote><p>{run('By the keeper.')}</p></footnote></footnotes>"
    (document,) = documents_in(word(body, **{"word/footnotes.xml": notes}), "a.docx")
    assert [(block.place, block.text) for block in document.in_full()] == [
        ("text box at paragraph 1", LOCK),
        ("table 1, row 1", "Built: 1790"),
        ("table 1, row 2", BOATS),
        ("footnote 1", "By the keeper."),
    ]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<p>A 17<sup>th</sup>-century <b>ha</b>ll.", ["A 17th-century hall."]),
        (
            "<div><h4>About</h4>It is old.<p>It is wet.</p>It is far.</div>",
            ["It is old.", "It is wet.", "It is far."],
        ),
        ("<p>It has <del>300</del> <ins>450</ins> <s>or 9</s> tools.", ["It has 450 tools."]),
        (
            "<p>It holds 10<sup>6</sup> m<sup>3</sup>.<sup><a href=#n>2</a></sup>",
            ["It holds 10^6 m³."],
        ),
        ("<p>It was made by<br>Ada Quill.<br>It sank.", ["It was made by Ada Quill.", "It sank."]),
        (
            "<p>It is <span hidden>not </span>open.</p></body></html><p>It is wet.",
            ["It is open.", "It is wet."],
        ),
        ("<div>" * 1500 + "It is deep.", ["It is deep."]),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_html_is_what_a_browser_shows(markup, shown):
    assert texts(f"<html><body>{markup}", "a.html") == shown


def test_a_minified_page_has_its_metadata_and_places_that_can_be_found():
    head = '<title>Orrel Lock | Canals</title><meta name="description" content="A lock.">'
    body = f'<h1>Orrel Lock</h1><time datetime="2031-05-04"></time><h2>Use</h2><p>{LOCK}<p>{BOATS}'
    (document,) = documents_in(f"<html><head>{head}</head><body>{body}".encode(), "a")
    assert (document.title, document.description, document.date) == (
        "Orrel Lock",
        "A lock.",
        "2031-05-04",
    )
    assert [p.place for p in document.paragraphs] == ["“Use”, paragraph 1", "“Use”, paragraph 2"]


RESTRUCTURED = """\
.. |name| replace:: Tell Lock

==============
The Tell Canal
==============

.. contents::

Summary
-------

|name| raises *boats* by ``3`` metres [#]_, as :class:`~Keeper` and
`the survey <https://example.org/Boats>`_ show. Boats pass :ref:`at dawn <hours>` or `at dusk`_.

.. The lock is to be closed.

.. automodule:: canal
   :members:

* It holds 10\\ :sup:`6` litres::

    fill()

====  ====
Year  Toll
====  ====
1990  4
====  ====

.. [#] At high water.
"""


def test_restructured_text_is_what_its_page_shows():
    (document,) = documents_in(RESTRUCTURED.encode(), "canal.rst")
    first, item = document.paragraphs
    assert first.text == (
        "Tell Lock raises boats by 3 metres, as Keeper and the survey show. "
        "Boats pass at dawn or at dusk."
    )
    assert (item.kind, item.text) == ("item", "It holds 10^6 litres:")
    assert document.title == "The Tell Canal" and first.is_summary
    cited = first.cite("canal.rst", first.text.index("Boats"), len(first.text))
    assert cited.place == "line 13" and cited.quote.startswith("Boats pass :ref:")
    apart = {block.text: block.kind for block in document.fragments}
    assert apart["Year: 1990; Toll: 4"] == "row" and apart["At high water."] == "note"
    assert apart["fill()"] == apart[".. automodule:: canal :members:"] == "code"


def test_restructured_text_has_a_title_field_and_reads_no_other_file(tmp_path):
    (other := tmp_path / "other.txt").write_text(BOATS)
    asked = [f".. include:: {other}", f".. csv-table::\n   :file: {other}"]
    text = "\n\n".join(["Number: 7\nTitle: Tolls", "Scope\n=====", LOCK, *asked])
    (document,) = documents_in(text.encode(), "a.rst")
    assert document.title == "Tolls" and [p.text for p in document.paragraphs] == [LOCK]
    assert not any("ninety" in block.text for block in document.blocks)


def pdf(*pages):
    """Each page is a list of (x, y, text), with a size where that is not 10."""
    document = FPDF(unit="pt")
    for page in pages:
        document.add_page()
        for x, y, text, *size in page:
            document.set_font("Courier", size=size[0] if size else 10)
            document.text(x, y, text)
    return bytes(document.output())


LEFT = [
    "The tramway is a narrow line",
    "that links the harbour to the",
    "upper town and its old mills.",
]
RIGHT = [
    "Six wooden cars still work it",
    "in summer, and are kept up by",
    "a band of local volunteers.",
]


@given(
    st.permutations(
        [
            (x, 100 + 12 * n, text)
            for x, own in ((50, LEFT), (240, RIGHT))
            for n, text in enumerate(own)
        ]
    )
)
@settings(max_examples=15)
def test_a_pdfs_columns_are_read_whatever_order_they_are_drawn_in(lines):
    assert texts(pdf(lines), "a.pdf") == [" ".join(LEFT), " ".join(RIGHT)]


def test_a_pdfs_sentence_crosses_pages_past_its_furniture():
    head = (50, 30, "Annual Notes")
    first = [
        (50, 100, "It is a firm that is family-"),
        (50, 112, "owned. It has an inter-"),
        (50, 124, "national trade with 310"),
        (188, 120, "2", 6),
        (194, 124, " ports"),
    ]
    note = [(50, 700, "2 Counted in 1990 by its clerk.", 7), (200, 800, "1")]
    second = [
        (50, 70, "Figure 1: The works from the sea."),
        (50, 120, "on two coasts. It makes rope."),
        (200, 800, "2"),
    ]
    references = [(50, 200, "References"), (50, 230, "Brill, A. 2027. Rope is strong.")]
    (document,) = documents_in(pdf([head, *first, *note], [head, *second, *references]), "a.pdf")
    (passage,) = passages_of(document, ())
    assert passage.sentences == (
        "It is a firm that is family-owned.",
        "It has an international trade with 310 ports on two coasts.",
        "It makes rope.",
    )
    assert [passage.cite(n).place for n in range(3)] == ["page 1", "page 1", "page 2"]
    assert {dropped.text for dropped in document.dropped} == {"Annual Notes", "1", "2"}


def test_a_year_at_a_pages_foot_is_no_page_number():
    page = [(50, 100, "The tramway was first opened in"), (50, 112, "1902.")]
    assert texts(pdf(page), "a.pdf") == ["The tramway was first opened in 1902."]


def test_slides():
    deck, file = pptx.Presentation(), io.BytesIO()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Orrel Lock", LOCK
    slide.notes_slide.notes_text_frame.text = BOATS
    deck.save(file)
    (document,) = documents_in(file.getvalue(), "deck")
    assert document.title == "Orrel Lock"
    assert [(p.place, p.text) for p in document.paragraphs] == [
        ("slide 1", LOCK),
        ("notes of slide 1", BOATS),
    ]


def test_an_opendocument_text_and_a_book():
    styles = '<style name="up"><text-properties text-position="super 58%"/></style>'
    changes = "<tracked-changes><deletion><p>It is dry.</p></deletion></tracked-changes>"
    prose = '<p>It holds 10<span style-name="up">6</span><s/>litres.<note><p>Or so.</p></note></p>'
    content = f"<document>{styles}<body>{changes}<h>Orrel</h>{prose}</body></document>"
    assert texts(zipped(**{"content.xml": content}), "a.odt") == ["It holds 10^6 litres."]
    items = '<item id="a" href="a%20b.xhtml"/><item id="b" href="c.xhtml"/>'
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="in/book.opf"/></container>',
        "in/book.opf": f'<package>{items}<itemref idref="b"/><itemref idref="a"/></package>',
        "in/a b.xhtml": f"<html><head><title/></head><body><p>{BOATS}</p></body></html>",
        "in/c.xhtml": f"<html><body><h1>Use</h1><p>{LOCK}</p></body></html>",
    }
    assert texts(zipped(**book), "a.epub") == [LOCK, BOATS]


def test_an_email_is_decoded_and_its_attachment_is_named(caplog):
    body = base64.b64encode(
        "The café opens on 9 June.\n\n-- \nZoë, the office".encode("latin-1")
    ).decode()
    message = (
        "From: Zoe Tell <z@example.org>\nSubject: Re: =?utf-8?q?Caf=C3=A9?=\nMIME-Version: 1.0\n"
        "Content-Type: multipart/mixed; boundary=b\n\n--b\n"
        "Content-Type: text/plain; charset=latin-1\n"
        f"Content-Transfer-Encoding: base64 \n\n{body}\n--b\nContent-Type: application/pdf\n"
        "Content-Disposition: attachment; filename=menu.pdf\n\nx\n--b--\n"
    )
    (document,) = documents_in(message.encode(), "saved")
    assert [(p.speaker, p.text) for p in document.paragraphs] == [
        ("Zoe Tell", "The café opens on 9 June.")
    ]
    assert document.title == "Café" and "menu.pdf" in caplog.text


@pytest.mark.parametrize(
    "transcript",
    [
        "Ann Voss: Shall it open?\nBo Tell: It will open in May.\nAnn Voss: Good.",
        "Ann Voss  0:01\nShall it open?\n\nBo Tell  0:04\nIt will open in May.\n\n"
        "Ann Voss  0:09\nGood.",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann Voss>Shall it open?\n\n"
        "2\n00:04.000 --> 00:05.000\n"
        "<v Bo Tell>It will open\n\n00:05.000 --> 00:06.000\nin May.\n\n"
        "00:09.000 --> 00:10.000\nAnn Voss: Good.",
    ],
)
def test_a_transcript_has_speakers(transcript):
    (document,) = documents_in(transcript.encode(), "a.txt")
    assert [(p.speaker, p.text) for p in document.paragraphs] == [
        ("Ann Voss", "Shall it open?"),
        ("Bo Tell", "It will open in May."),
        ("Ann Voss", "Good."),
    ]


def test_a_label_above_code_is_no_speaker():
    parts = [f"{label}:\n\n    fill()\n\n{LOCK}" for label in ("Example", "Format") * 2]
    (document,) = documents_in("\n\n".join(parts).encode(), "a.md")
    assert len(document.paragraphs) == 8 and not any(p.speaker for p in document.paragraphs)


def test_read_shows_structure_and_what_was_dropped(tmp_path, capsys):
    french = (
        "Les bateaux passent par cette écluse pendant tout l'été, et les visiteurs les regardent."
    )
    (file := tmp_path / "a.md").write_text(
        f"# Orrel\n\nAbstract: {LOCK[:-1]} [2].\n\nIt closes in these cases:\n\n"
        f"- {BOATS}\n\n{french}\n\n"
        "## References\n\nBrill wrote a book about it.\n",
        encoding="utf-8",
    )
    assert main(["read", str(file), "--json"]) == 0
    (document,) = json.loads(capsys.readouterr().out)
    first, item = document["passages"]
    assert (first["text"], first["place"], first["is_summary"]) == (LOCK, "line 3", True)
    assert item["lead_in"] == "It closes in these cases:"
    assert {(own["place"], own["reason"]) for own in document["dropped"]} == {
        ("line 5", "no sentence"),
        ("line 9", "in another language ('fr')"),
        ("line 13", "under “References”"),
    }
    assert main(["read", str(file)]) == 0 and f"[line 3, summary] {LOCK}" in capsys.readouterr().out


def test_crawled_text_loses_its_menus_and_regains_its_sentence_ends():
    prose = [
        "The lock was built in 1790 by the canal company, and was widened a century later.",
        "Its gates were replaced in oak after a flood, and a video on YouTube shows the work.",
        BOATS,
    ]
    menu = "HomeNewsEventsContact UsSign inSubscribe"
    footer = "Read more\nSign up to get our best offers in your inbox every week!\nPrivacy"
    text = f"Orrel Lock | Canals\n{menu}\nShare\n{''.join(prose)}\n{footer}"
    (document,) = documents_in(text.encode(), "a.txt")
    assert [s for passage in passages_of(document, ()) for s in passage.sentences] == prose


@pytest.fixture
def site():
    released = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(404 if self.path == "/gone" else 200)
            self.send_header("Content-Type", "text/plain; charset=koi8-r")
            self.end_headers()
            if self.path == "/slow":
                released.wait()
            self.wfile.write(
                "The lock is called Шлюз.".encode("koi8-r") * (99 if self.path == "/big" else 1)
            )

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        released.set()
        server.shutdown()


def test_a_url_is_read_within_a_time_and_a_size(site, monkeypatch, caplog):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (document,) = gather.gather([f"{site}/a"])
    assert (document.source, document.paragraphs[0].text) == (
        f"{site}/a",
        "The lock is called Шлюз.",
    )
    monkeypatch.setattr(download, "LARGEST_DOWNLOAD", 1000)
    assert gather.gather([f"{site}/gone", f"{site}/big"]) == []
    monkeypatch.setattr(download, "SECONDS", 0.3)
    assert gather.gather([f"{site}/slow"]) == []
    assert all(reason in caplog.text for reason in ("answers 404", "past the limit", "0.3 seconds"))


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.html", b"<div>" * 5000 + LOCK.encode(), "2,000 nested"),
        ("a.docx", word("<sdt>" * 400 + "</sdt>" * 400), "256 nested"),
        ("a.docx", word(" " * 101_000_000), "100 MB of markup"),
        ("a.rst", b"word " * 2001, "10,000 in a line"),
        ("a.rst", b"- " * 1000 + LOCK.encode(), "nested too deeply"),
        ("a.rst", b".. |a| replace:: |a|" * 50, "docutils fails"),
        ("a.zip", zipped(a="b"), "unpack it"),
        ("a.mp4", bytes(range(256)) * 1000, "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused_by_name(name, data, reason, tmp_path, caplog):
    (tmp_path / name).write_bytes(data)
    assert gather.gather([tmp_path]) == [] and name in caplog.text and reason in caplog.text


@pytest.mark.parametrize(
    ("limit", "message"), [("MOST_FILES", "3 files"), ("MOST_WORDS", "2 words")]
)
def test_too_many_files_or_words_are_refused(limit, message, tmp_path, monkeypatch):
    for name in "abc":
        (tmp_path / name).write_text(LOCK)
    monkeypatch.setattr(gather, limit, 2)
    with pytest.raises(UserError, match=message):
        gather.gather([tmp_path])


PIECES = st.sampled_from(
    [
        *"<p> </p> <sup> <a> </a> <br> <table> <tr> <td> <th> </table>".split(),
        *"<pre> <li> <h1> <!-- --> <s>".split(),
        *"<r> </r> <t> </t> <tbl> <tc> <txbxContent>".split(),
        *"[1] ]( ![ ** ~~ | # > - --- ``` &#0; \\ \x00".split(),
        *(
            "\n",
            "\n\n",
            " ",
            "A: ",
            "It is. ",
            "10",
            "aB",
            "é",
            "00:01.000 --> 00:02.000\n",
            "To: a\n",
        ),
    ]
)


# A reader that backtracks takes minutes on a repeated piece, and so passes the deadline.
@given(
    st.lists(PIECES, max_size=12).map("".join),
    st.sampled_from([1, 300]),
    st.sampled_from(["txt", "md", "rst", "html", "vtt", "eml", "jsonl", "docx", "odt"]),
)
@settings(max_examples=300, deadline=20_000)
def test_any_markup_is_read_or_refused_and_can_be_cited(text, copies, suffix):
    text *= copies
    packed = {"docx": word(text), "odt": zipped(**{"content.xml": f"<a><body>{text}</body></a>"})}
    for document in documents_in(packed.get(suffix, text.encode()), f"a.{suffix}"):
        for passage in passages_of(document, ()):
            assert passage.cite(len(passage.sentences) - 1).place and "\x00" not in passage.text


@given(
    st.lists(
        st.tuples(
            st.integers(0, 300),
            st.integers(0, 99),
            st.sampled_from([*LEFT, "2", "-", "a."]),
            st.integers(4, 20),
        ),
        max_size=20,
    )
)
@settings(deadline=20_000)
def test_any_layout_of_a_pdf_is_read(lines):
    for document in documents_in(pdf(lines, lines[::2]), "a.pdf"):
        assert all(block.number in (1, 2) and block.text for block in document.in_full())


@pytest.mark.parametrize("front", ["---\ntitle: Tolls\n---", '+++\ntitle = "Tolls"\n+++'])
def test_front_matter_gives_the_title_and_no_prose(front):
    (document,) = documents_in(f"{front}\n{LOCK}".encode(), "a.md")
    assert document.title == "Tolls"
    assert [(p.text, p.place) for p in document.paragraphs] == [(LOCK, "line 4")]
