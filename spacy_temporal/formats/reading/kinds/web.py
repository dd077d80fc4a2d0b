"""Read a saved web page: its article, without menus, and the date and author that it declares."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from ....decoding import decode_labelled
from ....errors import TemporalError
from ..dates import read_date
from ..draft import Draft
from ..records import Options, Record
from ..sources import Source
from .markup import add_tree, drop_unseen, parse_html

_CHARSET = re.compile(rb"<meta[^>]{1,200}?charset\s*=\s*[\"']?\s*([\w:.-]+)", re.I)
# Most trusted first. htmldate would go on to guess from the text and the copyright line.
_PUBLISHED = (
    "article:published_time og:published_time datepublished citation_publication_date "
    "citation_date dc.date.issued dcterms.issued dc.date dcterms.date dcterms.created pubdate "
    "publishdate publish-date publish_date publication_date parsely-pub-date sailthru.date date"
).split()
_DATELINES = (
    "//*[@itemprop='datePublished']/@datetime",
    "//*[@itemprop='datePublished']/text()",
    "//time[@pubdate or contains(@class, 'publish') or contains(@class, 'entry-date')]/@datetime",
    "//article//header//time/@datetime",
    "//*[contains(@class, 'byline') or contains(@class, 'dateline')]//time/@datetime",
)
_FURNITURE = (
    "//nav | //aside | //footer[not(ancestor::blockquote)] | //button | //dialog"
    " | //header[not(ancestor::article or ancestor::main or .//h1)]"
    " | //*[@role='navigation' or @role='banner' or @role='contentinfo' or @role='complementary']"
)
_SHORT = 250  # Characters. Below this trafilatura gives up on finding an article.
_HTML_TAGS = {"list": "ul", "item": "li", "row": "tr", "cell": "td", "lb": "br", "quote": "div"}


def _published(root: Any, day_first: bool | None) -> str | None:
    declared: dict[str, str] = {}
    for meta in root.iter("meta"):
        name = meta.get("property") or meta.get("name") or meta.get("itemprop") or ""
        declared.setdefault(name.lower(), meta.get("content", ""))
    data = " ".join(root.xpath("//script[@type='application/ld+json']/text()"))
    if found := re.search(r'"datePublished"\s*:\s*"([^"]{4,60})"', data):
        declared.setdefault("datepublished", found[1])
    values = [declared.get(name) for name in _PUBLISHED]
    if len(root.xpath("//article")) < 2:  # Each of a blog's posts has a date of its own.
        values += (value for path in _DATELINES for value in root.xpath(path)[:1])
    for value in values:
        with suppress(TemporalError):
            if date := read_date(value, day_first):
                return date
    return None


def _n_letters(element: Any) -> int:
    return sum(len("".join(text.split())) for text in element.itertext())


def _drop_menus(root: Any) -> None:
    for block in root.xpath("//div[a] | //p[a] | //ul[li/a] | //td[a]"):
        if _n_letters(block) * 0.9 < sum(map(_n_letters, block.iter("a"))):
            block.clear(keep_tail=True)


def _article(root: Any) -> Any:
    import trafilatura

    for element in root.xpath(_FURNITURE):
        element.clear(keep_tail=True)
    found = trafilatura.bare_extraction(deepcopy(root), include_comments=False, favor_recall=True)
    body: Any = getattr(found, "body", None)
    if body is None or _n_letters(body) < _SHORT:
        _drop_menus(root)
        return root
    for element in body.iter():
        is_heading = element.tag == "head" and re.fullmatch("h[1-6]", element.get("rend", ""))
        element.tag = is_heading[0] if is_heading else _HTML_TAGS.get(element.tag, element.tag)
    for element in body.iter("head"):
        element.tag = "p"
    return body


def page_record(html: str, name: str, options: Options) -> Record:
    from trafilatura import extract_metadata

    root = parse_html(html)
    date, about = _published(root, options.day_first), extract_metadata(root, extensive=False)
    drop_unseen(root)
    draft = Draft(options)
    add_tree(draft, _article(root))
    if not draft.mark():
        raise TemporalError(
            "The page holds no text; a script may have drawn it. Print it to PDF from the browser."
        )
    return draft.record(name, date=date, author=about.author, title=about.title)


def read_page(source: Source, options: Options) -> Iterator[Record]:
    data = source.read()
    declared = None if options.encoding else _CHARSET.search(data[:4096])
    # A label that can be read as ASCII is not in UTF-16, whatever it says.
    label = declared[1].decode().lower().replace("utf-16", "utf-8") if declared else None
    yield page_record(decode_labelled(data, label, options.encoding), source.name, options)
