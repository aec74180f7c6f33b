"""Finding a Java that Pyserini can use. Run as a module, it installs one if there is none."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

VERSION = 21
OVERRIDE = "LEDESMITH_JAVA_HOME"
REMEDY = (
    f"Lucene needs Java {VERSION} or later and none was found; install it (`make install`, or "
    f"`conda install -c conda-forge openjdk={VERSION}`) or point {OVERRIDE} at it"
)
_OWN = Path(sys.prefix) / "java"


def _candidates() -> Iterator[Path]:
    if OVERRIDE in os.environ:
        yield Path(os.environ[OVERRIDE])
        return
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home)
    if program := shutil.which("java"):
        yield Path(program).resolve().parents[1]
    yield from (prefix / "lib" / "jvm" for prefix in (Path(sys.prefix), _OWN))
    yield from sorted(Path("/usr/lib/jvm").glob("*"))
    yield from sorted(Path("/Library/Java/JavaVirtualMachines").glob("*/Contents/Home"))


def _version(home: Path) -> int:
    """From the `release` file: starting Java would slow every dry run."""
    try:
        found = re.search(rb'JAVA_VERSION="(\d+)', (home / "release").read_bytes())
    except OSError:
        return 0
    return int(found[1]) if found else 0


def find_java() -> Path | None:
    return next((home for home in _candidates() if _version(home) >= VERSION), None)


def install() -> None:
    managers = [os.environ.get("MAMBA_EXE"), "micromamba", "mamba", "conda"]
    for manager in filter(None, (shutil.which(name) for name in managers if name)):
        if find_java() or OVERRIDE in os.environ:
            break
        print(f"Installing OpenJDK {VERSION} from conda-forge with {manager}", flush=True)
        shutil.rmtree(_OWN, ignore_errors=True)  # left by an attempt that failed
        channel = ["--override-channels", "-c", "conda-forge"]
        command = [manager, "create", "-qy", "-p", str(_OWN), *channel, f"openjdk={VERSION}"]
        subprocess.run(command, check=False)
    home = find_java()
    print(f"Java: {home}" if home else f"No Java {VERSION} could be had; retrieval will use bm25s.")


if __name__ == "__main__":
    install()
