"""The pipeline on a Ray cluster, for `analyze` and for Ray Data. It needs the `ray` extra."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import TemporalError
from ..formats.reading.fields import as_json_values, make_record
from ..formats.reading.records import Fault, Options, Record
from ..pretrained.finding import SHIPPED
from .analysing import Model, Outcome, attempt_all, attempt_batch

_N_RETRIES = 3  # Of a batch whose worker dies.
_ROWS_AT_ONCE = 32
_LOCAL = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}


def _import_ray() -> Any:
    try:
        import ray.data
    except ImportError as error:
        raise TemporalError(
            'Ray is not installed. From a clone, run: pip install ".[ray]"'
        ) from error
    return ray


def _connect(ray: Any, address: str) -> None:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    own = _LOCAL if address == "local" else {}
    try:
        ray.init(address, log_to_driver=False, logging_level="error", **own)
    except (OSError, RuntimeError, ValueError) as error:
        raise TemporalError(
            f"Cannot join the Ray cluster at {address} ({error}). Give --ray the address that "
            "`ray start --head` printed, or `local` for a cluster on this machine."
        ) from error


def _for_workers(model: Model) -> Model:
    """A worker has a folder of its own, and sees only the card that Ray gives it."""
    name = (
        model.name
        if model.name in SHIPPED or not Path(model.name).exists()
        else os.path.abspath(model.name)
    )
    gazetteer = model.gazetteer and os.path.abspath(model.gazetteer)
    return replace(model, name=name, gazetteer=gazetteer, gpu_id=min(model.gpu_id, 0))


@contextmanager
def on_ray(
    address: str, model: Model, n_workers: int
) -> Iterator[Callable[[list[Record | Outcome]], Future[list[Outcome]]]]:
    """Yield a function that sends a batch to the cluster, where `n_workers` run at a time."""
    ray, model = _import_ray(), _for_workers(model)
    with ExitStack() as stack:
        if not ray.is_initialized():
            _connect(ray, address)
            stack.callback(ray.shutdown)
        if model.gpu_id == 0 and not ray.cluster_resources().get("GPU"):
            raise TemporalError("The Ray cluster has no GPU. Leave out --gpu-id.")
        # With `max_calls=0` a process, and so its model, serves batch after batch.
        task = ray.remote(num_gpus=model.gpu_id + 1, max_retries=_N_RETRIES, max_calls=0)
        job, pool = task(attempt_batch), ThreadPoolExecutor(n_workers)
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        try:
            yield lambda batch: pool.submit(lambda: ray.get(job.remote(model, batch)))
        except ray.exceptions.RayError as error:
            if isinstance(cause := getattr(error, "cause", None), TemporalError):
                raise cause from None
            raise TemporalError(
                f"Ray could not finish a batch ({str(error).strip()[-300:]}). Check that each "
                "machine has spacy-temporal and 2 GB for each worker, and run again with --resume "
                "if you gave -o."
            ) from error


class _Worker:
    """Ray Data keeps one of these, and so one loaded model, in each worker process."""

    def __init__(self, model: Model, options: Options) -> None:
        self.model, self.options = model, options

    def _read(self, row: dict[str, Any]) -> Record | Fault:
        try:
            record = make_record(row, "", self.options)
        except TemporalError as error:
            return Fault("", str(error))
        record.id = None if record.id == "" else record.id
        return record

    def __call__(self, table: Any) -> dict[str, list[str]]:
        rows = list(map(as_json_values, table.to_pylist()))
        results, errors = [], []
        for row, done in zip(
            rows, attempt_all(self.model, list(map(self._read, rows))), strict=True
        ):
            results.append("" if isinstance(done, Fault) else json.dumps(done))
            errors.append(
                f"{row.get('id', 'A row')}: {done.message}" if isinstance(done, Fault) else ""
            )
        return {"result": results, "error": errors}


def analyze_dataset(
    dataset: Any,
    model: str = "base",
    *,
    workers: int = 1,
    only: Sequence[str] | None = None,
    day_first: bool | None = None,
    **resources: Any,
) -> Any:
    """Map a Dataset of `text` to one of `result`, a line of JSON, and `error`.

    `id`, `date`, `author` and `title` are used if they are there. A bad row gets an error and an
    empty result. `resources`, such as `num_cpus=2`, are each worker's. A worker with `num_gpus`
    uses its GPU.
    """
    ray = _import_ray()
    gpu_id = 0 if resources.get("num_gpus") else -1
    settings = Model(model, None if only is None else tuple(only), day_first, gpu_id)
    return dataset.map_batches(
        _Worker,
        batch_size=_ROWS_AT_ONCE,
        batch_format="pyarrow",
        fn_constructor_args=(settings, Options(day_first=day_first)),
        compute=ray.data.ActorPoolStrategy(size=workers),
        **({"num_cpus": 1} | resources),
    )
