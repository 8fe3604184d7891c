"""Telling whether a reading has missed a question's main verb, and so answers some other question."""

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.english import is_inflected, is_past
from graphsvc.retrieval.planning.readings import Reading
from graphsvc.retrieval.planning.wording import Wording


def unread_verb(wording: Wording, reading: Reading, left: list[int]) -> int | None:
    """The main verb, if it is among the words that are `left`."""
    if wording.asker is not None:
        first = wording.after_word(wording.head.end if wording.head else wording.asker + 1)
    elif wording.yes_or_no:
        first = next(at for at, word in enumerate(wording.words) if wording.asking(at) and not word.mark)
    else:
        return None
    left = [at for at in left if not wording.words[at].capital]
    if wording.texts[first] in english.DO:
        return _after_subject(wording, reading, left, first)
    auxiliary = wording.texts[first] in english.AUXILIARIES
    while wording.texts[first] in english.HAVE:
        first = wording.after_word(first + 1)
    if first in left and first < reading.right:
        return first if _takes_reading_as_object(wording, reading, first) else None
    outer = reading.links[-1] if reading.links else None
    if wording.head and auxiliary and outer and (not outer.sense or (outer.sense.cost and outer.at == wording.head.at)):
        return next((at for at in left if is_past(wording.texts[at]) or wording.texts[at].endswith("ing")), None)
    return None


def _after_subject(wording: Wording, reading: Reading, left: list[int], auxiliary: int) -> int | None:
    """ "Did" wants a verb in its plain form, after the subject."""
    words = wording.words
    verbs = [link.at for link in reading.all_links if link.sense and not link.sense.noun and link.at > auxiliary]
    if any(not words[at].function and not is_inflected(words[at].text) for at in verbs):
        return None
    return next((at for at in left if at >= reading.right and not words[at - 1].function), None)


def _takes_reading_as_object(wording: Wording, reading: Reading, at: int) -> bool:
    words, texts = wording.words, wording.texts
    onward = next(each for each in range(at, reading.right) if reading.covers(each))
    between = texts[at + 1 : onward]
    if any(text in english.RELATIVES or text == "and" for text in between):
        return False
    if reading.links and (outer := reading.links[-1]).sense:
        if outer.sense.stative and not words[outer.at].function:
            return False
        if outer.at >= onward and not any(word.content for word in words[onward : outer.at]):
            # "Who provided backing to X" is read by its noun, but "who sued the backers of X" is not.
            return outer.sense.noun and between == ["the"] and texts[outer.at + 1] == "of"
    # After "which", an unknown word before an auxiliary is a noun.
    noun = not wording.wants_somebody and not wording.head and texts[at + 1] in english.AUXILIARIES
    adjective = wording.asks == "which" and any(cue.start == at + 1 for cue in wording.nouns)
    return is_inflected(texts[at]) and not noun and not adjective
