"""The `ledesmith` command. Each subcommand imports what it needs, so --help is instant."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ledesmith.errors import UserError
from ledesmith.files import usable_cores
from ledesmith.workflow.stages import STAGES


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ledesmith", description="Train summarisers on a corpus, and report on them."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser(
        "run",
        help="run the workflow in this folder",
        description="Run the workflow on ./config.yaml, or on the built-in config if there is "
        "none. All other arguments go to Snakemake.",
        allow_abbrev=False,
    )
    run.add_argument(
        "--redo",
        action="append",
        default=[],
        choices=STAGES,
        metavar="STAGE",
        help=f"run a stage again even if it is up to date: {', '.join(STAGES)}",
    )
    parse = commands.add_parser("parse", help="turn a dump into an articles table")
    parse.add_argument("dump", help="a file, folder or glob, or `sample`")
    parse.add_argument("-o", "--output", type=Path, required=True, help="the Parquet file to write")
    parse.add_argument("--domain", help="keep only animal, company, film or a YAML file's pages")
    parse.add_argument("--titles", metavar="FILE", help="keep only these titles, one a line")
    parse.add_argument("--jobs", type=_positive, help="processes (default: one a core)")
    parse.add_argument(
        "--max-rejects",
        type=float,
        metavar="SHARE",
        help="the share of pages, from 0 to 1, that may be unreadable",
    )
    _add_summarize(commands)
    return parser


def _add_summarize(commands: Any) -> None:
    command = commands.add_parser(
        "summarize",
        help="write a short, cited abstract of your documents",
        description="Write a short abstract of documents, with a citation for every sentence.",
    )
    add = command.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="text, Markdown, HTML, PDF, DOCX or JSON Lines files, or folders; - is standard input",
    )
    add("--title", help="the subject's name (default: guessed)")
    add(
        "--domain",
        help="animal, company, film, general, paper, person, sports-match or a YAML file",
    )
    add("--query", help="what to focus on")
    topics: dict[str, Any] = {"action": "extend", "type": _names, "metavar": "A,B"}
    add("--topics", help="keep only these topics", **topics)
    add("--without-topics", help="leave out these topics", **topics)
    add("--words", type=_positive, metavar="N", help="the most words (default: 100)")
    add("--each", action="store_true", help="write one abstract for each subfolder")
    add("--keep-all", action="store_true", help="keep files that seem to be off the subject")
    add("--format", choices=("text", "markdown", "wikitext", "json"), default="text")
    add("--json", dest="format", action="store_const", const="json", help="as --format json")
    add("--model", help="a folder that the pipeline trained, or a hub summariser")
    add("--encoder", help="the sentence encoder: a hub name or a folder")
    add("--checker", help="the entailment model that checks what --model writes")


def _summarize(options: argparse.Namespace) -> int:
    from ledesmith.summarizer import command

    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("warning: %(message)s"))
    log = logging.getLogger("ledesmith")
    log.addHandler(handler)
    try:
        return command.run(options)
    finally:
        log.removeHandler(handler)


def _parse(options: argparse.Namespace) -> None:
    from ledesmith.wiki.parse import parse_dump
    from ledesmith.wiki.select import selection_for

    if options.titles and options.domain:
        raise UserError("--titles and --domain each choose the pages; give one")
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    select = options.titles or ("domain" if options.domain else "all")
    parse_dump(
        options.dump,
        options.output,
        selection_for(select, options.domain),
        options.jobs or usable_cores(),
        "auto" if options.max_rejects is None else options.max_rejects,
    )


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    try:
        if options.command == "run":
            from ledesmith.workflow.launcher import run

            run(rest, options.redo)
        elif options.command == "summarize":
            # Paths may stand on both sides of an option.
            if unknown := [word for word in rest if word.startswith("-") and word != "-"]:
                parser.error(f"unrecognized arguments: {' '.join(unknown)}")
            options.paths += rest
            return _summarize(options)
        else:
            _parse(parser.parse_args(arguments))
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (UserError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
