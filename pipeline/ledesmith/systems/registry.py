"""Every system by its name, built in or not. This module imports no torch."""

from ledesmith.api import Need, System
from ledesmith.systems.plugins import declared, reference_of

__all__ = ["SYSTEMS", "Need", "System", "find"]

_BUILT_IN = {
    "lead": "baselines:LEAD",
    "title-lead": "baselines:TITLE_LEAD",
    "lexrank": "baselines:LEXRANK",
    "oracle": "baselines:ORACLE",
    "external": "baselines:EXTERNAL",
    "template-first": "baselines:TEMPLATE_FIRST",
    "template-max": "baselines:TEMPLATE_MAX",
    "template-random": "baselines:TEMPLATE_RANDOM",
    "template-rerank": "baselines:TEMPLATE_RERANK",
    "template-optimal": "baselines:TEMPLATE_OPTIMAL",
    "topic-extract": "topic_extract:SYSTEM",
    "ranker": "topic_extract:RANKER",
    "twag": "twag:SYSTEM",
    "seq2seq": "seq2seq:SYSTEM",
    "re3sum": "re3sum:SYSTEM",
    "biset": "biset:SYSTEM",
    "luong-nmt": "luong_nmt:SYSTEM",
    "ras-elman": "ras_elman:SYSTEM",
    "abs-plus": "abs_plus:SYSTEM",
    "feats2s": "feats2s:SYSTEM",
    "ftsum": "ftsum:SYSTEM",
    "cv-s2s": "cv_s2s:SYSTEM",
    "cv-s2d": "cv_s2d:SYSTEM",
    "cv-s2d-t": "cv_s2d:WITH_TOPICS",
    "tf-s2s": "tf_s2s:SYSTEM",
    "t-dmca": "t_dmca:SYSTEM",
    "hiersumm": "hiersumm:SYSTEM",
    "hibert": "hibert:SYSTEM",
    "bart": "bart:SYSTEM",
    "ledesmith": "grounded:SYSTEM",
    "llm": "llm:SYSTEM",
    "llm-tuned": "llm:TUNED",
}


def find(kind: str) -> System:
    """Return a built-in system, an installed entry point's, or the one at `FILE.py:NAME`."""
    return SYSTEMS[kind] if kind in SYSTEMS else declared(reference_of(kind))


SYSTEMS = {name: declared(f"ledesmith.systems.{place}") for name, place in _BUILT_IN.items()}
