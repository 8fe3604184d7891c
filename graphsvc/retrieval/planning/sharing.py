"""Words that say that two pages share a third, so that one cue stands for a step there and a step back."""

from typing import NamedTuple

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.wording import Wording


class Sharing(NamedTuple):
    """What each way to take the cue costs."""

    once: float
    there_and_back: float
    names_middle: bool = False  # "the same manager" is who is shared, where "co-founders" are those who share
    passive: bool = False  # "funded by the same people"
    verbs_only: bool = False  # "works with Ila", but not "the firm with Ila"


def sharing_of(wording: Wording, cue: Cue, left: int) -> Sharing | None:
    """For a cue beside a phrase that starts at `left`."""
    words, texts = wording.words, wording.texts
    if not (wording.may_share or words[cue.at].stem.startswith("co")):
        return None
    near = [at for at in range(max(0, cue.start - 3), cue.start) if words[at].mark is Mark.SAME]
    if near and not any(word.content for word in words[near[-1] : cue.start]):
        if cue.end < left and texts[cue.end] in ("of", "in", "between") and "and" in texts[left:]:
            return None  # "the common investors of A and B" are each one step away
        if texts[near[-1]] == "fellow" and texts[cue.end] in english.PREPOSITIONS:
            return Sharing(0, 0.1)  # "fellow guests at X"
        return Sharing(0.8, 0, names_middle=texts[near[-1]] != "fellow")
    if "same" in texts[cue.start : cue.end]:
        return Sharing(0.8, 0, passive=True)
    if texts[cue.end : cue.end + 2] == ["in", "common"]:
        return Sharing(0.8, 0, names_middle=True)
    accompanied = (wording.text_before(left) == "with" and any(each.start == left for each in wording.mentions)) or (
        cue.start > left and "with" in texts[cue.end :]
    )
    stem = words[cue.at].stem
    if texts[cue.start - 1] == "co" or (stem.startswith("co") and stem[2:] in wording.lexicon.stems):
        return Sharing(0.6 * (texts[left - 1] == "with"), 0.1)
    owned = wording.text_before(cue.start) == "whose" or "their" in texts[cue.start : cue.end]
    if owned and "also" in texts[cue.end : left]:  # "books whose editors also worked on X"
        return Sharing(0, 0)
    if Mark.TOGETHER in wording.marks and (accompanied or "together" not in texts):
        return Sharing(0.5 * accompanied, 0.1)
    return Sharing(0, 0.3, verbs_only=True) if accompanied or Mark.SAME in wording.marks else None
