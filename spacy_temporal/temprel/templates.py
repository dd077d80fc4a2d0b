"""TEMPLATE's Table 1: each label as a sentence about the events `{e1}` and `{e2}`."""

from collections.abc import Mapping
from string import Formatter

from spacy.util import registry

from ..annotations.storage import SCHEMES
from ..errors import TemporalError

Templates = Mapping[str, str]

_VAGUE = "the temporal relation between the event of {e1} and the event of {e2} is vague."
# The coarse template, then the fine one. The wording, grammar included, is the paper's.
_TABLE = {
    "AFTER": (
        "the event of {e1} happens after event of {e2} happens.",
        "the beginning of the event of {e1} is after the end of the event of {e2}.",
    ),
    "BEFORE": (
        "the event of {e1} happens before event of {e2} happens.",
        "the end of the event of {e1} is before the beginning of the event of {e2}.",
    ),
    "INCLUDES": (
        "the event of {e2} happens during the event of {e1} happens.",
        "the beginning of the event of {e1} is before the beginning of the event of {e2} "
        "and the end of event of {e1} is after the end of the event of {e2}.",
    ),
    "IS_INCLUDED": (
        "the event of {e1} happens during the event of {e2} happens.",
        "the beginning of the event of {e1} is after the beginning of the event of {e2} "
        "and the end of event of {e1} is before the end of the event of {e2}.",
    ),
    "VAGUE": (_VAGUE, _VAGUE),
    "SIMULTANEOUS": (
        "the event of {e1} and the event of {e2} happens simultaneously.",
        "the event of {e1} and the event of {e2} have the same beginning and end time.",
    ),
}


@registry.misc("spacy_temporal.coarse_templates.v1")
def coarse_templates() -> dict[str, str]:
    return {label: coarse for label, (coarse, _) in _TABLE.items()}


@registry.misc("spacy_temporal.fine_templates.v1")
def fine_templates() -> dict[str, str]:
    return {label: fine for label, (_, fine) in _TABLE.items()}


def find_templates(name: str, scheme: str) -> dict[str, str]:
    """Return a scheme's templates: `coarse`, `fine`, or those of a function in `registry.misc`."""
    if name in ("coarse", "fine"):
        name = f"spacy_temporal.{name}_templates.v1"
    if name not in registry.misc:
        raise TemporalError(
            f"There are no templates named '{name}'. Use 'coarse' or 'fine', or register your own "
            "with @spacy.registry.misc in a file, and name that file with --code."
        )
    templates = registry.misc.get(name)()
    for label in SCHEMES[scheme]:
        try:
            fields = {field for _, field, _, _ in Formatter().parse(templates[label])} - {None}
        except (KeyError, TypeError, ValueError):
            fields = set()
        if fields != {"e1", "e2"}:
            raise TemporalError(
                f"'{name}' must map {label} to a sentence with {{e1}} and {{e2}} in it and no "
                "other braces, such as '{e1} comes before {e2}.'"
            )
    return {label: templates[label] for label in SCHEMES[scheme]}
