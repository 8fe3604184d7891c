"""From a question to a plan."""

from extractors.names import name_words
from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning.plan import Plan


def plan_question(graph: Graph, question: str, when: str | None) -> Plan | None:
    words = name_words(question).split()
    spans = [" ".join(words[first:last]) for first in range(len(words)) for last in range(first + 1, len(words) + 1)]
    for span in sorted(spans, key=len, reverse=True):
        for slug, kind in graph.db.execute(
            "SELECT slug, type FROM names JOIN nodes ON id = node WHERE words = ? ORDER BY slug", (span,)
        ).fetchall():
            rest = {word[:4] for word in words if word not in span.split()}
            for name, relation in graph.schema.relations.items():
                if name[:4] in rest:
                    step = (">" if kind in relation.sources and words[0] != "who" else "<") + name
                    return Plan(sentence=f"{slug} {step}", start=[str(slug)], steps=[step], when=when or "now")
    return None
