"""What loading, assembling and scoring need to know of each component.

Each `pipe.py` declares its own beside its factory, so that no other file lists them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

ENCODER = "temporal_encoder"


class DevSet(NamedTuple):
    """The examples on which a head's scores are calibrated."""

    path: str  # Within the folder of converted corpora.
    given: tuple[str, ...] = ()
    parsed: bool = False


@dataclass(frozen=True)
class Task:
    factory: str
    fills: tuple[str, ...]  # The parts of the output, by their names for `only`.
    uses: tuple[str, ...] = ()  # The factories that run before it, and that `only` loads with it.
    follows: tuple[str, ...] = ()  # Others that run before it, if they are there.
    reads_tags: bool = True  # If not, it needs only sentences of the English pipeline.
    dev: DevSet | None = None
    # The settings of its form that has no weights, which a model gets if it has `plain_needs`.
    plain: Mapping[str, Any] | None = None
    plain_needs: tuple[str, ...] = ()


TASKS: dict[str, Task] = {}


def declare(task: Task) -> None:
    TASKS[task.factory] = task


def output_parts() -> list[str]:
    return sorted({part for task in TASKS.values() for part in task.fills})


def with_prerequisites(factories: Iterable[str]) -> set[str]:
    found = {factory for factory in factories if factory in TASKS}
    used = {each for factory in found for each in TASKS[factory].uses}
    return found | with_prerequisites(used) if found else found


def factories_for(parts: Iterable[str]) -> set[str]:
    """Return the factories that these parts of the output need."""
    wanted = set(parts)
    return with_prerequisites(t.factory for t in TASKS.values() if wanted.intersection(t.fills))


def running_order(usual: Sequence[str] = ()) -> list[str]:
    """Put each factory after those that it needs, and otherwise in the `usual` order."""
    sorter = TopologicalSorter({name: (*task.uses, *task.follows) for name, task in TASKS.items()})
    sorter.prepare()
    order: list[str] = []
    ready: list[str] = []
    while sorter.is_active():
        ready += sorter.get_ready()
        ready.sort(key=lambda name: (usual.index(name) if name in usual else len(usual), name))
        order.append(ready.pop(0))
        sorter.done(order[-1])
    return [each for each in order if each in TASKS]
