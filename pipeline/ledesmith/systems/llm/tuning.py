"""Fine-tuning a chat model on the prompts that it will be given, and its model folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Template

from ledesmith.backends.chat import Messages
from ledesmith.backends.decoder import ADAPTER, Decoder
from ledesmith.backends.local import LocalChat
from ledesmith.backends.seq2seq import Pair
from ledesmith.config.chat import Generating
from ledesmith.config.domain import Domain
from ledesmith.errors import UserError
from ledesmith.grounding.draft.chat import Briefing, ChatWriter, opening_of
from ledesmith.grounding.draft.prompts import Line, Prompts, read_prompts
from ledesmith.io.files import write_text
from ledesmith.io.progress import progress
from ledesmith.nn.store import Stored
from ledesmith.systems.llm import TunedDecoding, TunedTraining
from ledesmith.systems.llm.system import predictions, request_of
from ledesmith.systems.stages import Corpus
from ledesmith.tables import Row


@dataclass
class Tuned:
    """A fine-tuned model with the prompts that it learnt."""

    folder: Path
    briefing: Briefing

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self.folder, str(self.folder))

    def writer(self, settings: Generating) -> ChatWriter:
        """Return what writes the abstracts, here and for `summarize --model`."""
        return ChatWriter(LocalChat(self._decoder, settings), self.briefing, settings)

    def predict(
        self, examples: Iterable[Row], settings: TunedDecoding | None = None
    ) -> Iterator[Row]:
        """Yield each example's abstract."""
        decoding = settings or TunedDecoding()
        return predictions(self.writer(decoding), examples, decoding)


def _conversations(
    examples: Iterable[Row], briefing: Briefing, encoder: str | Path, words: int
) -> Iterator[tuple[Messages, str]]:
    for example in examples:
        request = request_of(example, encoder, words)
        if request and example["summary"] and (evidence := briefing.evidence(request)):
            yield briefing.whole(request, evidence), opening_of(example["summary"], words)


def _model_card(decoder: Decoder, briefing: Briefing, settings: TunedTraining, card: Row) -> str:
    lines = [Line(1, "FIRST SENTENCE OF EVIDENCE", "TOPIC"), Line(2, "SECOND SENTENCE", "TOPIC")]
    lines = lines if card["topics"] and settings.select else [o._replace(topic="") for o in lines]
    examples = ["A RETRIEVED SUMMARY"] * settings.templates
    messages = briefing.prompts.messages("write", "TITLE", lines, settings.words, examples)
    form = Path(__file__).with_name("card.md.j2").read_text(encoding="utf-8")
    return Template(form, trim_blocks=True, keep_trailing_newline=True).render(
        card,
        settings=settings,
        base=settings.model.partition("@")[0],
        is_on_hub=not Path(settings.model).expanduser().is_dir(),
        adapter=ADAPTER,
        message=messages[-1]["content"],
        prompt=decoder.text(messages),
    )


def train(
    corpus: Corpus, settings: TunedTraining, checkpoints: Path, folder: Path
) -> dict[str, Any]:
    """Fine-tune the model into `folder`, and return its card."""
    briefing = Briefing(Prompts(read_prompts(settings.prompts), settings.prompts), settings)
    decoder = Decoder(corpus.models["model"], settings.model, not settings.lora_rank)
    encoder = corpus.models.get("encoder", settings.encoder)

    def prepared(split: str, most: int | None) -> Stored[Pair]:
        size = min(corpus.size(split), most or corpus.size(split))
        examples = progress(islice(corpus.read(split), size), f"prepare {split}", size)
        talks = _conversations(examples, briefing, encoder, settings.words)
        pairs = (decoder.pair(*talk) for talk in talks)
        return Stored((p for p in pairs if sum(map(len, p)) <= decoder.context), checkpoints)

    most = settings.max_examples
    pairs, valid = prepared("train", most), prepared("valid", most and max(most // 4, 1))
    if not pairs:
        raise UserError(
            f"{corpus.examples}: no training example has prose that fits in the "
            f"{decoder.context:,} tokens of {settings.model}; lower `evidence_words`"
        )
    if settings.lora_rank:
        decoder.add_adapter(settings.lora_rank, settings.lora_alpha, settings.seed)
    domain = corpus.domain or Domain()
    card = decoder.fit(pairs, valid, settings, checkpoints) | {
        "trained_on": len(pairs),
        "prompts": briefing.prompts.texts,
        "topics": list(domain.topics),
        "domain": domain.model_dump(exclude_defaults=True),
    }
    decoder.save(folder)
    write_text(folder / "README.md", _model_card(decoder, briefing, settings, card))
    return card


def load(folder: Path, card: dict[str, Any]) -> Tuned:
    """Return the system in a model folder."""
    prompts = Prompts(card["prompts"], folder)
    return Tuned(folder, Briefing(prompts, TunedTraining(**card["settings"])))
