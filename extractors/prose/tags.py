"""The kinds of chunk. Each is one character, so that a sentence is a string that patterns can read."""

TAGS = {
    "entity": "E",  # a link, a name that the page links elsewhere, or a pronoun
    "capital": "C",  # any other run of capitalised words
    "word": "x",
    "transparent": "k",  # a noun that leaves the name beside it in charge: "the Platform team"
    "role": "R",
    "noun": "N",  # one that names a relation: "stake", "degree"
    "time": "T",
    "determiner": "d",
    "possessive": "s",
    "be": "b",
    "have": "h",
    "modal": "m",
    "adverb": "a",
    "becoming": "B",
    "naming": "G",
    "leading": "L",
    "having": "H",
    "completing": "F",
    "raising": "U",
    "listing": "I",
    "other": "V",
    "of": "o",
    "by": "y",
    "as": "z",
    "to": "t",
    "preposition": "p",
    "own": "Q",  # the preposition that the cue at hand was declared with
    "including": "i",
    "citing": "j",
    "and": "n",
    "comma": ",",
    "opening": "<",
    "closing": ">",
    "colon": ":",
    "but": ";",
    "subordinator": "c",
    "relative": "w",
    "whose": "W",
    "where": "r",
    "quote": '"',
}

NAMES = "EC"
NOUNS = "ECxkRN"
NOUN_PHRASE = NOUNS + "ds"
VERBS = "BGLHFUIV"
AUXILIARIES = "bhm"
PREPOSITIONS = "oyztp"
