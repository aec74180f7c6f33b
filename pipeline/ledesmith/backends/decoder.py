"""A decoder-only model with a chat template, as it writes and as the trainer uses it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from torch import Tensor, nn

from ledesmith.backends.chat import Messages
from ledesmith.backends.seq2seq import Pair
from ledesmith.config.settings import Training
from ledesmith.errors import UserError
from ledesmith.io.files import fingerprint
from ledesmith.io.hub import require_chat_model
from ledesmith.nn.batches import Batch, Ids, pad
from ledesmith.nn.device import has_bf16, pick_device
from ledesmith.nn.pretrained import load_pretrained
from ledesmith.nn.trainer import Data, Trainer
from ledesmith.tables import Row

ADAPTER = "adapter"  # the subfolder with a LoRA run's own weights
_IGNORED = -100


class Decoder(nn.Module):
    """The model and its tokenizer. Weights that will be trained stay in fp32."""

    def __init__(self, folder: Path, name: str, trains_whole: bool = False) -> None:
        super().__init__()
        self.name, self.context = name, require_chat_model(str(folder), name)
        is_rounded = not trains_whole and has_bf16(pick_device())
        self.model, self.tokenizer = load_pretrained(
            folder, "AutoModelForCausalLM", "bfloat16" if is_rounded else "float32"
        )
        ends = self.model.generation_config.eos_token_id
        self.ends = {self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        self.ends.discard(None)
        self._special = [
            t.content for t in self.tokenizer.added_tokens_decoder.values() if t.special
        ]
        self.stamp = fingerprint(sorted(folder.resolve().glob("*.safetensors")))
        self._has_adapter = False

    def text(self, messages: Messages, is_open: bool = True) -> str:
        """Return a conversation under the chat template. An open one awaits the model's reply."""

        def inert(content: str) -> str:
            """A source that spells out a special token cannot end its turn."""
            for token in filter(content.__contains__, self._special):
                content = content.replace(token, f"{token[0]} {token[1:]}")
            return content

        plain = [message | {"content": inert(message["content"])} for message in messages]
        try:
            return self.tokenizer.apply_chat_template(
                plain, add_generation_prompt=is_open, tokenize=False, enable_thinking=False
            )
        except TemplateError as error:
            raise UserError(
                f"{self.name}: its chat template refuses the prompt ({error}); if your prompts "
                "have a `system` message, move it into `write`"
            ) from None

    def encode(self, text: str) -> list[int]:
        """Return the token ids of text that the chat template has made."""
        return self.tokenizer(text, add_special_tokens=False)["input_ids"]

    def pair(self, messages: Messages, answer: str) -> Pair:
        """Return a prompt and the answer to learn, up to the token that ends the turn."""
        prompt = self.text(messages)
        whole = self.text([*messages, {"role": "assistant", "content": answer}], is_open=False)
        target = self.encode(whole[len(prompt) :] if whole.startswith(prompt) else answer)
        end = next((n for n, token in enumerate(target) if token in self.ends), None)
        ended = [*target, self.tokenizer.eos_token_id] if end is None else target[: end + 1]
        return Pair(self.encode(prompt), ended)

    def add_adapter(self, rank: int, alpha: int, seed: int) -> None:
        """Freeze the model, and give each linear layer a LoRA update to train."""
        from peft import LoraConfig, get_peft_model

        torch.manual_seed(seed)
        config = LoraConfig(
            r=rank, lora_alpha=alpha, target_modules="all-linear", task_type="CAUSAL_LM"
        )
        self.model, self._has_adapter = get_peft_model(self.model, config), True

    def state_dict(self, *arguments: Any, **options: Any) -> Any:
        """Return what a checkpoint needs, which under LoRA is the adapter alone."""
        state = super().state_dict(*arguments, **options)
        return {k: v for k, v in state.items() if "lora_" in k} if self._has_adapter else state

    def load_state_dict(self, state: Mapping[str, Any], strict: bool = True, **options: Any) -> Any:  # type: ignore[override]
        """Load what `state_dict` gave."""
        frozen = super().state_dict() if self._has_adapter else {}
        return super().load_state_dict({**frozen, **state}, strict, **options)

    def inputs(self, rows: Sequence[Ids]) -> Batch:
        """Pad on the left, so that every row ends in the last column."""
        ids = pad([row[::-1] for row in rows], min(self.ends)).flip(1)
        return {"input_ids": ids, "attention_mask": pad([[1] * len(row) for row in rows]).flip(1)}

    def collate(self, pairs: list[Pair]) -> Batch:
        """Pad training pairs into a batch."""
        labels = pad([pair.target[::-1] for pair in pairs], _IGNORED).flip(1)
        return self.inputs([[*p.source, *p.target[:-1]] for p in pairs]) | {"labels": labels}

    def forward(self, batch: Batch) -> Tensor:
        """Each example's mean loss over its answer's tokens. The prompt's get no logits."""
        labels, mask = batch["labels"], batch["attention_mask"]
        logits = self.model(
            input_ids=batch["input_ids"],
            attention_mask=mask,
            position_ids=(mask.cumsum(1) - 1).clamp(min=0),
            logits_to_keep=labels.shape[1],
            use_cache=False,
        ).logits[:, -labels.shape[1] :]
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), labels.flatten(), reduction="none"
        )
        return losses.view_as(labels).sum(1) / (labels != _IGNORED).sum(1)

    def fit(
        self, train: Sequence[Pair], valid: Sequence[Pair], settings: Training, checkpoints: Path
    ) -> Row:
        """Fine-tune the model. Return each epoch's losses, and the loss on `valid` before any."""
        data = Data(train, valid, self.collate, lambda pair: len(pair.source) + len(pair.target))
        trainer = Trainer(self, data, settings, checkpoints)
        return {"untrained_loss": trainer.validate(), "history": trainer.fit()[1]}

    def save(self, folder: Path) -> None:
        """Write a folder that transformers can load, with any adapter merged in and beside it."""
        if self._has_adapter:
            self.model.peft_config["default"].base_model_name_or_path = self.name.partition("@")[0]
            self.model.save_pretrained(folder / ADAPTER, save_embedding_layers=False)
            (folder / ADAPTER / "README.md").unlink(missing_ok=True)  # a form with nothing in it
            self.model, self._has_adapter = self.model.float().merge_and_unload(), False
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
