"""The part of a question that asks: its question word, its clause, and the noun that says what the answers are."""

from msgspec.structs import replace

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.mentions import Mention
from graphsvc.retrieval.planning.sentence import NOWHERE, Sentence

_PHRASE_WORDS = 4
_STAND_INS = english.SOMEBODY | english.THINGS | {"those"}


def find_asker(sentence: Sentence, cues: list[Cue]) -> int | None:
    """The question word: of the last clause that has one, the first that does not open a relative clause."""
    found: dict[int, int] = {}
    for at, text in enumerate(sentence.texts):
        if text in english.INTERROGATIVES and not _is_relative(sentence, cues, at):
            # "Find who founded it, and tell me which meetings they were at."
            anew = "and" in sentence.texts[max(0, at - 3) : at] and text == "which"
            if anew or sentence.words[at].clause not in found:
                found[sentence.words[at].clause] = at
    return found[max(found)] if found and not _goes_on(sentence, cues, max(found)) else None


def _goes_on(sentence: Sentence, cues: list[Cue], clause: int) -> bool:
    """Whether a later clause only asks for more: "Which firm did Ila found? List its investors."."""
    later = [at for at, word in enumerate(sentence.words) if word.clause > clause and word.content]
    nouns = {cue.at for cue in cues if cue.noun and sentence.texts[cue.start - 1] in english.POSSESSIVES}
    return any(at in nouns for at in later) and len(later) <= 2


def find_clause(sentence: Sentence, cues: list[Cue], asker: int | None) -> int | None:
    """The clause that asks. None if no clause stands out, as in a fragment or a command."""
    if asker is not None:
        return sentence.words[asker].clause
    openings: dict[int, str] = {}
    for word in sentence.words:
        if word.mark is not Mark.PADDING:
            openings.setdefault(word.clause, word.plain)
    inverted = next((clause for clause, text in openings.items() if text in english.AUXILIARIES), None)
    cued = {sentence.words[cue.at].clause for cue in cues if sentence.words[cue.at].content}
    return inverted if inverted in cued or not cued else None


def is_yes_or_no(sentence: Sentence, clause: int | None) -> bool:
    texts = [word.plain for word in sentence.words if word.clause == clause and word.mark is not Mark.PADDING]
    return bool(texts) and (texts[0] in english.BE | english.DO | english.HAVE or "whether" in texts or "if" in texts)


def find_head(sentence: Sentence, cues: list[Cue], mentions: list[Mention], asker: int) -> Cue | None:
    """The noun after the question word, with all its meanings as a noun: "which *services* ..."."""
    head = None
    if sentence.texts[asker] in ("when", "where"):
        head = next((cue for cue in cues if cue.at == asker and cue.namings), None)
    elif sentence.texts[asker] in ("which", "what") or sentence.texts[asker + 1] == "many":
        head = _last_noun(sentence, cues, mentions, asker + 1)
    if head is None:
        return None
    same = [cue for cue in cues if (cue.start, cue.end) == (head.start, head.end)]
    senses = tuple(sense for cue in same for sense in cue.senses if sense.noun)
    return replace(head, senses=senses, namings=tuple(naming for cue in same for naming in cue.namings))


def _last_noun(sentence: Sentence, cues: list[Cue], mentions: list[Mention], start: int) -> Cue | None:
    head = None
    for at in range(start, min(len(sentence.words), start + _PHRASE_WORDS)):
        word = sentence.words[at]
        if word.named or (word.function and not word.mark) or (head and at > head.end):
            break
        if head and at < head.end:
            continue
        if head and sentence.plural(at - 1) and any(each.start == at + 1 for each in mentions):
            break  # "which people call Ila ..."
        here = [cue for cue in cues if cue.at == at]
        nouns = [cue for cue in here if cue.namings or (cue.noun and not head)]
        # "What funds Tolvex" and "which firms fund it" have a verb here.
        ends = [at + 1, *(cue.end for cue in here if cue.verb and at > start)]
        has_object = head or any(each.start == sentence.after_word(end) for each in mentions for end in ends)
        if nouns and not (has_object and any(cue.verb for cue in here)):
            head = max(nouns, key=lambda cue: (cue.end, not cue.guessed))
        elif not word.mark and not all(cue.guessed for cue in here):
            break
    return head


def _is_relative(sentence: Sentence, cues: list[Cue], at: int) -> bool:
    words, texts = sentence.words, sentence.texts
    if texts[at] not in english.RELATIVES or at == 0 or words[at - 1].clause != words[at].clause:
        return False
    noun = at - 1 - (texts[at - 1] in english.PREPOSITIONS and at > 1)
    if words[noun].mark or "," in words[noun + 1].gap or sentence.after_word(at + 1) == NOWHERE:
        return False
    if texts[noun] in _STAND_INS:
        return True
    if texts[at] == "which" and any(cue.at == at + 1 and cue.noun for cue in cues):
        return False
    if any(cue.namings and cue.end == noun + 1 for cue in cues):
        return True
    article = noun
    while article >= 0 and words[article].content and not words[article].named and noun - article < _PHRASE_WORDS:
        article -= 1
    verb = any(cue.at == noun and not cue.noun for cue in cues)
    return article < noun and texts[article] in english.ARTICLES and not (verb and article < noun - 1)
