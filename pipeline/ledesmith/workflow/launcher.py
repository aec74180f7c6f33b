"""Starting Snakemake on the workflow, from a checkout or a wheel."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from ledesmith.errors import UserError
from ledesmith.workflow.stages import TARGETS

BRIEF = "LEDESMITH_BRIEF"  # tells the workflow to show its own console in place of Snakemake's
# These take any number of values, so Snakemake would read a target after them as one more.
_TAKE_PAIRS = (
    "--resources", "--res", "--config", "-C", "--set-threads", "--set-resources",
    "--default-resources", "--default-res",
)  # fmt: skip
_TAKE_FILES = ("--configfile", "--configfiles")
_TAKE_COUNTS = ("--cores", "-c", "--jobs", "-j")
_CONFIGS = (".yaml", ".yml", ".json")


def targets_first(arguments: Sequence[str]) -> list[str]:
    """`--resources gpu=1 all` becomes `all --resources gpu=1`."""
    targets: list[str] = []
    rest: list[str] = []
    option = ""
    for argument in arguments:
        is_output = argument.startswith("results/") and not argument.endswith(_CONFIGS)
        is_target = argument == "all" or argument in TARGETS or is_output
        if argument.startswith("-"):
            option = argument
        elif (option in _TAKE_PAIRS and "=" not in argument) or (
            option in (*_TAKE_FILES, *_TAKE_COUNTS) and is_target and rest[-1] != option
        ):
            targets.append(argument)
            continue
        rest.append(argument)
    return targets + rest


def snakefile() -> Path:
    checkout = Path(__file__).parents[3] / "Snakefile"
    if (checkout.parent / "pipeline" / "ledesmith").is_dir():
        return checkout
    return Path(__file__).parents[2] / "ledesmith_workflow" / "Snakefile"


def _check_config_files(arguments: Sequence[str]) -> None:
    """Snakemake reads these itself, as UTF-8, and answers anything else with a traceback."""
    words = [word for argument in arguments for word in _unjoined(argument)]
    for position in (n for n, word in enumerate(words) if word in _TAKE_FILES):
        for name in takewhile(lambda word: not word.startswith("-"), words[position + 1 :]):
            try:
                Path(name).read_text(encoding="utf-8")
            except UnicodeDecodeError:
                raise UserError(
                    f"{name}: is not UTF-8; save it as UTF-8, and run this again"
                ) from None
            except OSError as error:
                raise UserError(f"{name}: {error.strerror}; name a config file") from None


def _unjoined(argument: str) -> list[str]:
    return argument.split("=", 1) if argument.startswith(_TAKE_FILES) else [argument]


def _find_writable_cache() -> None:
    """Snakemake keeps a cache in the home folder, which is read-only on some clusters."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    with suppress(OSError):
        (usual / "snakemake").mkdir(parents=True, exist_ok=True)
    if not os.access(usual / "snakemake", os.W_OK):
        if (usual / "huggingface").is_dir():
            os.environ.setdefault("HF_HOME", str(usual / "huggingface"))
        os.environ["XDG_CACHE_HOME"] = str(Path("work/cache").resolve())
        print(f"note: {usual} cannot be written to, so work/cache is used", file=sys.stderr)


def snakemake(arguments: Sequence[str] | None = None) -> None:
    """Snakemake's own command, but for the order of its arguments."""
    from snakemake.cli import main

    sys.argv[1:] = targets_first(sys.argv[1:] if arguments is None else arguments)
    try:
        if {"-d", "--directory"}.isdisjoint(sys.argv):  # else the names may be from there
            _check_config_files(sys.argv[1:])
    except UserError as error:
        sys.exit(f"error: {error}")
    _find_writable_cache()
    main()


def _forced(redo: str, arguments: Sequence[str]) -> list[str]:
    """A stage's rules or, for STAGE:SYSTEM, that system's outputs, which only the plan knows."""
    stage, _, system = redo.partition(":")
    if not system:
        return TARGETS[stage]
    from snakemake.cli import parse_args, parse_config

    from ledesmith.config.schema import merge
    from ledesmith.io.text import read_yaml
    from ledesmith.workflow.plan import plan_of, read_plan

    _, given = parse_args(targets_first(arguments))
    changes, files = parse_config(given.config), given.configfile
    plan = (
        plan_of(merge(*map(read_yaml, files), changes), files)
        if files
        else read_plan(changes=changes)
    )
    return plan.outputs_of(stage, system)


def run(arguments: Sequence[str], redo: Sequence[str], verbose: bool = False) -> None:
    if not verbose:
        os.environ[BRIEF] = "1"
    given = {argument.partition("=")[0] for argument in arguments}
    extra = ["--snakefile", str(snakefile())] if given.isdisjoint(("-s", "--snakefile")) else []
    if not any(a.startswith(("-c", "-j", "--cores", "--jobs", "--profile")) for a in given):
        extra += ["--cores", "all"]
    if redo:
        extra += ["--forcerun", *(name for stage in redo for name in _forced(stage, arguments))]
    stages = [stage.partition(":")[0] for stage in redo]
    if "--" in arguments:  # only targets may follow it
        end = arguments.index("--")
        return snakemake([*arguments[:end], *extra, *arguments[end:], *stages])
    snakemake([*stages, *arguments, *extra])
