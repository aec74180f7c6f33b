"""Where, and at what precision, a model runs."""

import logging
from contextlib import AbstractContextManager

import torch

log = logging.getLogger(__name__)


def pick_device() -> torch.device:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    log.info("running on %s", torch.cuda.get_device_name() if device.type == "cuda" else "the CPU")
    return device


def mixed_precision(device: torch.device) -> str:
    """In Accelerate's words. Never on the CPU, where emulated bf16 can be 20 times slower."""
    if device.type != "cuda":
        return "no"
    return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"


def autocast(device: torch.device) -> AbstractContextManager[object]:
    precision = mixed_precision(device)
    dtype = torch.float16 if precision == "fp16" else torch.bfloat16
    return torch.autocast(device.type, dtype, enabled=precision != "no")
