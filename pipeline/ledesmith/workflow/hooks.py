"""What the workflow does before its first job and after its last."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake.logging import logger

from ledesmith.errors import UserError
from ledesmith.workflow import stamps
from ledesmith.workflow.cache import cache_of
from ledesmith.workflow.console import Console
from ledesmith.workflow.gpus import devices
from ledesmith.workflow.jobs.results import SUMMARY
from ledesmith.workflow.locks import claim_folder
from ledesmith.workflow.plan import Plan
from ledesmith.workflow.run_records import write_run_records
from ledesmith.workflow.scratch import clear_finished, start_afresh
from ledesmith.workflow.stages import TARGETS
from ledesmith.workflow.worker import CAUSE, FINISHED


class Run:
    def __init__(self, workflow: Any, plan: Plan) -> None:
        self._workflow, self._plan, self._started = workflow, plan, 0.0
        os.environ.update(plan.environment)
        if workflow.is_main_process and not workflow.output_settings.quiet:
            Console(workflow, plan).attach(logger)
        cache_of(plan).is_forced = self._is_forced
        if workflow.is_main_process:
            with suppress(UserError, OSError):  # in a folder that is read-only, a dry run works
                self._check_records()

    def _is_forced(self, name: str) -> bool:
        options = self._workflow.dag_settings  # which Snakemake sets once it has read the rules
        return bool(options.forceall or options.forcetargets or name in map(str, options.forcerun))

    def _check_records(self) -> None:
        if unknown := cache_of(self._plan).restore():
            others = f" and {len(unknown) - 1} more" if unknown[1:] else ""
            print(
                f"note: {unknown[0]}{others}: no record says what made it, so it cannot be "
                "checked and is taken as up to date; if a setting or a file has changed since, "
                "run with --forceall",
                file=sys.stderr,
            )
        if not self._workflow.output_settings.dryrun:
            stamps.remember()

    def _systems_to_run(self) -> list[str]:
        jobs = self._workflow.dag.needrun_jobs()
        rules = {*TARGETS["train"], *TARGETS["decode"]} - {"gather_predictions"}
        return sorted({job.wildcards["system"] for job in jobs if job.rule.name in rules})

    def start(self) -> None:
        try:
            self._lock = claim_folder()
            for system in self._systems_to_run():
                self._plan.probe(system)
        except UserError as error:
            sys.exit(f"{CAUSE}{error}")
        named = set(map(str, self._workflow.dag_settings.forcerun))
        for job in self._workflow.dag.needrun_jobs():
            if job.output and not named.isdisjoint([job.rule.name, *job.output]):
                start_afresh(job.output[0])
        marker = Path("work/started")
        marker.touch()
        self._started = marker.stat().st_mtime  # by the file system's clock, as the logs are
        if not devices():
            print("note: this machine has no GPU, so local jobs run on the CPU", file=sys.stderr)

    def _is_new(self, path: Path) -> bool:
        return path.exists() and path.stat().st_mtime >= self._started

    def succeed(self) -> None:
        clear_finished()
        write_run_records(self._plan)
        if self._is_new(Path(SUMMARY)):
            text, encoding = Path(SUMMARY).read_text(encoding="utf-8"), sys.stdout.encoding
            print(f"\n{text.encode(encoding, 'replace').decode(encoding)}", flush=True)

    def fail(self) -> None:
        """Put each distinct cause last on the console, where it is seen."""
        clear_finished(since=self._started)
        logs = filter(self._is_new, Path("results").glob("**/logs/**/*.log"))
        for cause in sorted({cause for log in logs for cause in _causes(log)}):
            print(cause, file=sys.stderr)
        with suppress(UserError, OSError):  # the disk may be what failed the run
            write_run_records(self._plan)


def _causes(log: Path) -> list[str]:
    lines = log.read_text("utf-8", "replace").splitlines()
    killed = (
        f"{CAUSE}the job of {log} was stopped, by you or for its memory or time; "
        "the same command goes on from its last checkpoint"
    )
    causes = [line for line in lines if line.startswith(CAUSE)]
    return causes if causes or any(line.endswith(FINISHED) for line in lines) else [killed]
