"""Two named pages in one question: two conditions, one relation with both, or a tie to be checked."""

from collections.abc import Iterator

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.readings import Join, Link, Reading
from graphsvc.retrieval.planning.wording import Wording

_LISTING = {"and", "or", "but", "nor", "plus", "as"}
_MAX_PARTS = 6


def join_readings(wording: Wording, first: Reading, second: Reading) -> Iterator[tuple[float, Reading]]:
    """The ways to read two neighbouring phrases as one, each with its cost."""
    if (first.parts and first.links) or (second.parts and second.links):
        return
    if len(first.parts) + len(second.parts) >= _MAX_PARTS:
        return
    gap = wording.texts[first.right : second.left]
    listed = not _LISTING.isdisjoint(gap) or "," in wording.words[first.right].gap
    if (first.bare and second.bare) or (
        first.mention and second.mention and first.mention.pages == second.mention.pages
    ):
        return
    if not first.bare and not second.bare:
        if "or" in gap:
            yield 0.1, Reading.joining(Join.ANY, first, second, first.types | second.types)
        elif shared := first.types & second.types:
            yield 0.1, Reading.joining(Join.ALL, first, second, shared)
        return
    name, phrase = (first, second) if first.bare else (second, first)
    model = phrase if not phrase.parts else phrase.parts[0 if first.bare else -1]
    origin = model.mention
    adjacent = origin is not None and (origin.start == model.left if first.bare else origin.end == model.right)
    if listed and adjacent and origin and wording.ends.reach(model.links[0].move, name.types) if model.links else False:
        # The second name stands in the place of the first: "attended A and B".
        echo = name._replace(types=phrase.types, links=model.links)
        pair = (echo, phrase) if first.bare else (phrase, echo)
        cost = 0.05 * len(model.links) + 0.2 * (name.types != {origin.pages[0].type})
        yield cost, Reading.joining(_listing(wording, first, second, model), *pair, phrase.types)
    if name.types <= phrase.types and not phrase.parts:
        if wording.yes_or_no or wording.asks in ("when", "how"):
            yield 0, Reading.joining(Join.ALL, first, second, name.types)
        elif wording.asker is None and not listed:
            yield 0.3, Reading.joining(Join.ALL, first, second, name.types)
    if wording.texts[wording.before_word(name.left)] in english.PREPOSITIONS - {"with"} or not gap:
        for move, types, rarity in wording.ends.unspoken(name.types, phrase.types):
            tied = name._replace(types=types, links=(Link(move, name.left, types, None),))
            yield 0.6 + rarity, Reading.joining(Join.ALL, *((tied, phrase) if first.bare else (phrase, tied)), types)


def _listing(wording: Wording, first: Reading, second: Reading, model: Reading) -> Join:
    """Whether "A and B" wants what the two have in common, or what either has."""
    gap = wording.texts[first.right : second.left]
    phrase = second if first.bare else first
    if "or" in gap or (Mark.EITHER in wording.marks) or ("and" not in gap and "or" in wording.texts):
        return Join.ANY
    if phrase.parts:
        return phrase.join
    if wording.marks & {Mark.BOTH, Mark.TOGETHER, Mark.SAME, Mark.NOT, Mark.PAST, Mark.EVER} or "also" in wording.texts:
        return Join.ALL
    # Few people hold two posts at once, so "who works at A and B" asks for both lists.
    link = model.links[0]
    noun = link.sense is None or link.sense.noun
    return (
        Join.ANY if (noun or wording.ends.relation(link.move.relation).can_end) and not wording.yes_or_no else Join.ALL
    )
