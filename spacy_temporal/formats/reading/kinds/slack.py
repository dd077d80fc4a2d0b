"""Read Slack's export: a JSON array of messages for each channel and day, and users.json above."""

import html
import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from ....decoding import decode
from ..draft import Draft
from ..records import Options, Record
from ..rows import parse_json
from ..sources import Source

_INDEXES = set(
    "users org_users channels groups dms mpims integration_logs canvases lists file_conversations "
    "huddle_transcripts content_flags".split()
)
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


def is_index(source: Source) -> bool:
    """Say whether this is one of the lists at the top of an export, which hold no messages."""
    return Path(source.name).stem in _INDEXES and all(
        source.neighbour(f"{name}.json") is not None for name in ("users", "channels")
    )


def is_channel(items: list[Any]) -> bool:
    first = items[0] if items and isinstance(items[0], dict) else {}
    return first.get("type") == "message" and "ts" in first


@lru_cache(maxsize=1)
def _users(data: bytes | None) -> dict[str, Any]:
    with suppress(ValueError, TypeError, KeyError):
        return {user["id"]: user for user in parse_json(decode(data or b"[]"))}
    return {}


def _name(*profiles: Any) -> str | None:
    found = (
        profile.get(key)
        for key in ("real_name", "display_name", "name", "username", "user")
        for profile in profiles
        if isinstance(profile, dict)
    )
    return next((name for name in found if name and isinstance(name, str)), None)


def _zone(user: dict[str, Any]) -> tzinfo:
    """A word such as "yesterday" counts from the day where the writer is."""
    with suppress(KeyError, ValueError, TypeError, OSError):
        return ZoneInfo(user["tz"])
    return UTC


def read_channel(messages: list[Any], source: Source, options: Options) -> Record:
    users, draft, date = _users(source.neighbour("../users.json")), Draft(options), None

    def spelled(markup: re.Match[str]) -> str:
        user = users.get(markup[2], {}) if markup[1] == "@" else {}
        return _name(user, user.get("profile")) or markup[3] or markup[2]

    for number, message in enumerate(messages, start=1):
        try:
            user = users.get(message.get("user"), {})
            sent = datetime.fromtimestamp(float(message["ts"]), _zone(user))
            words = html.unescape(_MARKUP.sub(spelled, message.get("text") or "")).strip()
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError, OSError):
            draft.warnings.append(f"Message {number} is damaged, and is left out.")
            continue
        if words and message.get("subtype") not in ("channel_join", "channel_leave"):
            author = _name(message.get("user_profile"), user, user.get("profile"), message)
            mark, date = draft.mark(), max(date or "", sent.date().isoformat())
            draft.add(f"{author}: {words}" if author else words)
            draft.section(mark, "message", sent.isoformat(timespec="minutes"), author)
            draft.page(mark, f"{author or 'unknown'}, {sent:%Y-%m-%d %H:%M}")
    return draft.record(source.name, date=date, title=Path(source.name).parent.name or None)
