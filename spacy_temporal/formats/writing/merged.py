"""A collection as one JSON object."""

import json
from collections.abc import Mapping
from typing import Any


def format_merged(merged: Mapping[str, Any]) -> str:
    return json.dumps(merged) + "\n"
