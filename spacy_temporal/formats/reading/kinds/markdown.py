"""Read Markdown: the prose, without markup or code."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ....decoding import decode
from ....errors import TemporalError
from ..dates import opens_with_date, read_date
from ..draft import Draft
from ..records import MAX_DEPTH, Options, Record, check_decoded, check_length, too_deep
from ..sources import Source
from ..wrapping import ends_sentence, runs_on
from .markup import add_html

_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*?)\n(---|\.\.\.)[ \t]*(\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(title|author|date):[ \t]*[\"']?([^\n]*?)[\"']?[ \t]*$", re.I | re.M)
# Any other tag in a sentence is being talked about, or is a blank such as <name>.
_INLINE_TAG = re.compile(
    r"<!--|</?(a|abbr|b|br|cite|code|del|em|font|i|img|ins|kbd|mark|q|s|small|span|strong|sub|sup"
    r"|time|u)[\s/>]",
    re.I,
)
_PROSE = re.compile(r"(?:[^\W_][\w,'\u2019-]* ){3}\w+[.!?](\s|$)")


def _as_html(token: Any, content: str) -> None:
    token.type, token.content = "html_block" if token.block else "html_inline", content


def _mend_lines(children: list[Any]) -> None:
    """Markdown joins lines, but notes are written one to a line all the same."""
    lines: list[list[str]] = [[]]
    for child in children:
        if child.type == "softbreak":
            lines.append([])
        else:
            lines[-1].append(child.content)
    texts = ["".join(line) for line in lines]
    breaks = (child for child in children if child.type == "softbreak")
    for child, (line, following) in zip(breaks, pairwise(texts), strict=True):
        is_entry = opens_with_date(following) and (opens_with_date(texts[0]) or ends_sentence(line))
        if not runs_on(line, following) and (is_entry or not ends_sentence(texts[-1])):
            child.type = "hardbreak"


def _render(source: str) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    # People indent prose, which Markdown would take for code.
    parser = MarkdownIt(options_update={"maxNesting": MAX_DEPTH}).disable("code")
    parser.enable(["table", "strikethrough"]).use(footnote_plugin, move_to_end=False)
    tokens, number = parser.parse(source), ""
    for token in tokens:
        if token.level >= MAX_DEPTH - 1:
            raise too_deep()
        if token.type == "list_item_open":  # "1899. She left" is an item, and 1899 its number.
            number = f"{token.info}{token.markup} " if token.info else ""
        elif token.type == "fence":
            is_prose = token.info.strip() in ("", "text", "txt") and _PROSE.search(token.content)
            _as_html(token, f"<pre>{html.escape(token.content)}</pre>" if is_prose else "")
        elif token.type == "html_block" and token.content.lower().startswith("<title>"):
            _as_html(token, f"<p>{html.escape(token.content)}</p>")  # It would hide the rest.
        elif token.type.startswith("footnote"):
            _as_html(token, "")
        elif token.children:
            _mend_lines(token.children)
            for child in token.children:
                if child.type == "html_inline" and not _INLINE_TAG.match(child.content):
                    child.type = "text"
                elif child.type.startswith("footnote"):
                    _as_html(child, "")
            token.children.insert(0, token.copy(type="text", content=number, children=None))
            number = ""
    return parser.renderer.render(tokens, parser.options, {})


def read_markdown(source: Source, options: Options) -> Iterator[Record]:
    text = decode(source.read(), options.encoding)
    check_length(len(text))
    check_decoded(text)
    draft, fields, date = Draft(options), {}, None
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value for name, value in _FIELD.findall(front[1][:10_000]) if value}
        text = text[front.end() :]
    try:
        date = read_date(fields.pop("date", None), options.day_first)
    except TemporalError as error:
        draft.warnings.append(f"The front matter gave no date. {error}")
    add_html(draft, _render(text))
    yield draft.record(source.name, date=date, **fields)
