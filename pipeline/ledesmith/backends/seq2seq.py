"""A pretrained encoder-decoder, as the trainer and the systems built on one use it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from ledesmith.backends.compiled import Compiled, can_compile
from ledesmith.config.settings import FineTuning, Search
from ledesmith.errors import UserError
from ledesmith.nn.batches import Batch, Ids, pad, to_device
from ledesmith.nn.device import autocast, pick_device
from ledesmith.nn.pretrained import load_config, load_pretrained
from ledesmith.nn.trainer import Data, Trainer
from ledesmith.tables import Row

_IGNORED = -100  # transformers' label for padding
# (tokens so far [rows * beams, length], log-probabilities [rows * beams, vocabulary]) -> the same
Constraint = Callable[[Tensor, Tensor], Tensor]


class Pair(NamedTuple):
    """One training example, as token ids."""

    source: Ids
    target: Ids


def positions_of(folder: Path, name: str) -> int | None:
    """How many tokens an encoder-decoder can read. No weights are loaded to refuse another kind."""
    from transformers import MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING

    config = load_config(folder)
    if not config.is_encoder_decoder or type(config) not in MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING:
        raise UserError(
            f"{name}: is a '{config.model_type}' model, not a sequence-to-sequence one for text; "
            "name one such as facebook/bart-base or google/flan-t5-small"
        )
    names = ("max_position_embeddings", "max_encoder_position_embeddings", "n_positions")
    return next(filter(None, (getattr(config, name, None) for name in names)), None)


class Backbone(nn.Module):
    """A pretrained encoder-decoder and its tokenizer."""

    def __init__(self, folder: Path, settings: FineTuning) -> None:
        super().__init__()
        self.settings, self.positions = settings, positions_of(folder, settings.model)
        for key in ("source_tokens", "target_tokens"):
            self._require_positions(key, getattr(settings, key))
        self.model, self.tokenizer = load_pretrained(folder, "AutoModelForSeq2SeqLM")
        for table in (self.model.get_input_embeddings(), self.model.get_output_embeddings()):
            table.requires_grad_(not settings.freeze_embeddings)
        self._compiled: Compiled | None = None

    @classmethod
    def for_summaries(cls, folder: Path, name: str) -> Self:
        """Load a pretrained summariser as it is, with the prefix that it was trained to expect."""
        tokens = min(positions_of(folder, name) or 512, 1024)
        backbone = cls(folder, FineTuning(model=name, source_tokens=tokens, target_tokens=8))
        config = backbone.model.config
        task = (getattr(config, "task_specific_params", None) or {}).get("summarization", {})
        prefix = task.get("prefix", "summarize: " if "t5" in config.model_type else "")
        backbone.settings = backbone.settings.model_copy(update={"prefix": prefix})
        return backbone.to(pick_device()).eval()

    def _require_positions(self, key: str, wanted: int) -> None:
        if self.positions and wanted > self.positions:
            raise UserError(
                f"{self.settings.model}: has {self.positions} positions, but `{key}` is {wanted}; "
                "lower it, or name a model that reads more"
            )

    def train(self, mode: bool = True) -> Self:
        """Set the mode, with dropout only if the settings ask for it."""
        if mode:
            self._compiled = None  # its copy of the weights is about to be stale
        return super().train(mode and self.settings.dropout)

    def save(self, folder: Path) -> None:
        """Write a folder that transformers can load."""
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def count(self, texts: Sequence[str]) -> list[int]:
        """The tokens that each text takes after a space."""
        if not texts:
            return []
        encoded = self.tokenizer([f" {text}" for text in texts], add_special_tokens=False)
        return list(map(len, encoded["input_ids"]))

    def cut(self, text: str, limit: int) -> str:
        """The whole words that fit in so many tokens."""
        parts = text.split()
        return " ".join(parts[: int((np.cumsum(self.count(parts)) <= limit).sum())])

    def _encode(self, text: str, limit: int) -> Ids:
        # A source that spells out "</s>" means those letters.
        options = {"truncation": True, "max_length": limit, "split_special_tokens": True}
        return np.array(self.tokenizer(text[: limit * 16], **options)["input_ids"], dtype=np.int32)

    def source(self, text: str) -> Ids:
        """Return a text's token ids, cut to the input's budget."""
        return self._encode(text, self.settings.source_tokens)

    def target(self, sentences: Sequence[str]) -> Ids:
        """As many whole sentences as fit, or the model would learn to break off."""
        room = self.settings.target_tokens - self.tokenizer.num_special_tokens_to_add()
        fitting = max(int((np.cumsum(self.count(sentences)) <= room).sum()), 1)
        return self._encode(" ".join(sentences[:fitting]), self.settings.target_tokens)

    def _inputs(self, sources: Sequence[Ids]) -> Batch:
        return {
            "input_ids": pad(sources, self.tokenizer.pad_token_id),
            "attention_mask": pad([[1] * len(source) for source in sources]),
        }

    def collate(self, pairs: list[Pair]) -> Batch:
        """Pad training pairs into a batch."""
        labels = pad([pair.target for pair in pairs], _IGNORED)
        return self._inputs([pair.source for pair in pairs]) | {"labels": labels}

    def forward(self, batch: Batch) -> Tensor:
        """Each example's mean loss over its target's tokens."""
        labels = batch["labels"]
        start = self.model.generation_config.decoder_start_token_id
        previous = nn.functional.pad(labels[:, :-1], (1, 0), value=start)
        logits = self.model(
            input_ids=batch["input_ids"],
            attention_mask=batch["attention_mask"],
            decoder_input_ids=previous.masked_fill(
                previous == _IGNORED, self.tokenizer.pad_token_id
            ),
            use_cache=False,
        ).logits
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1).float(),
            labels.flatten(),
            reduction="none",
            label_smoothing=self.settings.label_smoothing,
        )
        return losses.view_as(labels).sum(1) / (labels != _IGNORED).sum(1)

    def fit(self, train: Sequence[Pair], valid: Sequence[Pair], checkpoints: Path) -> list[Row]:
        """Fine-tune the model, and return each epoch's losses."""
        # A target token costs about twice what a source token does.
        data = Data(train, valid, self.collate, lambda p: len(p.source) + 2 * len(p.target))
        return Trainer(self, data, self.settings, checkpoints).fit()[1]

    @torch.no_grad()
    def _generated(
        self, sources: Sequence[Ids], search: Search, constraint: Constraint | None
    ) -> list[list[int]]:
        device, beams = self.model.device, search.beam_size
        unknown = self.tokenizer.unk_token_id
        with autocast(device):
            return self.model.generate(
                **to_device(self._inputs(sources), device),
                do_sample=False,
                num_beams=beams,
                num_return_sequences=beams,
                min_length=min(search.min_tokens, search.max_tokens),
                max_length=search.max_tokens + 1,
                no_repeat_ngram_size=search.no_repeat_ngram,
                suppress_tokens=None
                if unknown in (None, self.tokenizer.eos_token_id)
                else [unknown],
                logits_processor=[constraint] if constraint else None,
                length_penalty=search.length_penalty if beams > 1 else None,
                early_stopping=True if beams > 1 else None,
            ).tolist()

    def write(
        self, sources: Sequence[Ids], search: Search, constraint: Constraint | None = None
    ) -> list[list[str]]:
        """Each source's beam of texts, best first."""
        self._require_positions("max_tokens", search.max_tokens + 1)
        if constraint or not can_compile(self.model):
            rows = self._generated(sources, search, constraint)
        else:
            self._compiled = self._compiled or Compiled(self.model, self.tokenizer)
            rows = self._compiled.write(sources, search)
        texts, beams = [" ".join(text.split()) for text in self.decode(rows)], search.beam_size
        return [texts[start : start + beams] for start in range(0, len(texts), beams)]

    def generate(self, prompts: Sequence[str], search: Search) -> list[list[str]]:
        """Return each prompt's beam of texts, best first."""
        return self.write([self.source(self.settings.prefix + text) for text in prompts], search)

    def decode(self, rows: list[list[int]]) -> list[str]:
        """Return the text of each row of token ids."""
        return self.tokenizer.backend_tokenizer.decode_batch(rows, skip_special_tokens=True)
