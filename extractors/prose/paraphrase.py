"""Turns of phrase that are respelled as plainer ones, so that no rule needs to know them."""

import re

from extractors.prose.chunks import Chunk
from extractors.prose.lexicon import Lexicon
from extractors.prose.tags import NOUN_PHRASE, VERBS

_VERBLESS = re.compile(r"(?:^|(?<=[,;:<n]))(?:(?:a{1,2}|c)(?=[po]d?[EC])|(?=pd?[EC]k?T(?:$|[,;>n])))")
_SOMEONES = re.compile(r"ba?(?:[EC]s|E)(?=$|[T,;cn]|a(?:$|[,;]))")
_BELONGS = {"is": "belongs", "are": "belongs", "was": "belonged", "were": "belonged", "been": "belonged"}
_OWNERS = {"hers": "her", "ours": "us", "theirs": "them"}
_PARTED = re.compile(rf"[{VERBS}b]d?[EC]k?(?:(?:,?n|,)d?[EC]){{0,8}}(?=[padxV])")
_CANNOT = re.compile(rf"(?:[mh]a{{0,2}}[{VERBS}xh]|ba?x)[dxka{VERBS}]{{0,3}}p")


def paraphrased(text: str, chunks: list[Chunk], lexicon: Lexicon) -> list[Chunk]:
    tags = "".join([chunk.tag for chunk in chunks])
    edits = (
        _missing_copulas(text, chunks, tags) | _belongings(chunks, tags) | _parted_verbs(text, chunks, tags, lexicon)
    )
    edits |= _needs(chunks, tags) if "without" in text else {}
    for (start, end), spelled in sorted(edits.items(), reverse=True):
        words, at = [lexicon.words[word] for word in spelled], chunks[start].start
        chunks[start:end] = [Chunk(word.tag or word.verb_tag, at, at, word) for word in words]
    return chunks


def _missing_copulas(text: str, chunks: list[Chunk], tags: str) -> dict[tuple[int, int], tuple[str, ...]]:
    """Notes leave "be" out: "Previously at Tolvex", "with Tolvex since 2020", "while at Tolvex", "ex-Tolvex"."""
    edits: dict[tuple[int, int], tuple[str, ...]] = {}
    for found in _VERBLESS.finditer(tags):
        at = found.end()
        if found.group() == "c":
            if chunks[at - 1].word.text in ("while", "whilst"):
                edits[at, at] = ("was",)
        elif found.group():
            if any(chunk.word.marks & {"former", "current", "over"} for chunk in chunks[found.start() : at]):
                edits[at, at + (tags[at] == "o")] = ("be", "at") if tags[at] == "o" else ("be",)
        elif text.startswith(("since", "from", "until"), chunks[tags.index("T", at)].start):
            edits[at, at] = ("be",)
    for at, chunk in enumerate(chunks[:-1], 1) if "x-" in text else ():
        if chunk.word.text == "ex" and tags[at] in "EC" and tags[at + 1 : at + 2] not in tuple("xkR"):
            edits[at - 1, at] = ("formerly", "at") if tags[at - 2 : at - 1] == "b" else ("formerly", "be", "at")
    return edits


def _parted_verbs(
    text: str, chunks: list[Chunk], tags: str, lexicon: Lexicon
) -> dict[tuple[int, int], tuple[str, ...]]:
    """To "take Pump over" is to take over Pump, and to "keep Pump running" is to keep running Pump."""
    edits: dict[tuple[int, int], tuple[str, ...]] = {}
    for found in _PARTED.finditer(tags):
        verb, rest = found.span()
        for end in range(min(rest + 4, len(chunks)), rest, -1):
            word = lexicon.words.get(f"{chunks[verb].word.text} {text[chunks[rest].start : chunks[end - 1].end]}")
            has_own_object = tags[end - 1] in "pV" and tags[end : end + 1] in tuple(NOUN_PHRASE)
            if word and word.verb_cues and not (word.tag or has_own_object):
                edits |= {(verb, verb + 1): (word.text,), (rest, end): ()}
                break
    return edits


def _belongings(chunks: list[Chunk], tags: str) -> dict[tuple[int, int], tuple[str, ...]]:
    """What "is Ila's" or "is hers" belongs to her."""
    edits: dict[tuple[int, int], tuple[str, ...]] = {}
    for found in _SOMEONES.finditer(tags):
        verb, end = found.span()
        said, owner = _BELONGS.get(chunks[verb].word.text), _OWNERS.get(chunks[end - 1].word.text)
        if said and (owner or tags[end - 1] == "s"):
            name = verb + 1 + (tags[verb + 1] == "a")
            edits[verb, name] = (
                *(each.word.text for each in chunks[verb + 1 : name] if "adverb" in each.word.marks),
                said,
                "to",
            )
            edits[end - 1, end] = (owner,) if owner else ()
    return edits


def _needs(chunks: list[Chunk], tags: str) -> dict[tuple[int, int], tuple[str, ...]]:
    """What "cannot start without" a thing, or "is useless without" it, needs it."""
    return {
        found.span(): ("needs",)
        for found in _CANNOT.finditer(tags)
        if chunks[found.end() - 1].word.text == "without"
        and any(each.word.marks & {"negation", "helpless"} for each in chunks[found.start() : found.end() - 1])
    }
