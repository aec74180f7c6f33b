"""`ledesmith summarize`"""

import argparse
import logging
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from ledesmith.cli.options import PATHS, names, positive, print_json, print_page, print_text
from ledesmith.errors import UserError

log = logging.getLogger(__name__)


def _setting(text: str) -> tuple[str, Any]:
    import yaml

    key, equals, value = text.partition("=")
    with suppress(yaml.YAMLError):
        if equals:
            return key.strip(), yaml.safe_load(value)
    raise argparse.ArgumentTypeError("takes KEY=VALUE, such as timeout=600")


def add(commands: Any) -> None:
    """Declare the subcommand and its options."""
    command = commands.add_parser(
        "summarize",
        help="write a short, cited abstract of your documents",
        description="Write a short abstract of documents, with a citation for every sentence.",
    )
    option = command.add_argument
    option(
        "paths",
        nargs="*",
        metavar="PATH",
        help=PATHS,
    )
    option("--title", help="the subject's name (default: guessed)")
    option(
        "--domain",
        help="album, animal, company, film, general, musician, paper, person, plant, sports-match "
        "or a YAML file",
    )
    option("--query", help="what to focus on")
    topics: dict[str, Any] = {"action": "extend", "type": names, "metavar": "A,B"}
    option("--topics", help="keep only these topics", **topics)
    option("--without-topics", help="leave out these topics", **topics)
    option("--words", type=positive, metavar="N", help="the most words (default: 100)")
    option("--each", action="store_true", help="write one abstract for each subfolder")
    option("--keep-all", action="store_true", help="keep files that seem to be off the subject")
    option("--encoding", help="that of the text files (default: UTF-8, -16, -32 or cp1252)")
    option("--format", choices=("text", "markdown", "wikitext", "json", "html"), default="text")
    option("--json", dest="format", action="store_const", const="json", help="as --format json")
    option("--model", help="a folder that the pipeline trained, a hub summariser or a chat model")
    option("--endpoint", metavar="URL", help="the OpenAI-compatible API that serves --model")
    option(
        "--llm",
        action="append",
        type=_setting,
        metavar="KEY=VALUE",
        help="a setting of the chat model, such as prompts=FILE or timeout=600",
    )
    option("--encoder", help="the sentence encoder: a hub name or a folder")
    option("--checker", help="the entailment model that checks composed sentences")
    command.set_defaults(call=run)


def _subfolders(paths: list[str]) -> list[Path]:
    folders = []
    for path in map(Path, paths):
        entries = sorted(path.iterdir()) if path.is_dir() else []
        entries = [entry for entry in entries if not entry.name.startswith((".", "__MACOSX"))]
        if not any(map(Path.is_dir, entries)):
            raise UserError(f"{path}: has no subfolders; name a folder of folders, or drop --each")
        for entry in entries:
            if entry.is_dir():
                folders.append(entry)
            else:
                log.warning("skipping %s: it is in no subfolder", entry)
    return folders


def run(options: argparse.Namespace) -> int:
    """Run the subcommand, and return its exit status."""
    from ledesmith.documents.gather import STANDARD_INPUT
    from ledesmith.summarizer.abstract import page
    from ledesmith.summarizer.engine import Summarizer

    if not options.paths and sys.stdin.isatty():
        raise UserError("name the files or folders to summarise, or pipe text in")
    if options.each and options.title:
        raise UserError("--each finds a title for each subfolder; drop --title")
    given = {name: value for name, value in vars(options).items() if value is not None}

    def only(*keys: str) -> dict[str, Any]:
        return {key: given[key] for key in keys if key in given}

    summarizer = Summarizer(
        **only("domain", "model", "encoder", "checker", "endpoint"), llm=dict(options.llm or ())
    )
    request = only("title", "query", "topics", "without_topics", "words", "keep_all", "encoding")
    if not options.each:
        abstract = summarizer(options.paths or [STANDARD_INPUT], **request)
        if options.format == "json":
            print_json(abstract.to_dict())
        elif options.format == "html":
            print_page(abstract.render("html"))
        else:
            print_text(abstract.render(options.format))
        return 0
    folders = _subfolders(options.paths or ["."])
    summarizer.load()
    done = {}
    for folder in folders:
        try:
            done[folder] = abstract = summarizer([folder], **request)
        except UserError as error:
            print(f"error: {folder}: {str(error).removeprefix(f'{folder}: ')}", file=sys.stderr)
            continue
        if options.format not in ("json", "html"):
            print_text(
                abstract.render(options.format, heading=abstract.title or folder.name) + "\n"
            )
    if options.format == "json":
        print_json(
            [{"folder": str(folder), **abstract.to_dict()} for folder, abstract in done.items()]
        )
    if options.format == "html":
        print_page(page([(a.title or folder.name, a) for folder, a in done.items()]))
    return int(len(done) < len(folders))
