"""The sources of a merged row. A quoted or forwarded copy is not one."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from .documents import Account, Quotation, Telling, Visit
from .words import folded

Json = dict[str, Any]
Kind = TypeVar("Kind", bound=Account)

_MIN_WORDS = 8  # Two documents may well share a shorter sentence by chance.


def _wording(account: Account, quotation: Quotation) -> str:
    return folded(account.document.text[quotation.start : quotation.end])


def _age(account: Account, quotation: Quotation) -> tuple[bool, str, int]:
    return quotation.is_quoted, account.document.date or "~", account.document.number


def _is_copy(account: Account, quotation: Quotation, first: Account, own: Quotation) -> bool:
    """Whether words that stand in two documents were written once."""
    if account.document is first.document:
        return quotation.is_quoted
    if quotation.is_quoted:
        return True
    writers = {each.author and each.author.id for each in (quotation, own)}
    return len(writers) == 1 and _wording(first, own).count(" ") + 1 >= _MIN_WORDS


def group_copies(accounts: Iterable[Kind], key: Callable[[Kind], Hashable]) -> list[list[Kind]]:
    """Group the accounts that have one `key` and one sentence, each original first."""
    groups: list[list[Kind]] = []
    latest: dict[Hashable, list[Kind]] = {}
    for account in sorted(accounts, key=lambda each: _age(each, each.quotations[0])):
        own = account.quotations[0]
        name = hash((_wording(account, own), key(account)))
        group = latest.get(name)
        if group and _is_copy(account, own, group[0], group[0].quotations[0]):
            group.append(account)
        else:
            groups.append(latest.setdefault(name, [account]) if group is None else [account])
    return groups


def _source(account: Account, quotation: Quotation) -> Json:
    text, (start, end, words, page, author, _) = account.document.text, quotation
    source = {
        "document": account.document.id,
        "page": page,
        "start": start,
        "end": end,
        "text": text[start:end],
        "said_by": account.said_by and account.said_by.id,
        "author": author and author.id,
        "words": [{"start": a, "end": b, "text": text[a:b]} for a, b in words],
        "ref": None,
    }
    if isinstance(account, Telling):
        source.update(ref=account.ref, telling=account.text, status=account.status)
        source["when"] = account.when.to_json()
    elif isinstance(account, Visit):
        source.update(who=account.person.name, place=account.name)
    return source


def sources_of(accounts: Iterable[Account]) -> Json:
    """Return a row's `sources` and `copies`, the earliest documents first."""
    found: Json = {"sources": [], "copies": []}
    pairs = [(account, quotation) for account in accounts for quotation in account.quotations]
    originals: dict[str, tuple[Account, Quotation]] = {}
    seen: dict[tuple[int, int], Json] = {}
    for account, quotation in sorted(pairs, key=lambda pair: _age(*pair)):
        source = _source(account, quotation)
        if twin := seen.get(place := (account.document.number, quotation.start)):
            twin["words"] += [word for word in source["words"] if word not in twin["words"]]
            continue
        seen[place], wording = source, _wording(account, quotation) if pairs[1:] else ""
        is_copy = wording in originals and _is_copy(account, quotation, *originals[wording])
        originals.setdefault(wording, (account, quotation))
        found["copies" if is_copy else "sources"].append(source)
    return found


def review_of(accounts: Iterable[Account]) -> str | None:
    reviews = {account.review for account in accounts}
    return next((each for each in ("corrected", "confirmed") if each in reviews), None)
