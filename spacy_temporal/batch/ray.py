"""The pipeline on Ray Data. It needs the `ray` extra."""

import json
from collections.abc import Sequence
from typing import Any

from ..errors import TemporalError
from ..formats.reading.fields import make_record
from ..formats.reading.records import Fault, Options
from .analysing import Model, attempt


class _Worker:
    """Ray keeps one of these, and so one loaded model, in each worker process."""

    def __init__(self, model: Model, options: Options) -> None:
        self.model, self.options = model, options

    def __call__(self, row: dict[str, Any]) -> dict[str, str]:
        # Arrow gives dates and numpy's numbers, which JSON does not have.
        plain = json.loads(
            json.dumps(row, default=lambda x: x.tolist() if hasattr(x, "tolist") else str(x))
        )
        try:
            record = make_record(plain, "", self.options)
        except TemporalError as error:
            return {"result": "", "error": f"{plain.get('id', 'A row')}: {error}"}
        record.id = None if record.id == "" else record.id
        if isinstance(result := attempt(self.model, record), Fault):
            return {"result": "", "error": f"{plain.get('id', 'A row')}: {result.message}"}
        return {"result": json.dumps(result), "error": ""}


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
    try:
        from ray.data import ActorPoolStrategy
    except ImportError as error:
        raise TemporalError(
            'Ray is not installed. From a clone, run: pip install ".[ray]"'
        ) from error
    gpu_id = 0 if resources.get("num_gpus") else -1
    settings = Model(model, None if only is None else tuple(only), day_first, gpu_id)
    return dataset.map(
        _Worker,
        fn_constructor_args=(settings, Options(day_first=day_first)),
        compute=ActorPoolStrategy(size=workers),
        **({"num_cpus": 1} | resources),
    )
