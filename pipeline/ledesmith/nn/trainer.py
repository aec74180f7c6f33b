"""The one trainer. A model is any module that maps a batch to one loss an example."""

import logging
import math
import signal
import threading
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, Generic, TypeVar

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from safetensors import safe_open
from torch import nn
from tqdm import tqdm

from ledesmith.config.settings import Training
from ledesmith.errors import UserError
from ledesmith.io.files import atomic
from ledesmith.io.progress import progress
from ledesmith.nn.batches import Batch, bucketed_batches, sorted_batches, to_device
from ledesmith.nn.device import in_bf16, pick_device, trains_in_bf16
from ledesmith.nn.optimizers import learning_rate, make_optimizer
from ledesmith.nn.steps import Parts
from ledesmith.nn.trackers import tracking
from ledesmith.nn.weights import load_weights, save_weights
from ledesmith.tables import chunks

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 120  # a scheduler may end a job without warning
_CURVE_POINTS = 20  # kept for each epoch

Item = TypeVar("Item")


@dataclass(frozen=True)
class Data(Generic[Item]):
    train: Sequence[Item]
    valid: Sequence[Item]
    collate: Callable[[list[Item]], Batch]
    length: Callable[[Item], int]


@dataclass
class _Progress:
    step: int = 0
    epoch_loss: float = 0.0  # summed over the examples of this epoch so far
    epoch_examples: int = 0
    history: list[dict[str, Any]] = field(default_factory=list)
    curve: list[float] = field(default_factory=list)  # each step's loss in this epoch

    @property
    def stalls(self) -> int:
        """The epochs that were no better than an earlier one."""
        losses = [epoch["valid_loss"] for epoch in self.history if epoch["valid_loss"] is not None]
        return sum(loss >= min(losses[:n]) for n, loss in enumerate(losses) if n)

    @property
    def epochs_since_best(self) -> int:
        losses = [epoch["valid_loss"] for epoch in self.history]
        return 0 if not losses or None in losses else len(losses) - 1 - losses.index(min(losses))


class Trainer(Generic[Item]):
    """Keeps `last.pt` and `best.safetensors` in `checkpoints`, and resumes from what is there."""

    def __init__(
        self, model: nn.Module, data: Data[Item], settings: Training, checkpoints: Path
    ) -> None:
        set_seed(settings.seed)
        device = pick_device()
        # Accelerate's own precision is set once for a whole process, so it is not used.
        self.accelerator = Accelerator(cpu=device.type == "cpu", mixed_precision="no")
        self.data, self.settings = data, settings
        self.last, self.best = checkpoints / "last.pt", checkpoints / "best.safetensors"
        self.model = model.to(self.accelerator.device)
        self.optimizer = make_optimizer(model, settings)
        self.uses_bf16 = settings.precision == "auto" and trains_in_bf16(model, device)
        log.info("training in %s", "bf16" if self.uses_bf16 else "fp32")
        self.parts = Parts(self.accelerator, self.model, settings.batch_size)
        self._is_told_to_stop = False
        self.progress = _Progress()
        self.per_epoch = math.ceil(len(data.train) / settings.batch_size)
        self.total = self.per_epoch * settings.epochs
        self.total = min(self.total, settings.max_steps or self.total)
        self._saved_at = time.monotonic()

    def fit(self) -> tuple[Any, list[dict[str, Any]]]:
        """The model with its best weights, ready to use, and the losses of each epoch."""
        if not self.data.valid:
            log.warning("the valid split is empty, so the last epoch is kept, not the best")
        if self.last.exists():
            self._resume()
        curves = tracking(
            self.last.parent, self.settings, self.progress.step, self.accelerator.is_main_process
        )
        bar = progress(None, "step", self.total, self.progress.step, unit="step")
        with self._stopping_between_steps(), curves as self._track, bar:
            while self.progress.step < self.total:
                if self.progress.epochs_since_best >= self.settings.patience:
                    log.info("stopping early: no better in %d epochs", self.settings.patience)
                    break
                self._train_epoch(bar)
                self._end_epoch()
        self.accelerator.wait_for_everyone()
        load_weights(self.model, self.best)
        return self.model.eval(), self.progress.history

    @contextmanager
    def _stopping_between_steps(self) -> Iterator[None]:
        """A scheduler's SIGTERM leaves some seconds, which go to a checkpoint."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        before = signal.signal(signal.SIGTERM, lambda *_: setattr(self, "_is_told_to_stop", True))
        try:
            yield
        finally:
            signal.signal(signal.SIGTERM, before)
        if self._is_told_to_stop:
            raise SystemExit(128 + signal.SIGTERM)

    def _losses(self, items: Sequence[Item], indices: list[int]) -> torch.Tensor:
        batch = self.data.collate([items[index] for index in indices])
        with in_bf16(self.accelerator.device, self.uses_bf16):
            return self.model(to_device(batch, self.accelerator.device)).float()

    def _train_epoch(self, bar: tqdm) -> None:
        epoch = len(self.progress.history)
        lengths = list(map(self.data.length, self.data.train))
        batches = bucketed_batches(
            lengths, self.settings.batch_size, f"{self.settings.seed}/{epoch}"
        )
        batches = batches[: self.total - epoch * self.per_epoch]
        done = self.progress.step - epoch * self.per_epoch
        self.model.train()
        epochs = math.ceil(self.total / self.per_epoch)
        bar.set_description_str(f"epoch {epoch + 1} of {epochs}, step")
        for indices in batches[done:]:
            if self._is_told_to_stop:
                self._save()
                raise SystemExit(128 + signal.SIGTERM)
            if time.monotonic() - self._saved_at > CHECKPOINT_SECONDS:
                self._save()
            self._step(indices)
            bar.update()

    def _step(self, indices: list[int]) -> None:
        step, stalls = self.progress.step, self.progress.stalls
        rate = learning_rate(self.settings, step, self.per_epoch, self.total, stalls)
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        if self.accelerator.num_processes > 1:  # a checkpoint has only the first's random state
            torch.manual_seed(hash((self.settings.seed, step, self.accelerator.process_index)))
        total = self.parts.loss(partial(self._losses, self.data.train), indices)
        if not math.isfinite(total):
            raise UserError(
                f"the loss is {total} at step {self.progress.step + 1}; lower `learning_rate`"
            )
        norm = float(nn.utils.clip_grad_norm_(self.model.parameters(), self.settings.clip_norm))
        if not math.isfinite(norm):  # one such step would spoil every weight
            raise UserError(
                f"the gradient is {norm} at step {step + 1}; lower `learning_rate`"
                + (", or set `precision: fp32`" if self.uses_bf16 else "")
            )
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.progress.step += 1
        self.progress.epoch_loss += total
        self.progress.epoch_examples += len(indices)
        self.progress.curve.append(total / len(indices))
        values = {"train_loss": total / len(indices), "learning_rate": rate, "gradient_norm": norm}
        self._track(values, step + 1)

    @torch.no_grad()
    def validate(self) -> float | None:
        """Return the mean loss on `valid`, or None if it is empty."""
        self.model.eval()
        valid = self.data.valid
        batches = sorted_batches(list(map(self.data.length, valid)), self.settings.batch_size)
        total = sum(
            self.parts.loss(partial(self._losses, valid), b) for b in progress(batches, "validate")
        )
        return total / len(valid) if valid else None

    def _end_epoch(self) -> None:
        record: dict[str, Any] = {
            "epoch": len(self.progress.history) + 1,
            "step": self.progress.step,
            "train_loss": self.progress.epoch_loss / self.progress.epoch_examples,
            "valid_loss": self.validate(),
        }
        if not math.isfinite(record["valid_loss"] or 0):
            raise UserError(
                f"the loss on valid is {record['valid_loss']} after step {self.progress.step}; "
                "lower `learning_rate`"
            )
        log.info("%s", record)
        if record["valid_loss"] is not None:
            self._track({"valid_loss": record["valid_loss"]}, self.progress.step)
        parts = chunks(self.progress.curve, len(self.progress.curve) // _CURVE_POINTS + 1)
        record["curve"] = [round(fmean(part), 4) for part in parts]
        self.progress = _Progress(self.progress.step, history=[*self.progress.history, record])
        if self.progress.epochs_since_best == 0 and self.accelerator.is_main_process:
            with atomic(self.best) as draft:
                save_weights(self.model, draft)
        self._save()

    def _save(self) -> None:
        if not self.accelerator.is_main_process:
            return
        state = {
            "model": self.model.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "progress": asdict(self.progress),
            "random": torch.get_rng_state(),
            "cuda_random": torch.cuda.get_rng_state() if torch.cuda.is_available() else None,
        }
        with atomic(self.last) as draft:
            torch.save(state, draft)
        self._saved_at = time.monotonic()

    def _checkpoint(self) -> dict[str, Any]:
        with zipfile.ZipFile(self.last) as archive:  # torch does not look at its own checksums
            if archive.testzip():
                raise zipfile.BadZipFile
        state = torch.load(self.last, map_location="cpu", weights_only=True)
        if state["progress"]["history"]:
            safe_open(self.best, "pt")
        return dict(state)

    def _resume(self) -> None:
        try:
            state = self._checkpoint()
        except Exception as error:  # from zipfile, pickle, torch or safetensors
            log.warning(
                "%s, or %s beside it, is damaged (%s), so training starts again",
                self.last, self.best.name, type(error).__name__,
            )  # fmt: skip
            return
        self.model.load_state_dict(state["model"])
        self.optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        if state["cuda_random"] is not None and torch.cuda.is_available():
            torch.cuda.set_rng_state(state["cuda_random"])
        self.progress = _Progress(**state["progress"])
        log.warning("resuming from step %d of %d", self.progress.step, self.total)
