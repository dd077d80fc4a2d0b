"""Who was where: from pairs of a person and a mention of a place, to visits with dates."""
