"""Settling the tags that depend on a word's neighbours: "leads" the verb against "leads" the noun."""

import re
from itertools import pairwise

from extractors.prose.chunks import EDGE, NO_WORD, Chunk
from extractors.prose.inflect import VerbForm
from extractors.prose.lexicon import Lexicon, Word
from extractors.prose.paraphrase import paraphrased
from extractors.prose.tags import NOUNS, VERBS

_SUBJECT_PRONOUNS = frozenset(("he", "she", "we", "they", "i"))
_PREDICATE = re.compile(r"(?:^|[bBz]|[EC],)a?d[xC]{0,3}$")
_SETTLED = "oyztpn,<>:;wbh"
_JOB_ENDINGS = {"at": ("er", "or", "ist", "ian"), "with": ("logist",), "for": ("logist",)}
_GOES_ON = NOUNS + "o"
_THIS = Word("this")
_SOME_VERB = Word("", verb_tag="V", form=VerbForm.PRESENT)
_INSIDE_TITLE = re.compile(r"R(?=[Cx]{1,2}R)|[dsbz][xk]{1,2}n(?=x{1,3}R)")
_PAST = VerbForm.PAST | VerbForm.PARTICIPLE


def settle_tags(text: str, chunks: list[Chunk], lexicon: Lexicon, own_noun: str) -> list[Chunk]:
    """`own_noun` is the last word of the page's title, by which "the pilot" means the page "Valve Pilot"."""
    settled: list[Chunk] = []
    last = EDGE  # the nearest chunk before that is no adverb
    for chunk, following in pairwise([*chunks, EDGE]):
        word, tag = chunk.word, chunk.tag
        if tag in "CT" or chunk.ref or (tag in _SETTLED and not word.verb_tag):
            pass
        elif word is NO_WORD:
            if following.tag == "p" and _is_job(text, chunk, settled, following.word.text):
                chunk.tag, chunk.word = "R", lexicon.words["specialist"]
            elif _must_be_verb(last) or (last.tag in "ECw" and _is_third_person(text, chunk, last, settled)):
                chunk.tag, chunk.word = "V", _SOME_VERB
        elif word.text in ("'d", "’d") and following.word.form & VerbForm.PARTICIPLE:
            chunk.tag, chunk.word = "h", lexicon.words["had"]
        elif word.text == "since" and last.tag == "h":
            chunk.tag = "a"
        elif word.text == "see" and last.tag in ",<;:" and following.tag == "E":
            chunk.tag = "j"
        elif word.text in ("there", "here") and _takes_place(settled) and following.tag != "p":
            settled.append(Chunk("p", chunk.start, chunk.start, lexicon.words["at"]))
            chunk.tag = "E"
        elif tag == "s":
            if not _settle_apostrophe(text, chunk, last, following, lexicon):
                continue
        elif "possessor" in word.marks and _is_owned(chunk, following):
            settled.append(chunk)
            chunk = Chunk("s", chunk.end, chunk.end)
        elif word.text in ("get", "gets", "got") and following.tag in "dE":
            chunk.tag = "H"
        elif word.verb_tag and tag not in "bh" and _is_verb(chunk, last, following):
            if not (_is_modifier(chunk, settled, following) or _is_described(text, chunk, settled)):
                chunk.tag = word.verb_tag
        elif tag == "x" and not word.verb_tag and _must_be_verb(last):
            chunk.tag, chunk.word = "V", _SOME_VERB
        elif tag == "a" and last.tag in "ds" and last.word.text != "this":
            chunk.tag = "x"
        elif tag == "d" and word.text in ("both", "all", "each") and last.tag in "ECkbhw":
            chunk.tag = "a"
        elif tag == "d" and word.text == "all" and following.tag == "o":
            chunk.tag, chunk.word = "k", lexicon.words["rest"]
        if last.tag == "d" and last.word.text == "this" and chunk.tag not in NOUNS + "a":
            last.tag = "E"
        if following is EDGE and word.text == "this":
            chunk.tag = "E"
        if tag == "T" and last.tag in "ds" and following.tag in NOUNS:
            chunk.tag = "x"  # "the 2011 takeover"
        if last.tag in "RN" and chunk.tag in "RN" and last is settled[-1]:
            last.tag = "x"  # in "lead investor" only the last noun counts
        settled.append(chunk)
        if chunk.tag != "a":
            last = chunk
    return paraphrased(text, _with_descriptions(text, _with_long_titles(settled), own_noun), lexicon)


def _is_job(text: str, chunk: Chunk, settled: list[Chunk], preposition: str) -> bool:
    """Whether an unknown word is spelled and placed as a job title is: "is a pastry decorator at"."""
    if not text.endswith(_JOB_ENDINGS.get(preposition, ()), 0, chunk.end):
        return False
    return _PREDICATE.search("".join([each.tag for each in settled[-6:]])) is not None


def _takes_place(settled: list[Chunk]) -> bool:
    """Whether a "there" that comes next is where something is done: "works there", "runs sales there"."""
    chunk = next((each for each in reversed(settled[-3:]) if each.tag != "x"), EDGE)
    cues = [cue for cue in chunk.word.verb_cues + chunk.word.noun_cues if cue.takes_object or chunk is settled[-1]]
    return chunk.tag != "b" and any("at" in cue.prepositions and cue.kind != "state" for cue in cues)


def _is_owned(possessor: Chunk, following: Chunk) -> bool:
    """Tell "her team" from "hired her"."""
    is_noun = following.tag in NOUNS and "particle" not in following.word.marks
    return possessor.word.text != "her" or is_noun or following.word.text in ("first", "then", "most")


def _is_modifier(verb: Chunk, settled: list[Chunk], following: Chunk) -> bool:
    """Whether a participle only describes a noun: "visiting professor", "a wholly owned unit"."""
    if verb.word.form & VerbForm.GERUND:
        is_action = verb.word.verb_tag in "BG" or verb.word.lemma in ("be", "play")
        return following.tag == "R" and not following.word.is_plural and not is_action
    if not verb.word.form & _PAST or following.tag not in NOUNS:
        return False
    opener = next((each for each in reversed(settled[-4:]) if each.tag != "x"), EDGE)
    if not settled:
        return following.tag == "R" and "plan" in verb.word.marks  # "Proposed owner"
    is_adverbial = settled[-1].tag == "x" and settled[-1].word.tag == "a"
    return is_adverbial or (following.tag == "R" and (opener.tag == "s" or opener.word.text in ("a", "an")))


def _is_described(text: str, verb: Chunk, settled: list[Chunk]) -> bool:
    """Whether a bare verb is the noun that ends a phrase: "her early work in oils"."""
    if verb.word.form != VerbForm.BASE or len(settled) < 2 or settled[-1].tag != "x":
        return False
    is_singular = settled[-2].tag == "s" or settled[-2].word.text in ("a", "an")
    return is_singular and text[settled[-1].end - 1] != "s"


def _with_long_titles(chunks: list[Chunk]) -> list[Chunk]:
    """Keep "Chief Revenue Officer" and "sales and marketing lead" in one phrase each."""
    for found in _INSIDE_TITLE.finditer("".join([chunk.tag for chunk in chunks])):
        chunks[found.end() - 1].tag = "x"
    return chunks


def _settle_apostrophe(text: str, chunk: Chunk, last: Chunk, following: Chunk, lexicon: Lexicon) -> bool:
    """Tell "Ila's team" from "Ila's a partner". False if the mark is only a quote."""
    if chunk.word.text in "'’":
        return text[last.start : last.end].endswith("s") and following.tag in NOUNS
    if (
        "pronoun" in last.word.marks
        or last.tag in "wra"
        or following.tag in "dbp"
        or "negation" in following.word.marks
    ):
        chunk.tag, chunk.word = "b", lexicon.words["is"]
    return True


def _is_verb(chunk: Chunk, last: Chunk, following: Chunk) -> bool:
    word, form = chunk.word, chunk.word.form
    expects_verb = last.tag in "mw" or last.word.text in _SUBJECT_PRONOUNS or last.word.text in ("do", "does", "did")
    if chunk.tag not in NOUNS:  # "back", "like"
        return bool(form & VerbForm.PARTICIPLE and last.tag == "b" and following.tag in "p;,n") or (
            bool(form & VerbForm.BASE)
            and (expects_verb or (last.ref is not None and following.is_link))
            and following.tag in "ECd"
        )
    if expects_verb or ("doubting" in word.marks and following.tag in "wE" and last.tag != "s"):
        return True
    if last.tag in "ds":
        return last.word.text == "this" and bool(form & (VerbForm.PRESENT | VerbForm.PAST))
    if form == VerbForm.PARTICIPLE and not word.lemma and last.tag in "xoptz":  # "the best part of"
        return False
    is_noun = chunk.tag != "x"
    has_object = following.tag in "dE"
    if form & _PAST and not (last.tag in "opz" and following.tag in "xk"):
        return not is_noun or last.tag in "b,;"
    if form & VerbForm.PRESENT:
        if is_noun and (last.tag in "xRN" or following.tag in "ob"):
            return has_object and last.tag == "x"
        return last.tag in NOUNS + "n,;:<>T"
    if form & VerbForm.GERUND:
        if is_noun or "guessed" in word.marks:
            return (
                last.tag == "b" or (last.tag in "c,;pyET" and has_object) or (last.tag == "E" and following.tag in "pt")
            )
        return last.tag not in "xRN" or following.tag not in "xkRN"
    has_preposition = following.tag != "o" and any(following.word.text in cue.prepositions for cue in word.verb_cues)
    if is_noun:
        takes_object = following.tag == "d" or (following.tag == "E" and (word.tag == "k" or not following.ref))
        return (last.tag == "t" and (has_object or has_preposition)) or (
            last.tag in "ECn" and (takes_object or has_preposition)
        )
    if last.tag in "ECkxR>":  # a plural subject, or a longer noun such as "the Tolvex finance team"
        return has_object or has_preposition or (last.tag in "EC" and following.tag in "Ca,;")
    return last.tag in "n,;:t" or last.word.lemma == "help"


def _must_be_verb(last: Chunk) -> bool:
    """Whether only a verb can come next."""
    return last.tag == "m" or last.word.text in _SUBJECT_PRONOUNS


def _is_third_person(text: str, chunk: Chunk, last: Chunk, settled: list[Chunk]) -> bool:
    """Whether an unknown word after a name or "who" is its verb."""
    if text[chunk.end - 1] != "s":
        return False
    before = next((each.tag for each in reversed(settled[-4:]) if each is not last and each.tag != "a"), ";")
    return last.tag == "w" or before not in VERBS + "oyztpb"


def _with_descriptions(text: str, chunks: list[Chunk], own_noun: str) -> list[Chunk]:
    """Make "the company" one chunk, which refers back as a pronoun does."""
    padded, merged = [*chunks, EDGE, EDGE, EDGE], 0
    for at in [at for at, chunk in enumerate(chunks) if chunk.word.text in ("the", "this")]:
        size = 3 if "emphatic" in padded[at + 1].word.marks else 2
        opener, noun, following = padded[at], padded[at + size - 1], padded[at + size]
        if following.tag in _GOES_ON and "pronoun" not in following.word.marks:
            continue
        if noun.word.types:
            word = noun.word if noun.tag in "kR" and opener.tag == "d" else None
        else:
            word = _THIS if noun.tag in "xR" and text[noun.start : noun.end] == own_noun else None
        if word:
            chunks[at - merged : at - merged + size] = [Chunk("E", opener.start, noun.end, word)]
            merged += size - 1
    return chunks
