"""The closed classes of words that shape an entry."""

# Verbs that leave the news to their noun: "paid a visit", "the meeting was held".
LIGHT = set("begin commence do give happen have hold make occur pay start take".split())
