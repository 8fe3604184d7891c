"""From the best reading of a question to its plan."""

from msgspec.structs import replace

from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.leftovers import Leftovers, denied_among
from graphsvc.retrieval.planning.mentions import CERTAIN, Mention
from graphsvc.retrieval.planning.plan import MAX_STARTS, Branch, Candidate, Form, Plan
from graphsvc.retrieval.planning.readings import Join, Link, Reading
from graphsvc.retrieval.planning.step_dates import Field, StepDates
from graphsvc.retrieval.planning.tenses import Tenses
from graphsvc.retrieval.planning.times import Moment
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.planning.words import spelled
from graphsvc.retrieval.ranges import day_before, limits_of
from graphsvc.retrieval.walk_steps import Repeat, Step

_MAX_CANDIDATES = 20
_FOR_GOOD = {"ex", "former", "longer", "anymore"}
_TO_THE_END = {Mark.TRANSITIVE, Mark.FINAL}


class Draft:
    def __init__(self, wording: Wording, reading: Reading, left: Leftovers, when: str | None) -> None:
        self._wording = wording
        self._reading = reading
        self._links = reading.all_links
        self._denials_of_conditions = set(denied_among(wording, reading, left.required).values())
        self._plan = Plan(when=when or "now", form=form_of(wording))
        self._dates = StepDates(
            wording, reading, [each for each in wording.moments if not reading.covers(each.end - 1)]
        )
        self._tenses = Tenses(wording, reading, self._dates.held, when)
        self._repeats = self._repeated()
        self._spanning = self._bound()
        self._times = {link: self._when(link) for link in self._links}
        times = set(self._times.values()) - {None}
        self._plan.when = (times.pop() if len(times) == 1 else None) or self._plan.when

    def plan(self) -> Plan | None:
        plan, reading = self._plan, self._reading
        parts = reading.parts or (reading,)
        if any(part.parts for part in parts):
            return None
        denied = [part for part in parts if self._denied(part, parts)]
        wanted = sorted((part for part in parts if part not in denied), key=lambda part: part.bare)
        branches = [self._branch(part) for part in wanted]
        plan.without = [self._branch(part) for part in denied]
        if branches:
            plan.start, plan.steps = branches[0].start, branches[0].steps
        elif len(reading.types) == 1:
            [plan.type] = reading.types
        else:
            return None
        for branch in branches[1:]:
            if reading.join is Join.ALL:
                plan.also.append(branch)
            elif branch.steps == plan.steps:
                plan.start = list(dict.fromkeys(plan.start + branch.start))
            else:
                plan.plus.append(branch)
        if reading.parts:
            plan.then = [self._step(link) for link in reading.links]
            plan.type = plan.type or (None if reading.links else reading.only)
        if reading.role and reading.links:
            self._require(reading.role)
        if reading.checks and self._wording.asker is None:
            plan.form = "yes_no"
        if self._dates.excepted and (walks := [each for each in branches if each.steps]):
            again = _limited(str(self._links[-1].move), "ever", None, self._dates.excepted)
            plan.without.append(Branch(walks[-1].start, [*walks[-1].steps[:-1], again]))
        self._leave_out(wanted)
        if plan.when == "past" and len(self._links) == 1 and _FOR_GOOD.intersection(self._wording.texts):
            plan.without.append(Branch(plan.start, [Step(str(self._links[0].move), "now")]))  # who came back
        return plan

    def _require(self, role: Link) -> None:
        """A step that the answers can take to any page at all, or that they cannot."""
        limits = self._dates.limits(role)
        when = "ever" if limits or (role.sense and role.sense.noun) else self._tenses.when(role) or "ever"
        branches = self._plan.without if self._denial_of(role) else self._plan.also
        branches.append(Branch([], [_limited(str(role.move.reversed), when, None, limits)]))

    def _denial_of(self, role: Link | None) -> list[int]:
        before = range(max(0, role.at - 2), role.at) if role else ()
        return [at for at in before if self._wording.words[at].mark is Mark.NOT]

    def _branch(self, chain: Reading) -> Branch:
        assert chain.mention is not None
        lead_in = [Step(each, "ever") if self._plan.when == "past" else each for each in chain.mention.steps]
        steps: list[str | Step] = [*lead_in, *(self._step(link, chain.mention) for link in chain.links)]
        mention = chain.mention
        # Beside another condition, "at the board meeting" is any of the meetings so called.
        if self._reading.parts and not chain.bare and mention.type in self._wording.ends.events:
            mention = replace(mention, several=mention.cost > CERTAIN)
        return Branch(starts_of(self._wording, mention, self._plan), steps)

    def _step(self, link: Link, name: Mention | None = None) -> str | Step:
        text = f"{link.move}{self._repeats.get(link.at, '')}"
        own = name and self._tenses.own_date(link, name)
        when = own or self._times[link] or ("ever" if self._plan.when == "past" else None)  # a founding never ends
        reached = self._wording.ends.far_types(link.move)
        only = None if reached == {link.only} else link.only
        step = _limited(text, None if when == self._plan.when else when, only, self._dates.limits(link, name))
        return text if step == Step(text) else step

    def _when(self, link: Link) -> str | None:
        when = self._tenses.when(link)
        is_dated = self._dates.limits(link) or (self._spanning and link == self._links[-1])
        return "ever" if when and is_dated and when != "past" else when

    def _denied(self, part: Reading, parts: tuple[Reading, ...]) -> bool:
        """Whether a "not" stands in this part, or between it and the part before."""
        wording = self._wording
        if self._plan.form == "yes_no" or not {"anymore", "longer", "more"}.isdisjoint(wording.texts[part.left :]):
            return False
        if sum(other.mention == part.mention for other in parts) > 1:  # "founded but does not work at X"
            span = range(max(0, part.links[-1].at - 3), part.links[-1].at)
        else:
            span = range(max((other.right for other in parts if other.right <= part.left), default=0), part.right)
        return any(
            wording.words[at].mark is Mark.NOT and wording.asking(at) and not self._reading.covers(at)
            for at in span
            if at not in self._denial_of(self._reading.role) and at not in self._denials_of_conditions
        )

    def _repeated(self) -> dict[int, Repeat]:
        wording, ends = self._wording, self._wording.ends
        newer = [link for link in self._links if link.move.relation in ends.successions and not link.move.forward]
        repeats = {link.at: Repeat.TO_END for link in newer if wording.current or wording.marks & _TO_THE_END}
        looping = [link for link in self._links if link.at not in repeats and ends.reach(link.move, link.types)]
        for at, word in enumerate(wording.words):
            if word.mark is Mark.TRANSITIVE and looping:
                nearest = self._tenses.link_for(at)
                repeats[(nearest if nearest and nearest in looping else looping[-1]).at] = Repeat.ANY
        return repeats

    def _bound(self) -> bool:
        """Set the plan's limits of time, and say whether it has any."""
        wording, plan = self._wording, self._plan
        for moment in self._dates.of_answers:
            set_date(plan, moment)
        plan.before = next((each.pages[0].slug for each in wording.before), plan.before)
        plan.after = next((each.pages[0].slug for each in wording.after), plan.after)
        for at, word in enumerate(wording.words):
            if word.mark in (Mark.LATEST, Mark.EARLIEST) and wording.asking(at) and not self._repeats:
                link = self._tenses.link_for(at)
                if link == self._links[-1] and not self._reading.covers(at):
                    plan.pick = "latest" if word.mark is Mark.LATEST else "earliest"
        asks_dates = wording.asks in ("when", "how") and self._reading.checks
        return asks_dates or any((plan.dated, plan.before, plan.after, plan.pick))

    def _leave_out(self, parts: list[Reading]) -> None:
        """The pages that a question names are not its answers, and "other" also rules out those on the way."""
        wording, plan = self._wording, self._plan
        stays = Repeat.TO_END in self._repeats.values() and not wording.marks & _TO_THE_END
        checked = {page.slug for part in parts if part.bare and part.mention for page in part.mention.pages}
        returns = any(mention.type in link.types for mention in self._reading.mentions for link in self._links)
        avoid = [slug for branch in plan.branches for slug in branch.start if returns and not stays]
        beside = [each for each in wording.companions if not self._reading.covers(each.start)]
        avoid += [page.slug for each in (*wording.avoided, *beside) for page in each.pages]
        plan.avoid = [slug for slug in dict.fromkeys(avoid) if slug not in checked][:MAX_STARTS]
        if wording.marks & {Mark.OTHER, Mark.EXCEPT} and len(parts) == 1:
            links = parts[0].links
            if len(links) > 2 and links[-1].move == links[-2].move.reversed:
                plan.without.append(Branch(plan.start, plan.steps[:-2]))


def _limited(step: str, when: str | None, only: str | None, limits: dict[Field, str]) -> Step:
    return Step(step, limits.get("when", when), only, limits.get("dated"), limits.get("ended"))


def form_of(wording: Wording) -> Form:
    return "count" if Mark.COUNT in wording.marks else "yes_no" if wording.yes_or_no else "list"


def set_date(plan: Plan, moment: Moment) -> None:
    match moment.bound:
        case "before":
            plan.before = limits_of(moment.value)[0]
        case "after":
            plan.after = limits_of(moment.value)[1]
        case "since":
            plan.after = day_before(moment.value)
        case _:
            plan.dated = moment.value


def starts_of(wording: Wording, mention: Mention, plan: Plan) -> list[str]:
    """The page that is named. If the name fits several, none: they are added to the plan's candidates."""
    if len(mention.pages) == 1 or mention.several:
        return [page.slug for page in mention.pages]
    name = mention.name or spelled(wording.words[mention.start : mention.end])
    found = [Candidate(name, page.slug, page.title, page.type) for page in mention.pages[:_MAX_CANDIDATES]]
    plan.candidates += [each for each in found if each not in plan.candidates]
    return []
