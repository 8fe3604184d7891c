"""Questions to try, made from a vault's own pages and kept only if they are understood and answered."""

from extractors.model import Role
from extractors.names import name_words
from extractors.schema import UNTYPED
from graphsvc.index.graph import Graph
from graphsvc.index.when import When
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.ends import Ends, ends_of
from graphsvc.retrieval.planning.lexicon import spelled_out
from graphsvc.retrieval.planning.planner import plan_question
from graphsvc.retrieval.planning.running import run_plan
from graphsvc.retrieval.walk_steps import Move

_RELATIONS = 6
_PAGES_TRIED = 3
_TWO_STEPS = 2


def example_questions(graph: Graph) -> list[str]:
    ends = ends_of(graph)
    usual: dict[str, tuple[str, str]] = {}
    for name, source, target in graph.db.execute(
        "SELECT type, source_type, target_type FROM signatures WHERE edges > 0 AND type != ?"
        " ORDER BY edges DESC, type, source_type, target_type",
        (UNTYPED,),
    ):
        usual.setdefault(name, (source, target))
    # Each way is a move with the types at its near and far ends.
    ways = [
        way
        for name, (source, target) in list(usual.items())[:_RELATIONS]
        for way in ((Move(name, False), target, source), (Move(name, True), source, target))
    ]
    simple: dict[str, str] = {}
    chained: dict[str, str] = {}
    for move, near, far in ways:
        titles, noun = _titles(graph, move, near), _noun(ends, move)
        if move.relation not in simple and (noun or move.forward):
            simple |= _first_answered(graph, [_question(ends, move, far, title) for title in titles], [move])
        for onward, start, end in ways if noun and move.forward else ():
            fresh = onward.relation not in (*chained, move.relation) and len(chained) < _TWO_STEPS
            if fresh and start == far and _noun(ends, onward):
                questions = [_question(ends, onward, end, f"{title}'s {noun}") for title in titles]
                chained |= _first_answered(graph, questions, [move, onward])
    return [*simple.values(), *chained.values()]


def _noun(ends: Ends, move: Move) -> str | None:
    """What the pages that a move leads to are called."""
    relation = ends.relation(move.relation)
    roles = relation.inverse_roles if move.forward else relation.roles
    words = name_words(move.relation).split()
    if roles or not ends.is_own(move.relation) or not move.forward or not words or words[-1] in english.PREPOSITIONS:
        return next(iter(roles), None)
    return " ".join(word for word in words if word not in english.FUNCTION_WORDS)


def _question(ends: Ends, move: Move, far: str, subject: str) -> str:
    asker = "Who" if far in ends.persons else "What"
    if noun := _noun(ends, move):
        noun = noun if move.forward else f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
        return f"{asker} {'are' if noun.endswith('s') else 'is'} the {noun} of {subject}?"
    phrase = next(spelled_out(ends.relation(move.relation).phrases), f"be {name_words(move.relation)}")
    return f"{asker} is {subject} {phrase[3:]}?" if phrase.startswith("be ") else f"{asker} does {subject} {phrase}?"


def _titles(graph: Graph, move: Move, kind: str) -> list[str]:
    """Of the first pages that have such an edge, if their titles are short."""
    rows = graph.db.execute(
        f"SELECT title FROM nodes WHERE type = ? AND role = '{Role.CONTENT}' AND length(title) BETWEEN 3 AND 50"
        f" AND EXISTS (SELECT 1 FROM edges WHERE"
        f" {'source' if move.forward else 'target'} = id AND edges.type = ? AND {When().sql()}) ORDER BY slug LIMIT +?",
        (kind, move.relation, _PAGES_TRIED),
    )
    return [title for (title,) in rows]


def _first_answered(graph: Graph, questions: list[str], moves: list[Move]) -> dict[str, str]:
    """The question under its last relation, if any."""
    for question in questions:
        plan = plan_question(graph, question, None, None).plan
        steps = [step if isinstance(step, str) else step.step for step in plan.steps] if plan else []
        if plan and steps == list(map(str, moves)) and run_plan(graph, plan, None).paths:
            return {moves[-1].relation: question}
    return {}
