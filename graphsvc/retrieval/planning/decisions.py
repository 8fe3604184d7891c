"""Decisions are asked for by topic or by date more often than by name, and the newest in a line is the one that holds."""

from collections import Counter

from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.mentions import Mention, Named
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.planning.words import spelled
from graphsvc.retrieval.search import find, standing
from graphsvc.retrieval.vectors import Vectors
from graphsvc.retrieval.walk_steps import Repeat

_MIN_COVERAGE = 0.3
_MIN_SIMILARITY = 0.33
_ABOUT = {"on", "about", "regarding", "around", "for", "to", "re", "concerning", "of", "that", "over"}


def succession_step(wording: Wording, *, newer: bool, repeat: Repeat = Repeat.TO_END) -> str | None:
    names = [name for name, relation in wording.ends.schema.relations.items() if relation.succession]
    return "|".join(("<" if newer else ">") + name for name in names) + repeat if names else None


def find_topic(graph: Graph, wording: Wording, vectors: Vectors | None, *, implied: bool = False) -> Mention | None:
    """The decision that a phrase such as "our policy on backups" or "where did we land on backups" stands for.

    With `implied`, no word need say that a decision is meant, as in "how do we take backups now?".
    """
    kinds = wording.ends.records & wording.ends.used_types
    words = wording.words
    if not kinds or any(each.sure and each.cost < 0.2 and each.pages[0].type in kinds for each in wording.mentions):
        return None
    nouns = [
        cue
        for cue in (*wording.cues, wording.head)
        if cue and any(each.type in kinds for each in cue.namings) and not cue.guessed
    ]
    nouns = [cue for cue in nouns if not words[cue.end - 1].text.endswith("s")]
    nouns = [cue for cue in nouns if all(other.start != cue.end for other in nouns)][:1]
    spoken = any(word.plain in english.SPEAKERS and wording.asking(at) for at, word in enumerate(words))
    settled = [
        at
        for at, word in enumerate(words)
        if not word.named and word.stem in english.SETTLING and not wording.wants_somebody
        if spoken or wording.texts[wording.after_word(at + 1)] in ("on", "about", "regarding")
    ]
    current = bool(wording.marks & {Mark.NOW, Mark.LATEST})
    anchors = [at for cue in nouns for at in range(cue.start, cue.end)] + settled
    topical = not {"on", "about", "regarding"}.isdisjoint(wording.texts) and wording.asks in ("where", "what")
    hinted = spoken + current + topical > 1 and not wording.wants_somebody
    if not (hinted and not anchors if implied else anchors):
        return None
    topic = _topic_words(wording, anchors, bool(settled) or not anchors)
    if not topic:
        return None
    text = spelled([words[at] for at in topic])
    hits = find(graph, text, vectors, types=kinds, limit=5)
    hits = [hit for hit in hits if hit.coverage >= _MIN_COVERAGE or (hit.similarity or 0) >= _MIN_SIMILARITY]
    if not hits or not (anchors or {hit.id for hit in hits} & {hit.id for hit in find(graph, text, vectors, limit=3)}):
        return None
    # Each decision in a line speaks for the topic of the whole line.
    lines = {
        node: each.successor.id if each.successor else node
        for node, each in standing(graph, [hit.id for hit in hits]).items()
    }
    votes: Counter[int] = Counter()
    for hit in hits:
        votes[lines[hit.id]] += (hit.coverage + (hit.similarity or 0) + 10 * hit.score) * (
            0.25 if lines[hit.id] in votes else 1
        )
    best = max(hits, key=lambda hit: votes[lines[hit.id]])
    node = graph.nodes([best.id])[best.id]
    span = [*topic, *anchors]
    while (
        (end := max(span) + 1) < len(words)
        and words[end].plain in english.PREPOSITIONS
        and wording.after_word(end + 1) < 0
    ):
        span.append(end)
    page = Named(node.slug, node.id, node.title, node.type, node.date)
    return Mention(min(span), max(span) + 1, (page,), 0, True, _steps(wording))


def _topic_words(wording: Wording, anchors: list[int], whole: bool) -> list[int]:
    """After "decision on", or just before "decision"; or with `whole`, all that the question says."""
    words, texts = wording.words, wording.texts
    content = [at for at, word in enumerate(words) if word.content and at not in anchors]
    if whole:
        return [at for at in content if wording.asking(at)] or content
    first, last = min(anchors), max(anchors)
    verbs = {
        cue.at
        for cue in wording.cues
        for sense in cue.senses
        if sense.cost <= 0.3 and not sense.noun and _of_records(wording, sense.move.relation)
    }
    if texts[last + 1] in _ABOUT and not (
        texts[last + 1] in ("that", "of") and not wording.marks & {Mark.NOW, Mark.LATEST}
    ):
        topic = [at for at in content if at > last and words[at].clause == words[last].clause]
        return (
            topic[:-1]
            if len(topic) > 1
            and topic[-1] in verbs
            and texts[wording.before_word(first)] in english.BE
            and english.is_past(texts[topic[-1]])
            else topic
        )
    topic = []
    for at in range(first - 1, -1, -1):
        if (at not in content or (at in verbs and words[at].gap != "-")) and words[at + 1].gap != "-":
            break
        topic.insert(0, at)
    if not topic and wording.marks & {Mark.NOW, Mark.LATEST} and not any(each.sure for each in wording.mentions):
        return [at for at in content if at not in verbs]
    return topic


def _of_records(wording: Wording, name: str) -> bool:
    relation = wording.ends.relation(name)
    return relation.succession or not wording.ends.records.isdisjoint(relation.sources)


def _steps(wording: Wording) -> tuple[str, ...]:
    """From the decision that matched to the one in its line that is meant."""
    newest = succession_step(wording, newer=True)
    replaces = any(
        wording.ends.relation(sense.move.relation).succession and sense.cost <= 0.1 and wording.words[cue.at].content
        for cue in wording.cues
        for sense in cue.senses
    )
    if not newest or replaces:
        return ()
    if Mark.EARLIEST in wording.marks:
        return (succession_step(wording, newer=False) or "",)
    if Mark.PAST in wording.marks and Mark.NOW not in wording.marks:
        return newest, succession_step(wording, newer=False, repeat=Repeat.ONCE) or ""
    return (newest,)
