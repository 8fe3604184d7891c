"""A page's sentences, parsed when needed, and whom their pronouns and descriptions mean."""

import re
from collections.abc import Iterator

from msgspec import Struct

from extractors.blocks import Block, Link
from extractors.model import Form, Ref
from extractors.prose.chunks import Chunk, read_chunks
from extractors.prose.clauses import PAGE, UNSAID, Clause, Kind, Parse
from extractors.prose.context import Context
from extractors.prose.tagging import settle_tags
from extractors.schema import DEFAULT_TYPE

_PERSONS = {
    "he": "he him his himself",
    "she": "she her herself",
    "it": "it its itself",
    "they": "they them their",
    "we": "we us our",
    "i": "i me my",
}
_PERSON_OF = {form: person for person, forms in _PERSONS.items() for form in forms.split()}
_OWNER = re.compile(r"E,?n$")
_LETTERS = re.compile(r"[a-z]+")
_LOOKBACK = 3

# Stands for the one such tie that the page's subject has, until `history.py` finds it.
UNSAID_REF = Ref(Form.NAME)


class Sentence(Struct):
    context: Context
    block: Block
    start: int
    text: str
    links: list[Link]
    previous: "Sentence | None"
    first: "Sentence | None"  # of the block, and None on that one, which leaves no cycle to collect
    follows_link: bool  # one of the two sentences before it has a link
    _parse: Parse | None = None
    _refs: dict[int, list[Ref]] = {}

    @property
    def parse(self) -> Parse:
        if self._parse is None:
            lexicon = self.context.lexicon
            own_noun = self.block.subject.title.rpartition(" ")[2].lower()
            chunks = read_chunks(self.text, self.start, self.links, lexicon, self.context.names)
            self._parse = Parse(self.text, settle_tags(self.text, chunks, lexicon, own_noun))
        return self._parse

    def refs(self, at: int, depth: int = 0) -> list[Ref]:
        """Whom the chunk at a position means. Empty if that is unclear."""
        if at == PAGE:
            return [self.block.subject.ref]
        if at == UNSAID:
            return [UNSAID_REF]
        chunk = self.parse.chunks[at]
        if chunk.ref:
            return [chunk.ref]
        if depth > _LOOKBACK:  # a long run of "he" or "it" goes back to what the paragraph opened with
            return self._opening_subject(_PERSON_OF.get(chunk.word.text, "it"))
        if depth:
            return self._refer(at, chunk, depth)
        if at not in self._refs:
            self._refs[at] = self._refer(at, chunk, depth)
        return self._refs[at]

    def _opening_subject(self, person: str) -> list[Ref]:
        parse = (self.first or self).parse
        subject = next((clause.subject or [] for clause in parse.clauses if clause.kind is Kind.MAIN), [])
        refs = [ref for at in subject if at >= 0 and (ref := parse.chunks[at].ref)]
        return refs if len(refs) == 1 and self._may_be(refs[0], person) else []

    def _refer(self, at: int, chunk: Chunk, depth: int) -> list[Ref]:
        node = self.block.subject
        own = [node.ref]
        allowed = self.context.lexicon.pronouns(node.type)
        person = _PERSON_OF.get(chunk.word.text)
        if chunk.word.types:
            if node.type in chunk.word.types or self.text[chunk.start : chunk.start + 4].lower() == "this":
                return own
            return self._thing(at, depth, chunk.word.types) or ([UNSAID_REF] if node.type_known else own)
        if chunk.word.text in ("there", "here"):
            is_place = "we" in allowed
            is_near = not is_place or any(each.is_link for each in self.parse.chunks[: max(0, at - 4)])
            nearest = self._thing(at, depth, set()) if chunk.word.text == "there" and is_near else []
            return nearest or (own if is_place else [])
        if person is None:
            return own if chunk.word.text in ("this", "this one") else []
        if person == "we":
            is_own = self.context.is_first_person or "they" not in allowed
            return own if person in allowed and is_own else []
        if person == "i":
            return (
                own
                if person in allowed and self.context.own_pronouns == {"i"} and not self.context.names_itself
                else []
            )
        fits_page = person in allowed or not node.type_known
        if person in ("he", "she"):
            return self._someone(at, depth, person, fits_page and self.context.is_own(person))
        if self.parse.tags[at - 1 : at + 2] == "zEs" and self.parse.tags[at - 2] == "E":
            clause = self.parse.clause_at(at)
            is_naming = clause is not None and self.parse.tags[clause.verb] in "Gh"  # "named Ila as its CTO"
            owners = (clause.subject or []) if clause and is_naming else [at - 2]  # "joined Tolvex as their CTO"
            return [ref for each in owners if each < at for ref in self.refs(each, depth + 1)]
        if person == "they":
            topic = self._topic(at, depth, person)
            is_group = len(topic) > 1 or (bool(topic) and not fits_page)
            return topic if is_group else own if fits_page and (node.type_known or not topic) else topic
        return self._it(at, depth, fits_page)

    def _someone(self, at: int, depth: int, person: str, fits_page: bool) -> list[Ref]:
        own = [self.block.subject.ref]
        topic = self._topic(at, depth, person)
        chunks = self.parse.chunks[:at]
        named = [each.ref for each in chunks if each.ref and self._looks_like(each.ref, person)]
        if fits_page and not (named and {"he", "she"} <= self.context.own_pronouns):
            is_other = len(topic) == 1 and self._looks_like(topic[0], person) and not self._is_object(topic[0], at)
            return topic if is_other else own
        if named and not set(topic) & set(named):
            return named[-1:]
        if len(topic) == 1 and topic != own:
            return topic
        candidates = (ref for ref in self._mentions(at) if ref not in own and self._may_be(ref, person))
        if opening := [
            ref for ref in self._opening_subject(person) if ref not in own and self._looks_like(ref, person)
        ]:
            return opening
        if nearest := next(candidates, None):
            return [nearest]
        later = self.parse.subject_after(at)  # "During her years at Tolvex, Ila ..."
        return [ref for each in later if each != PAGE and (ref := self.parse.chunks[each].ref)]

    def _is_object(self, ref: Ref, at: int) -> bool:
        """In "Oren is who she reports to", she is not Oren."""
        clause = self.parse.predicate_of(at)
        return clause is not None and any(self.parse.chunks[each].ref == ref for each in clause.antecedent if each >= 0)

    def _it(self, at: int, depth: int, fits_page: bool) -> list[Ref]:
        own = [self.block.subject.ref]
        parse = self.parse
        clause = parse.clause_at(at)
        if parse.tags[at + 1] == "s" and (owner := _OWNER.search(parse.tags, max(0, at - 3), at)):
            return self.refs(owner.start(), depth + 1)  # "Tolvex and its parent"
        linked = [each.ref for each in parse.chunks[:at] if each.is_link and each.ref]
        if parse.tags[at + 1] == "s" and self.block.subject.type == DEFAULT_TYPE:  # a mere note owns little
            later = [ref for each in parse.subject_after(at) if each >= 0 and (ref := parse.chunks[each].ref)]
            if linked or later:
                return linked[-1:] or later
        if not fits_page:
            topic = self._topic(at, depth, "it") if parse.tags[at + 1] == "s" else []
            return topic if len(topic) == 1 and topic != own else self._thing(at, depth, set())
        is_object = at not in parse.subjects and parse.tags[at + 1] != "s"
        if is_object:  # "Ila joined Tolvex and later ran it"
            earlier = (each for each in range(at - 1, -1, -1) if parse.chunks[each].is_link)
            found = next((each for each in earlier if each not in parse.subjects), None)
            is_own_clause = clause is not None and found is not None and found > clause.verb
            is_acting = clause is not None and any(
                parse.chunks[each].word.text == "we" for each in clause.subject or [] if each >= 0
            )
            is_own = self.block.subject.type_known and not (
                is_acting and "we" in self.context.lexicon.pronouns(self.block.subject.type)
            )
            return own if found is None or is_own_clause or is_own else self.refs(found)
        topic = self._topic(at, depth, "it")
        is_thing = len(topic) == 1 and topic[0].form is not Form.NAME and self._may_be(topic[0], "it")
        return topic if is_thing and not (self.block.subject.type_known and self._looks_like(topic[0], "she")) else own

    def _thing(self, at: int, depth: int, types: set[str]) -> list[Ref]:
        """The nearest name before that is not the page's own, and not the subject that acts on it."""
        own = self.block.subject.ref
        clause = self.parse.clause_at(at)
        actors = [] if at in self.parse.subjects or not clause else clause.subject or []
        excluded = {own, *(self.parse.chunks[each].ref for each in actors if each != PAGE)}
        if at in self.parse.subjects:
            topic = self._topic(at, depth, "it")
            if len(topic) == 1 and topic[0] != own and self._may_be(topic[0], "it"):
                return topic
        for ref in self._mentions(at):
            hint = self._type_hint(ref)
            if ref not in excluded and ref.form is not Form.NAME and self._may_be(ref, "it"):
                if types and self._is_school(ref) and "schooling" not in self.parse.chunks[at].word.marks:
                    continue
                return [ref] if not (hint and types) or hint in types else []
        return []

    def _is_school(self, ref: Ref) -> bool:
        words = map(self.context.lexicon.words.get, _LETTERS.findall(ref.stem.lower()))
        return any(word and "schooling" in word.marks for word in words)

    def _topic(self, at: int, depth: int, person: str) -> list[Ref]:
        """The latest subject before `at` that the pronoun could stand for."""
        for sentence in self._recent():
            parse = sentence.parse
            for clause in reversed(parse.clauses):
                subject = clause.subject or []
                if clause.kind is not Kind.MAIN or not subject or (sentence is self and max(subject) >= at):
                    continue
                if sentence is self and subject == [PAGE] and clause.verb > at:
                    continue
                said = _PERSON_OF.get(parse.chunks[subject[0]].word.text) if subject[0] != PAGE else None
                if said not in (None, person):
                    continue
                if person in ("he", "she") and sentence._is_namesake(subject[0]):
                    return []
                refs = [ref for each in subject for ref in sentence.refs(each, depth + 1)]
                if not said and sentence._mentions_page(person, clause):
                    return []  # "Mira hired her. She ..."
                if len(refs) != 1 or person == "they" or self._may_be(refs[0], person):
                    return refs
        return []

    def _is_namesake(self, at: int) -> bool:
        """Whether a name is written just as a part of the page's own is, so that a pronoun may well skip it."""
        chunk = self.parse.chunks[at]
        return at >= 0 and chunk.is_link and self.text[chunk.start : chunk.end] in self.block.subject.title.split()

    def _mentions_page(self, person: str, clause: Clause) -> bool:
        """Whether a clause about somebody else also uses this pronoun, which then keeps its meaning."""
        same = {person, "this"} if person == "it" else {person}
        words = [chunk.word.text for chunk in self.parse.chunks[clause.start : clause.end] if chunk.tag == "E"]
        return person != "they" and any(_PERSON_OF.get(word, word) in same and word != "its" for word in words)

    def _recent(self) -> Iterator["Sentence"]:
        sentence: Sentence | None = self
        for _ in range(_LOOKBACK):
            if sentence:
                yield sentence
                sentence = sentence.previous

    def _mentions(self, at: int) -> Iterator[Ref]:
        for sentence in self._recent():
            chunks = sentence.parse.chunks[:at] if sentence is self else sentence.parse.chunks
            yield from (chunk.ref for chunk in reversed(chunks) if chunk.ref and chunk.tag == "E")

    def _type_hint(self, ref: Ref) -> str | None:
        """A link's folder hints at its type. That guides pronouns and decides nothing else."""
        if ref.form is Form.SELF:
            return self.block.subject.type if self.block.subject.type_known else None
        folder = ref.folder
        return (self.context.lexicon.schema.type_named(folder) or folder) if folder.strip(".") else None

    def _looks_like(self, ref: Ref, person: str) -> bool:
        """Whether there is a sign that the name is a person's, and not only none against it."""
        if self._type_hint(ref):
            return self._may_be(ref, person)
        words = ref.name.split()
        known = self.context.lexicon.words
        return 2 <= len(words) <= 3 and all(word[0].isupper() and word.lower() not in known for word in words)

    def _may_be(self, ref: Ref, person: str) -> bool:
        hint = self._type_hint(ref)
        if hint:
            return person in self.context.lexicon.pronouns(hint)
        return person not in ("he", "she") or ref.form is not Form.NAME or " " in ref.name
