"""One reader a format. Each turns a file's bytes into documents, or says why it cannot."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from ledesmith.documents.decoding import Unreadable, decode
from ledesmith.documents.document import Document
from ledesmith.documents.epub import read_epub
from ledesmith.documents.mail import read_email
from ledesmith.documents.markdown import parse_markdown
from ledesmith.documents.opendocument import read_odt
from ledesmith.documents.pdf import read_pdf
from ledesmith.documents.plain import parse_json_lines, parse_text
from ledesmith.documents.restructured import parse_restructured
from ledesmith.documents.slides import read_pptx
from ledesmith.documents.subtitles import TIMING, parse_subtitles
from ledesmith.documents.webpage import parse_html
from ledesmith.documents.word import read_docx
from ledesmith.io.compression import extension
from ledesmith.io.text import USUAL_ENCODINGS

FORMATS = "text, Markdown, reST, HTML, PDF, DOCX, PPTX, ODT, EPUB, e-mail, subtitle or JSON Lines"
_HTML_START = re.compile(
    r"\s*+(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)", re.I | re.S
)
_MAIL_START = re.compile(r"(?:[\w-]+:.*+\n(?:[ \t].*+\n)*+){3,}+")


@dataclass(frozen=True)
class TextReader:
    """The reader of a format that is text, and so has an encoding."""

    parse: Callable[[str, str], Iterator[Document]]
    encodings: Sequence[str] | None = tuple(USUAL_ENCODINGS)

    def __call__(self, data: bytes, source: str, encoding: str | None = None) -> Iterator[Document]:
        """Yield the documents in a file's bytes."""
        return self.parse(decode(data, source, encoding, self.encodings), source)


read_text, read_markdown = TextReader(parse_text), TextReader(parse_markdown)
read_json_lines, read_subtitles = TextReader(parse_json_lines), TextReader(parse_subtitles)
read_html = TextReader(parse_html, encodings=None)  # a page may declare any

Reader = Callable[[bytes, str], Iterator[Document]]
READERS: dict[str, Reader] = {
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_json_lines),
    **dict.fromkeys((".vtt", ".srt"), read_subtitles),
    ".rst": TextReader(parse_restructured),
    ".pdf": read_pdf,
    ".docx": read_docx,
    ".pptx": read_pptx,
    ".odt": read_odt,
    ".epub": read_epub,
    ".eml": read_email,
}
_IN_ARCHIVE: dict[bytes, Reader] = {
    b"mimetypeapplication/epub+zip": read_epub,
    b"mimetypeapplication/vnd.oasis.opendocument.text": read_odt,
    b"ppt/presentation.xml": read_pptx,
    b"word/document": read_docx,
}
_NOT_READ = {
    b"{\\rtf": "is RTF, which is not read; save it as .docx or text",
    b"\xd0\xcf\x11\xe0": "is an old or a locked Office file; save it as .docx, .pptx or .eml",
}


def reader_for(name: str, data: bytes) -> Reader:
    """By what the file holds where that is plain, else by its name, else as text."""
    suffix = extension(PurePath(name))
    if b"%PDF-" in data[:1024].lstrip()[:8]:
        return read_pdf
    if data.startswith(b"PK\x03\x04"):
        found = (reader for member, reader in _IN_ARCHIVE.items() if member in data)
        if reader := next(found, READERS.get(suffix)):
            return reader
        raise Unreadable("is a zip file or a spreadsheet; unpack it, or save it as text")
    for start, reason in _NOT_READ.items():
        if data.startswith(start):
            raise Unreadable(reason)
    head = data[:8192].decode("utf-8-sig", "ignore").replace("\0", "")
    if _HTML_START.match(head):
        return read_html
    if suffix in READERS:
        return READERS[suffix]
    if (headers := _MAIL_START.match(head)) and "mime-version:" in headers[0].lower():
        return read_email
    if TIMING.search(head, 0, 500):
        return read_subtitles
    if suffix != ".txt" and re.match(r'\s*+\[?\s*+\{\s*+"', head):
        return read_json_lines
    is_markdown = suffix != ".txt" and re.search(r"^#{1,3} \w", head, re.MULTILINE)
    return read_markdown if is_markdown else read_text
