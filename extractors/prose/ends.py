"""What each kind of `takes` in a rule stands for."""

from collections.abc import Callable

from msgspec.structs import replace

from extractors.prose.clauses import PAGE, UNSAID, Clause
from extractors.prose.lexicon import Change
from extractors.prose.referents import Sentence
from extractors.prose.rules import Rule
from extractors.prose.sites import End, Site
from extractors.prose.tags import NAMES, VERBS


class Taker:
    """`done` holds the sites to the left, and `sites_of` reads an earlier sentence."""

    def __init__(self, sentence: Sentence, done: list[Site], sites_of: Callable[[Sentence], list[Site]]) -> None:
        self._sentence = sentence
        self._parse = sentence.parse
        self._done = done
        self._sites_of = sites_of

    def take(self, rule: Rule, site: Site, at: int) -> list[End]:
        """`at` is where the rule's `@` stands."""
        parse, clause, said = self._parse, site.clause, site.own_clause
        name, loose, is_holder = rule.text.name, site.cue.kind in rule.text.loose, rule.text.finds == "holder"
        match rule.text.takes:
            case "list":
                found = parse.list_from(at, site.tags, parse.subjects)
                said = said or (self._naming_clause(site, at) if is_holder else None)
            case "companions":
                is_with = "accompanying" in parse.chunks[at - 1].word.marks
                found = parse.list_from(at, site.tags, parse.subjects) if is_with else []
            case "one":
                found = parse.list_from(at, site.tags, ())[:1]
            case "name":
                found = self._apposed(site, at) if is_holder else [at]
            case "subject":
                found, said = self._subject(site), clause
            case "main subject":
                is_trailing = parse.tags[site.start - 2 : site.start] == ",c"
                found = (clause.subject or []) if clause and is_trailing else parse.subject_after(site.at)
            case "matter":
                found = [PAGE] if clause and parse.is_own_matter(clause) else []
            case "antecedent":
                is_fit = clause is not None and (parse.tags[clause.start] != "r" or "piped" in rule.when)
                found = clause.antecedent if clause and is_fit else []
            case "nearest":
                found = self._only_link(site)
            case "object":
                found = self._place_of_role(site)
            case "page":
                found = self._page(site, is_holder)
            case "this page":
                found, said = [PAGE], clause
            case "sibling":
                return [replace(end, rule=name, loose=loose or end.loose) for end in self._sibling(site, is_holder)]
            case "earlier":
                return [replace(end, rule=name, loose=True) for end in self._earlier(site)]
        return [End(each, name, loose, said) for each in found] if found else []

    def _apposed(self, site: Site, at: int) -> list[int]:
        parse = self._parse
        start = parse.start_of(at)
        if parse.tags[start - 1] in "pc" and parse.tags[start - 2] == ";" and site.start > at + 1:
            return []  # "At Tolvex, a partner at Quarn said" says nothing of Tolvex
        return parse.subject_ending(at)[0] if parse.chunks[site.at].word.is_plural and at < site.start else [at]

    def _subject(self, site: Site) -> list[int]:
        parse, clause = self._parse, site.clause
        if parse.tags[site.start - 1] == "z" and (clause is None or ";" in parse.tags[clause.verb : site.at]):
            return parse.subject_after(site.at)  # "As CTO of Tolvex, she ..."
        if clause is None or (site.at != clause.verb and "seeming" in parse.chunks[clause.verb].word.marks):
            return []
        if site.start == clause.verb + 1 and parse.tags[clause.verb] == "G" and not clause.passive:
            is_entitled = "entitling" in parse.chunks[clause.verb].word.marks and clause.subject == [PAGE]
            if site.cue.kind != "noun":
                return [PAGE] if is_entitled else []
        return clause.subject or []

    def _naming_clause(self, site: Site, at: int) -> Clause | None:
        """The clause, if any, by which a role is given to the list at `at`: "the founder was Ila", "named Ila as"."""
        clause = self._parse.clause_at(at)
        if clause and (clause.verb > site.at or (at < site.at and self._parse.tags[clause.verb] in "Gh")):
            return clause
        return None

    def _only_link(self, site: Site) -> list[int]:
        """The one link of the clause that this one hangs on."""
        parse, clause = self._parse, site.clause
        links = [at for at in range(site.start) if parse.chunks[at].is_link]
        return (
            links if len(links) == 1 and clause and links[0] < clause.verb and parse.tags[site.start - 1] == "c" else []
        )

    def _page(self, site: Site, is_holder: bool) -> list[int]:
        """The page, if it is known to be of a type that this end takes."""
        relation = self._sentence.context.lexicon.schema.relations[site.cue.relation]
        types = relation.sources if is_holder != site.cue.inverse else relation.targets
        node = self._sentence.block.subject
        return [PAGE] if node.type_known and node.type in (types or relation.loose_types) else []

    def _place_of_role(self, site: Site) -> list[int]:
        """Where a role is held when the clause says so: "joined Tolvex as CTO", "Tolvex, where she is CTO"."""
        parse, clause = self._parse, site.clause
        if clause is None or "seeming" in parse.chunks[clause.verb].word.marks:
            return []
        tags = parse.tags
        if clause.antecedent and tags[clause.start] == "r":
            return clause.antecedent
        if (tags[clause.verb] == "G" and not clause.passive) or tags[clause.verb] == "h":
            return clause.subject or []
        stated = [each for each in self._done if each.at == clause.verb and tags[each.at] in VERBS]
        if found := [end.at for each in stated for end in each.others if clause.verb < end.at < site.at]:
            return [max(found)]
        if site.start > 2 and tags[site.start - 1] in "zp" and tags[name := parse.before_aside(site.start - 2)] == "E":
            opener = parse.start_of(name) - 1
            if opener == clause.verb or (opener > clause.verb and parse.chunks[opener].word.text in ("at", "for")):
                return [name]  # "served Tolvex as CTO", "carried the pager for Tolvex as an SRE"
        fronted = tags.rfind(";", 0, clause.start) + 1
        is_fronted = tags[fronted : clause.start] in ("pE,", "pE") and parse.chunks[fronted].word.text == "at"
        return [fronted + 1] if is_fronted else []

    def _sibling(self, site: Site, is_holder: bool) -> list[End]:
        """The same end of the role before this one in a list of roles."""
        parse, clause = self._parse, site.clause
        roles = [each for each in self._done if each.cue.kind in ("role", "title") and each.at < site.at]
        if roles and roles[-1].clause is clause:
            before = roles[-1].at
            if is_holder and before + 1 < site.start and parse.tags[site.at + 1] in NAMES:
                return []  # "CEO Ila and CTO Oren"
            ends = [end for each in roles if each.at == before for end in (each.holders if is_holder else each.others)]
            return list({end.at: end for end in ends if end.at < before or end.rule == "fragment"}.values())
        before_role = parse.tags[max(0, site.start - 3) : site.start]
        is_listed = "n" in before_role or (
            before_role.endswith("x,") and "p" not in parse.tags[clause.verb if clause else 0 : site.start]
        )
        if is_holder and clause and parse.tags[clause.verb] == "b" and is_listed:
            return [End(each, clause=clause) for each in clause.subject or []]  # "is forty and an advisor to"
        return []

    def _earlier(self, site: Site) -> list[End]:
        """An unsaid object is the last one that this relation had in the sentence, else the page, else just before."""
        for before in reversed(self._done):
            if before.cue.relation == site.cue.relation and before.at < site.at and before.others:
                return (before.others if before.cue.inverse == site.cue.inverse else before.holders)[-1:]
        if self._page(site, is_holder=False):
            return [End(PAGE)]
        sentence, previous = self._sentence, self._sentence.previous
        if sentence.links:
            return []
        if site.cue.kind == "verb" and previous and len(previous.links) == 1:
            stated = [each for each in self._sites_of(previous) if each.cue.relation == site.cue.relation]
            ends = [end for each in stated for end in each.others if end.at >= 0 and end.sentence is None]
            if linked := [end.at for end in ends if previous.parse.chunks[end.at].is_link]:
                return [End(linked[0], sentence=previous)]
        return [End(UNSAID)] if site.cue.change is Change.ENDS and sentence.block.date else []
