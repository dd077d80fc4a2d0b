"""A stand-in for ECB+: in each split, one topic of three articles."""

_TEXTS = ["Anna sang in Paris and won", "Anna sang in Paris again", "Tom flew to Oslo"]
_HAPPENINGS = {"sang": "concert", "won": None, "flew": None}


def _article(text, topic):
    words = list(enumerate(text.split(), start=1))
    tokens = "".join(f'<token t_id="{n}" sentence="0">{word}</token>' for n, word in words)
    marks = links = ""
    for n, word in words:
        if word in _HAPPENINGS:
            marks += f'<ACTION_OCCURRENCE m_id="{n}"><token_anchor t_id="{n}"/></ACTION_OCCURRENCE>'
        if name := _HAPPENINGS.get(word):
            links += f'<CROSS_DOC_COREF note="{name}{topic}"><source m_id="{n}"/></CROSS_DOC_COREF>'
    return (
        f"<Document>{tokens}<Markables>{marks}</Markables><Relations>{links}</Relations></Document>"
    )


def write_ecb(raw, write):
    folder, index = raw / "ecb/ECB+_LREC2014", "Topic,File,Sentence Number\n"
    for topic in (1, 2, 36):
        for number, text in enumerate(_TEXTS, start=1):
            write(folder / f"ECB+/{topic}/{topic}_{number}ecb.xml", _article(text, topic))
            index += f"{topic},{number}ecb,0\n"
    write(folder / "ECBplus_coreference_sentences.csv", index)
