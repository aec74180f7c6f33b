"""The processes of `ledesmith parse`, which has no Snakemake to start them."""

import multiprocessing
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from importlib.abc import MetaPathFinder


class _WithoutPandas(MetaPathFinder):
    """pyarrow imports pandas if it can, which takes as long as parsing a hundred long articles."""

    def find_spec(self, fullname: str, *_: object, **__: object) -> None:
        if fullname == "pandas":
            raise ModuleNotFoundError(fullname)

    def install(self) -> None:
        sys.meta_path.insert(0, self)


def run_all(work: Sequence[Callable[[], None]], jobs: int) -> None:
    if jobs == 1:
        for task in work:
            task()
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, initializer=_WithoutPandas().install) as pool:
        try:
            for future in as_completed(map(pool.submit, work)):
                future.result()
        except BaseException:  # one shard's error need not wait for the other shards
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise
