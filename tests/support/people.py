"""A few invented texts, laid out as GUM, LitBank and GAP are."""

from itertools import count

from spacy_temporal.corpora.splits import split_by_name

_GUM = [
    "Anna\tEntity=(1-person)",
    "sang\t_",
    "her\tEntity=(2-object(1-person)",
    "song\tEntity=2)",
]
_SAMPLE = '" I am late , " said Anna .\nHer brother _ did _ n\'t wait in Oslo .\n'
_MENTIONS = [
    ("0\t1\t0\t1\tI\tPER", "Anna-0"),
    ("0\t7\t0\t7\tAnna\tPER", "Anna-0"),
    ("1\t0\t1\t0\tHer\tPER", "Anna-0"),
    ("1\t0\t1\t1\tHer brother\tPER", "brother-1"),
    ("1\t8\t1\t8\tOslo\tGPE", "Oslo-2"),
]
_GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "{}-1\tAnna thanked Maria, and then she left.\tshe\t29\tAnna\t0\tTRUE\tMaria\t13\tFALSE\t-\n"
)


def write_coreference(raw, write):
    words = "".join(f"{n}\t{word}\n" for n, word in enumerate(_GUM, 1))
    for split in ("train", "dev", "test"):
        name = next(name for n in count() if split_by_name(name := f"GUM_{n}") == split)
        write(raw / f"gum/dep/{name}.conllu", words)
    write(raw / "gum/dep/GUM_news_crane.conllu", words)
    rows = (
        f"MENTION\tT{n}\t{mention}\tNOM\nCOREF\tT{n}\t{entity}\n"
        for n, (mention, entity) in enumerate(_MENTIONS)
    )
    labels = "".join(rows)
    for number in range(21):
        write(raw / f"litbank/coref/tsv/{number}_brat.txt", _SAMPLE)
        write(raw / f"litbank/coref/tsv/{number}_brat.ann", labels)
    for split in ("development", "validation", "test"):
        write(raw / f"gap/gap-{split}.tsv", _GAP.format(split))
