"""An invented sample of travel-places and of the two corpora of toponyms."""

_TRAVEL = "We\tO\nleft\tO\nSan\tB-LOCATION\nRemo\tI-LOCATION\n,\tO\nglad\tO\n.\tO\n\n"
_ARTICLE = """<articles><article><text>Rain fell on Oslo and on Wexbury.</text><toponyms>
<toponym><start>12</start><{name}>Oslo</{name}>{oslo}</toponym>
<toponym><start>25</start><{name}>Wexbury</{name}>{oslo}</toponym>
<toponym><start>0</start><{name}>Rain</{name}></toponym>
</toponyms></article></articles>"""
_FILES = {
    **{f"travel-places/NER_Travel/{split}.txt": _TRAVEL * 2 for split in ("train", "test")},
    "toponyms/data/Corpora/lgl.xml": _ARTICLE.format(
        name="phrase", oslo="<gaztag><lat>59.9</lat><lon>10.7</lon></gaztag>"
    ),
    "toponyms/data/GWN.xml": _ARTICLE.format(
        name="extractedName", oslo="<latitude>59.9</latitude><longitude>10.7</longitude>"
    ),
}


def write_places(raw):
    for name, text in _FILES.items():
        (raw / name).parent.mkdir(parents=True, exist_ok=True)
        (raw / name).write_text(text, encoding="utf-8")
