"""Where the results of stages are kept: with the workers, or in files that outlast a failure."""

import json
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import dask
import dask.dataframe as dd
import pandas as pd
import pyarrow.parquet as pq
from dask.delayed import Delayed
from distributed import wait

from ..core.atomic import replacing_file

logger = logging.getLogger(__name__)


class Stages:
    """In the workers' memory, which Dask spills to their disks."""

    def remember(self, name: str, compute: Callable[[], Any]) -> Any:
        """A small result, of the types that JSON has."""
        return compute()

    def keep(self, name: str, build: Callable[[], dd.DataFrame]) -> dd.DataFrame:
        frame = build().persist()
        wait(frame)
        return frame


class SavedStages(Stages):
    """In a folder that the client and all workers see."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def remember(self, name: str, compute: Callable[[], Any]) -> Any:
        path = self.folder / f"{name}.json"
        if not path.exists():
            value = compute()
            with replacing_file(path) as draft:
                draft.write_text(json.dumps(value), "utf-8")
        return json.loads(path.read_text("utf-8"))

    def keep(self, name: str, build: Callable[[], dd.DataFrame]) -> dd.DataFrame:
        paths = self.write(name, lambda: [(_write_frame, part) for part in build().to_delayed()])
        like = pq.read_schema(paths[0]).empty_table().to_pandas()
        return dd.from_map(pd.read_parquet, paths, meta=like, enforce_metadata=False)

    def write(self, name: str, list_calls: Callable[[], Sequence[tuple[Any, ...]]]) -> list[Path]:
        """A call is (function, *arguments), and writes one part to the path that it gets first.

        Parts that exist are not written again.
        """

        def write_missing() -> int:
            calls = list_calls()
            (self.folder / name).mkdir(exist_ok=True)
            tasks: list[Delayed] = [
                dask.delayed(_write_whole)(path, *call)
                for path, call in zip(self._name_parts(name, len(calls)), calls, strict=True)
                if not path.exists()
            ]
            dask.compute(*tasks)
            return len(calls)

        return self._name_parts(name, self.run(name, write_missing))

    def run(self, name: str, compute: Callable[[], Any]) -> Any:
        is_finished = (self.folder / f"{name}.json").exists()
        logger.info(f"Stage '{name}'" + (" was finished earlier." if is_finished else "..."))
        return self.remember(name, compute)

    def _name_parts(self, name: str, count: int) -> list[Path]:
        return [self.folder / name / f"{number}-of-{count}.parquet" for number in range(count)]


def _write_whole(path: Path, write: Callable[..., None], *arguments: Any) -> None:
    with replacing_file(path) as draft:
        write(draft, *arguments)


def _write_frame(path: Path, part: pd.DataFrame) -> None:
    part.to_parquet(path, index=False)
