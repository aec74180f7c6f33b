"""Made-up films, dumps of them, and tiny models that need no download."""

import random
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.sax.saxutils import escape

from ledesmith import tables
from ledesmith.documents.passage import from_example
from ledesmith.grounding.sources import sources_of
from ledesmith.text.sentences import splitter

HEADER = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10">\n'
FOOTER = "</mediawiki>\n"

PEOPLE = ["Ada Quill", "Boris Venn", "Cora Lask", "Dov Merrin", "Edda Sloe", "Finn Orrel"]
JOBS = ["ferryman", "glassblower", "beekeeper", "surveyor", "tailor", "organist", "miller"]
PLACES = ["Vantry", "Ostwick", "Halvor", "Brask", "Quillmere", "Adden", "Sarn", "Teskin"]
THINGS = ["lantern", "letter", "violin", "map", "orchard", "boat", "clock", "key", "bell"]


ROOT = Path(__file__).parents[1]
LOW_TIDE = {
    name: (ROOT / "docs/low-tide" / name).read_text(encoding="utf-8").rstrip()
    for name in ("story.txt", "making.md", "reviews.txt")
}


def page(title, text, number=1, namespace=0, extra="", revisions=()):
    history = "".join(
        f"<revision><id>9{n}</id><timestamp>2020-06-15T00:00:00Z</timestamp>"
        f'<text xml:space="preserve">{escape(body)}</text></revision>\n'
        for n, body in enumerate([*revisions, text])
    )
    ns = "" if namespace is None else f"<ns>{namespace}</ns>"
    return f"<page>\n<title>{escape(title)}</title>{ns}<id>{number}</id>{extra}\n{history}</page>\n"


def dump(pages):
    return (HEADER + "".join(pages) + FOOTER).encode()


def film(number):
    draw = random.Random(number)
    director, job, place, thing = map(draw.choice, (PEOPLE, JOBS, PLACES, THINGS))
    title, year = f"The {thing.title()} {number}", draw.randrange(1950, 2000)
    text = f"""{{{{Infobox film
| director = [[{director}]]
| released = {{{{film date|{year}|5|4}}}}
}}}}
'''''{title}''''' is a {year} film directed by [[{director}]]. It follows a {job} from {place}.

== Plot ==
A {job} leaves {place} to look for a lost {thing}. He finds it in {draw.choice(PLACES)} at night.

== Production ==
{director} shot the picture in {draw.randrange(3, 30)} weeks. The crew built set m{number}x.

== Reception ==
Critics praised the {draw.choice(THINGS)} scene, and reviews called the picture moving.

== References ==
* {draw.choice(PEOPLE)}, Notes on the cinema of {place}, {draw.randrange(90, 400)} pp.
[[Category:{year} films]]"""
    return title, text


def film_dump(count=60):
    return dump(page(*film(number), number) for number in range(1, count + 1))


def example(name, paragraphs, summary, split="train", title=""):
    return {
        "id": name,
        "title": title,
        "split": split,
        "paragraphs": paragraphs,
        "summary": summary,
        "sentence_starts": [splitter().starts(text) for text in paragraphs],
        "has_facts": False,
    }


def rows(path):
    return list(tables.read(path))


def tiny_bert(folder, tagger=False, checker=False):
    """Random weights, over the words of the made-up films."""
    import torch
    import transformers

    from ledesmith.text.tokens import words

    vocabulary = sorted({word for n in range(60) for word in words(film(n)[1])})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *vocabulary]
    transformers.BertTokenizer({token: n for n, token in enumerate(tokens)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        **({"id2label": {0: "O", 1: "B-PER", 2: "I-PER"}} if tagger else {}),
        **({"id2label": {0: "entailment", 1: "neutral"}} if checker else {}),
    )
    torch.manual_seed(0)
    kind = transformers.BertForTokenClassification if tagger else transformers.BertModel
    kind = transformers.BertForSequenceClassification if checker else kind
    kind(config).save_pretrained(folder)
    return folder


def tiny_bart(folder, **changes):
    """Random weights, and a byte-level tokenizer learnt from the made-up films."""
    import torch
    import transformers

    blank = transformers.BartTokenizer()
    tokenizer = blank.train_new_from_iterator([[film(n)[1] for n in range(60)]], 600)
    tokenizer.save_pretrained(folder)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = transformers.BartConfig(
        vocab_size=len(tokenizer),
        d_model=48,
        **{"max_position_embeddings": 256} | changes,
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
        **{
            f"{key}_token_id": getattr(tokenizer, f"{key}_token_id")
            for key in ("pad", "bos", "eos")
        },
    )
    torch.manual_seed(0)
    transformers.BartForConditionalGeneration(config).save_pretrained(folder)
    return folder


def tiny_decoder(folder):
    """A Llama with random weights and a chat template."""
    import torch
    import transformers

    special = ["<|user|>", "<|assistant|>", "<|system|>", "<|end|>"]
    texts = [[film(n)[1] for n in range(60)]]
    tokenizer = transformers.GPT2Tokenizer().train_new_from_iterator(texts, 600, None, special)
    tokenizer.eos_token = "<|end|>"
    tokenizer.chat_template = (
        "{% for m in messages %}<|{{ m.role }}|>{{ m.content }}<|end|> {% endfor %}"
        "{% if add_generation_prompt %}<|assistant|>{% endif %}"
    )
    tokenizer.save_pretrained(folder)
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer), hidden_size=48, intermediate_size=64, num_hidden_layers=1,
        num_attention_heads=2, max_position_embeddings=1024, initializer_range=0.1,
        eos_token_id=tokenizer.eos_token_id, bos_token_id=None,
    )  # fmt: skip
    torch.manual_seed(0)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    return folder


class WordChecker:
    """Supports a claim whose every content word is in the sentences nearest to it."""

    def __init__(self):
        self.passed = set()

    def _verdict(self, text, evidence):
        from ledesmith.grounding.check import Verdict
        from ledesmith.grounding.overlap import Overlap
        from ledesmith.text.tokens import content_words, stem

        overlap = Overlap(evidence.sentences, evidence.title)
        uncovered = overlap.uncovered(text, 4)
        lacking = [word for word in content_words(text) if stem(word) in uncovered]
        self.passed |= set() if lacking else {text}
        return Verdict(not lacking, float(not lacking), overlap.passages(text), lacking)

    def check(self, claims):
        return [self._verdict(text, evidence) for text, evidence, _ in claims]


def tiny_t5(folder):
    """Random weights, with `tiny_bart`'s tokenizer."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bart(folder))
    config = transformers.T5Config(
        vocab_size=len(tokenizer),
        d_model=16,
        d_kv=8,
        d_ff=16,
        num_layers=1,
        num_heads=2,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.eos_token_id,
        decoder_start_token_id=tokenizer.pad_token_id,
    )
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder


@contextmanager
def running(handler):
    """A server on loopback."""
    handler.log_message = lambda *_: None
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def serve(files, most_bytes=None, ranges=True, refusals=None, delay=0):
    """Files, from a server that hangs up after `most_bytes`, and notes where each reply starts.

    `refusals` gives a file's first replies, each a status and a Retry-After.
    """
    waiting = set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.agents.append(self.headers["User-Agent"])
            waiting.add(self)
            server.most_at_once = max(server.most_at_once, len(waiting))
            threading.Event().wait(delay)
            waiting.remove(self)
            if pending := (refusals or {}).get(self.path[1:]):
                status, wait = pending.pop(0)
                self.send_response(status)
                self.send_header("Retry-After", wait)
                return self.end_headers()
            data = files.get(self.path[1:])
            if data is None:
                return self.send_error(404)
            resumes = ranges and self.headers.get("If-Range", '"now"') == '"now"'
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if resumes else 0
            server.starts.append(start)
            self.send_response(416 if start >= len(data) else 206 if start else 200)
            self.send_header("Content-Range", f"bytes */{len(data)}")
            self.send_header("Content-Length", str(len(data[start:])))
            self.send_header("ETag", '"now"')
            self.end_headers()
            self.wfile.write(data[start:][:most_bytes])

    with running(Handler) as server:
        server.starts, server.agents, server.most_at_once = [], [], 0
        yield server


def source(text, topic="facts"):
    """One sentence, as `grounding` takes it."""
    row = {"id": "a", "title": "", "paragraphs": [text], "sentence_starts": [[0]]}
    return sources_of(from_example(row | {"topics": [{"topic": topic}]}))[0]
