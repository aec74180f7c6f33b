"""The abstract in a chat model's reply, without what models put around one."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from ledesmith.backends.chat import Reply
from ledesmith.text.sentences import RuleSplitter, is_finished

_THOUGHT = r"(?:think(?:ing)?|thought|reasoning|analysis|scratchpad)"
# Some templates open the block in the prompt, and a reply may end inside it.
_UP_TO_ANSWER = re.compile(
    rf"(?is).*(?:</{_THOUGHT}>|\[/THINK\]|<\|channel\|>final<\|message\|>|\.\.\.done thinking\.)"
)
_OPEN_THOUGHT = re.compile(rf"(?is)(?:<{_THOUGHT}>|\[THINK\]|<\|channel\|>analysis).*")
_WRAPPERS = re.compile(r"(?i)</?(?:answer|abstract|summary|output|p)>|<\|\w+\|>|```\w*")
_NUMBERS = r"\d{1,3}(?:\s?(?:[,;–-]|and|, and)\s?\d{1,3})*"
_EVIDENCE = r"(?i:sources?|evidence|notes?|facts?|passages?|sentences?|refs?\.?|[ES](?=\d))"
_MARKS = re.compile(
    rf"(?:,? ?(?:\[\^?(?:{_EVIDENCE}:? ?)?{_NUMBERS}\](?:\(\S*\))?|【[^】]*】"
    rf"|\({_EVIDENCE}:? ?{_NUMBERS}\)|\(\d\d?(?:, ?\d\d?)*\)(?=[.!?]|$)|(?<=[.!?])[¹²³⁴⁵⁶⁷⁸⁹⁰]+))+"
)
_ITS_SOURCES = re.compile(
    r"(?im)^\W*(?:sources?|references|citations|evidence|footnotes)\W*(?::|$)"
)
_TEXT = r"(?:abstract|summary|lead|paragraph|sentence|answer|introduction|overview|version)"
_LABEL = re.compile(
    rf"(?i)(?:[^:]{{0,40}}\b(?:here(?: is|['’]s| are)|below is)\b[^:]{{0,160}}"
    rf"|(?:(?:the|final|short|rewritten|revised|lead|one) ){{0,2}}{_TEXT}"
    r"(?: of [^:.]{1,80})?):\s*"
)
_FRAME = re.compile(
    r"(?:Based on|According to|From) the (?:\w+ )?(?:evidence|sources|notes|facts|information|text)"
    r"(?: provided| given| above)?, "
    r"|In (?:summary|short|conclusion), "
)
_CHATTER = re.compile(
    rf"(?:Sure|Certainly|Of course|Okay|OK|Absolutely)[,.!]|Here(?: is|['’]s) .*\b{_TEXT}\b"
    r"|(?:Unfortunately, |Sorry, )?I(?:['’](?:m|ve|d|ll)| (?:am|can|do|will|would|have|hope"
    r"|apologi)\w*)\b|Sorry\b|As an AI\b|Let me know\b|Would you\b|Feel free\b|Please\b|If you\b"
    r"|Hope (?:this|that)\b|\(?Note:|\(?Word count\b|\(\d+ words\)"
)


def _blocks(markdown: str) -> Iterator[str]:
    """Each paragraph and list item as plain lines. Headings and tables are left out."""
    opened = ""
    for token in (
        MarkdownIt("commonmark", {"html": False}).enable("table").disable("code").parse(markdown)
    ):
        if token.type == "inline" and opened == "paragraph_open":
            parts = token.children or []
            text = "".join("\n" if part.type.endswith("break") else part.content for part in parts)
            is_item = token.level > 1 and not is_finished(text) and not text.endswith(":")
            yield text + "." * is_item
        opened = token.type


def _unwrapped(block: str) -> Iterator[str]:
    """A line that stops short before a capital is a title. Any other break is only wrapping."""
    lines = block.split("\n")
    is_title = lines[1:] and not is_finished(lines[0]) and lines[1][:1].isupper()
    if is_title and (lines[0].endswith(":") or len(lines[0]) < 50):
        yield lines.pop(0)
    yield " ".join(lines)


def answer_in(reply: Reply) -> str:
    """Return a reply less its reasoning."""
    thought = _UP_TO_ANSWER.match(reply.text)
    return _OPEN_THOUGHT.sub("", reply.text[thought.end() if thought else 0 :]).strip()


def sentences_in(reply: Reply, subject: str = "") -> list[str]:
    """Return a reply's whole sentences, which are none if it is empty or refuses."""
    text = _WRAPPERS.sub("", answer_in(reply))
    if (listed := _ITS_SOURCES.search(text)) and listed.start():
        text = text[: listed.start()]
    blocks = [own for block in _blocks(_MARKS.sub("", text)) for own in _unwrapped(block)]
    found = []
    for block in blocks:
        is_named = subject and block.startswith(subject)
        label = None if is_named else _LABEL.match(block)
        block = " ".join(block[label.end() if label else 0 :].split())
        if re.fullmatch(r'["“][^"“”]*[.!]["”]', block):
            block = block[1:-1]
        found += RuleSplitter().split(block)
    sentences = []
    for sentence in found:
        if frame := _FRAME.match(sentence):
            sentence = sentence[frame.end() :][:1].upper() + sentence[frame.end() + 1 :]
        is_chatter = _CHATTER.match(sentence) and not (subject and sentence.startswith(subject))
        # A headline has no full stop, so a reply that is one line needs none.
        is_whole = is_finished(sentence) or (len(found) == 1 and not reply.is_cut_off)
        if (
            any(map(str.isalpha, sentence))
            and is_whole
            and not is_chatter
            and not sentence.endswith(":")
        ):
            sentences.append(sentence)
    return sentences
