"""What the workflow does before its first job and after its last."""

import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from ledesmith.workflow.plan import SUMMARY
from ledesmith.workflow.worker import CAUSE


class Run:
    def __init__(self) -> None:
        self._lock = FileLock("work/run.lock", thread_local=False)
        self._started = 0.0

    def start(self) -> None:
        """The system frees this lock when a run is killed, as Snakemake's own would not be."""
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            sys.exit(f"{CAUSE}another run is at work in {Path.cwd()}; wait for it, or stop it")
        marker = Path("work/started")
        marker.touch()
        self._started = marker.stat().st_mtime  # by the file system's clock, as the logs are
        if not shutil.which("nvidia-smi") or os.environ.get("CUDA_VISIBLE_DEVICES") == "":
            print("note: this machine has no GPU, so local jobs run on the CPU", file=sys.stderr)

    def _is_new(self, path: Path) -> bool:
        return path.exists() and path.stat().st_mtime >= self._started

    def succeed(self) -> None:
        if self._is_new(Path(SUMMARY)):
            text, encoding = Path(SUMMARY).read_text(encoding="utf-8"), sys.stdout.encoding
            print(f"\n{text.encode(encoding, 'replace').decode(encoding)}", flush=True)

    def fail(self) -> None:
        """Put each distinct cause last on the console, where it is seen."""
        logs = filter(self._is_new, Path("results").glob("**/logs/**/*.log"))
        lines = (line for log in logs for line in log.read_text("utf-8", "replace").splitlines())
        for cause in sorted({line for line in lines if line.startswith(CAUSE)}):
            print(cause, file=sys.stderr)
