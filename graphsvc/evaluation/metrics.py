"""The measures, on one ranking or one set. Relevance is binary."""

from collections.abc import Hashable, Sequence, Set
from math import log2

DEPTH = 10
RANKING_METRICS = ("P@5", "R@5", "hit@1", "MRR", "nDCG@10", "all@10")
ANSWER_F1 = "answer_f1"


def ranking_scores(ranking: Sequence[str], relevant: Set[str], support: Set[str]) -> dict[str, float]:
    """`relevant` is not empty. P@5 is over five places however short the ranking is."""
    top = list(dict.fromkeys(ranking))[:DEPTH]
    hits = [rank for rank, slug in enumerate(top, 1) if slug in relevant]
    in_five = sum(rank <= 5 for rank in hits)
    ideal = range(1, min(len(relevant), DEPTH) + 1)
    return {
        "P@5": in_five / 5,
        "R@5": in_five / len(relevant),
        "hit@1": float(1 in hits),
        "MRR": 1 / hits[0] if hits else 0.0,
        "nDCG@10": _gain(hits) / _gain(ideal),
        "all@10": float(relevant | support <= set(top)),
    }


def _gain(ranks: Sequence[int]) -> float:
    return sum(1 / log2(rank + 1) for rank in ranks)


def set_scores(found: Set[Hashable], gold: Set[Hashable]) -> dict[str, float]:
    """`gold` is not empty. Finding nothing has a precision of 0, so that silence passes no threshold."""
    right = len(found & gold)
    return {
        "precision": right / len(found) if found else 0.0,
        "recall": right / len(gold),
        "f1": 2 * right / (len(found) + len(gold)),
    }


def answer_f1(found: Set[str], gold: Set[str], planned: bool) -> float:
    """Where nobody fits, only a question that was understood and has no answers scores."""
    return set_scores(found, gold)["f1"] if gold else float(planned and not found)
