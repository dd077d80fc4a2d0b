"""Read Outlook's .msg. It needs the `outlook` extra."""

import io
from collections.abc import Iterator
from email.utils import format_datetime

from ....errors import TemporalError
from ..records import Fault, Options
from ..sources import Item, Source
from .mail import Letter, header_text, read_letter

_SAVE_AGAIN = "Open it in Outlook, and save it as .eml."


def read_outlook(source: Source, options: Options) -> Iterator[Item]:
    try:
        from oxmsg import Message
    except ImportError as error:
        raise TemporalError(
            'Outlook\'s .msg needs an extra. From a clone, run: pip install ".[outlook]"'
        ) from error
    message = Message.load(io.BytesIO(source.read()))
    # Only the header has the sender's time zone, and only mail that was received has headers.
    date = {name.lower(): value for name, value in message.message_headers.items()}.get("date")
    headers = {
        "from": message.sender,
        "to": ", ".join(each.name or each.email_address for each in message.recipients),
        "date": date or (message.sent_date and format_datetime(message.sent_date)),
        "subject": message.subject,
    }
    letter = Letter({name: header_text(value) for name, value in headers.items() if value})
    if (body := (message.body or "").rstrip("\0")).strip():
        letter.bodies.append(("plain", body.replace("\r\n", "\n")))
    elif html := message.html_body:
        letter.bodies.append(("html", html))
    elif message.body is None:
        yield Fault(source.name, f"Its body is neither plain text nor HTML. {_SAVE_AGAIN}")
    for each in message.attachments:
        name = (each.file_name or "attachment").rstrip("\0")
        if each.attached_by_value:
            letter.attachments.append((name, each.file_bytes or b""))
        else:
            yield Fault(f"{source.name}/{name}", f"This is an embedded item. {_SAVE_AGAIN}")
    yield from read_letter(letter, source.name, options)
