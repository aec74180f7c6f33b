"""Where, and at what precision, a model runs."""

import logging
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path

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


@cache
def cpu_has_bf16() -> bool:
    """In hardware. torch's own test also passes where it would be emulated."""
    info = Path("/proc/cpuinfo")
    return info.is_file() and not {"avx512_bf16", "amx_bf16"}.isdisjoint(info.read_text().split())


def autocast(device: torch.device, on_cpu: bool = False) -> AbstractContextManager[object]:
    native = on_cpu and device.type == "cpu" and cpu_has_bf16()
    precision = "bf16" if native else mixed_precision(device)
    dtype = torch.float16 if precision == "fp16" else torch.bfloat16
    return torch.autocast(device.type, dtype, enabled=precision != "no")
