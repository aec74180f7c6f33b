"""The processes of `ledesmith parse`, which has no Snakemake to start them."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed

from ledesmith.io.imports import Hidden


def _hide_pandas() -> None:
    """pyarrow imports pandas if it can, which takes as long as parsing a hundred long articles."""
    Hidden("pandas").__enter__()


def run_all(work: Sequence[Callable[[], None]], jobs: int) -> None:
    if jobs == 1:
        for task in work:
            task()
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, initializer=_hide_pandas) as pool:
        try:
            for future in as_completed(map(pool.submit, work)):
                future.result()
        except BaseException:  # one shard's error need not wait for the other shards
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise
