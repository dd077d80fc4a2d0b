"""From HTML to paragraphs, headings and rows: for web pages, mail and Markdown."""

import re
from typing import Any

from ..draft import Draft, raised, squeeze
from ..records import too_deep

MAX_HTML_DEPTH = 250  # Old pages open a <font> in each paragraph, and close none.
_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt figcaption figure "
    "footer form header hr li main nav ol p pre section summary table td th tr ul".split()
)
_UNREAD = "script style title template noscript svg iframe del s strike select rt xml".split()
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)


def parse_html(html: str) -> Any:
    """Return the root of the page. Nothing is fetched."""
    from lxml import html as lxml_html

    parser = lxml_html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # libxml2 would put what follows </html> outside the tree, where browsers show it.
    html = re.sub(r"</(html|body)\s*>|\x00", "", html, flags=re.I)
    root = lxml_html.document_fromstring(f"{html}<p></p>".encode(errors="replace"), parser)
    if root.xpath("boolean(" + "/*" * (MAX_HTML_DEPTH + 1) + ")"):
        raise too_deep(MAX_HTML_DEPTH)
    return root


def drop_unseen(root: Any) -> None:
    """Remove what a reader of the page does not see or takes as deleted, and the marks of notes."""
    from lxml import etree

    for element in root.xpath("//body//*[@hidden or @style]"):
        if "hidden" in element.attrib or _UNSEEN.search(element.get("style", "")):
            element.tag = "template"
    etree.strip_elements(root, *_UNREAD, with_tail=False)
    for element in list(root.iter("sup")):
        before = element.getprevious()
        text = (element.getparent().text if before is None else before.tail) or ""
        if not (kept := raised(element.text_content(), text)).strip():
            element.tag = "template"
        elif not len(element) and kept != element.text:
            element.text = kept
    etree.strip_elements(root, "template", with_tail=False)


class _Walker:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._parts: list[str] = []
        self._n_tables = 0

    def _write(self, text: str | None, is_preformatted: bool) -> None:
        self._parts.append((text or "") if is_preformatted else re.sub(r"\s+", " ", text or ""))

    def flush(self, level: int = 0) -> None:
        text, self._parts = squeeze("".join(self._parts)), []
        if level:
            self.draft.heading(text, level)
        else:
            self.draft.add(text)

    def _table(self, table: Any) -> None:
        self._n_tables += 1
        label, number = f"table {self._n_tables}", 0
        above: dict[int, tuple[str, int]] = {}  # A cell that spans rows, and how many more.
        self._write(table.text, False)
        groups = (x if x.tag in ("thead", "tbody", "tfoot") else [x] for x in table)
        for row in (row for group in groups for row in group):
            if row.tag != "tr":
                self.walk(row)
                continue
            self.flush()
            mark, number = self.draft.mark(), number + 1
            cells = [text for text, _ in above.values()]
            above = {key: (text, n - 1) for key, (text, n) in above.items() if n > 1}
            for cell in row:
                start = self.draft.mark()
                with self.draft.apart():
                    self.walk(cell)
                    self.flush()
                cells.append(self.draft.since(start))
                if re.fullmatch(r"[2-9]|[1-9]\d", span := cell.get("rowspan", "")):
                    above[self.draft.mark()] = cells[-1], int(span) - 1
            self.draft.row(mark, cells, f"{label}, row {number}")

    def walk(self, element: Any, is_preformatted: bool = False) -> None:
        tag = element.tag
        level = int(tag[1]) if re.fullmatch("h[1-6]", tag) else 0
        if level or tag in _BLOCKS:
            self.flush()
        self.draft.quote_depth += tag == "blockquote"
        if tag == "table":
            self._table(element)
        else:
            is_inside = is_preformatted or tag == "pre"
            self._parts.append("\n" * (tag == "br"))
            self._write(element.text, is_inside)
            for child in element:
                self.walk(child, is_inside)
        if level or tag in _BLOCKS:
            self.flush(level)
        self.draft.quote_depth -= tag == "blockquote"
        self._write(element.tail, is_preformatted)


def add_tree(draft: Draft, root: Any) -> None:
    walker = _Walker(draft)
    walker.walk(root)
    walker.flush()


def add_html(draft: Draft, html: str) -> None:
    root = parse_html(html)
    drop_unseen(root)
    add_tree(draft, root)
