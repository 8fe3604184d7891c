"""Runs and qrels in TREC's format, so that other tools can check a score."""

import re
from urllib.parse import quote

from graphsvc.evaluation.report import Report


def trec_files(report: Report) -> dict[str, str]:
    """Text by file name. Questions with no answers are left out, as they are from the ranking metrics."""
    attempts = [each for each in report.attempts if each.question.answers]
    if not attempts:
        return {}
    gold = {_word(each.question.id): dict.fromkeys(each.question.answers) for each in attempts}
    qrels = (f"{question} 0 {_word(slug)} 1\n" for question, slugs in gold.items() for slug in slugs)
    files = {f"{report.suite}.qrels": "".join(qrels)}
    for arm in report.arms:
        # TREC tools sort by score and ignore the rank, so the score restates the order.
        files[f"{report.suite}.{arm}.run"] = "".join(
            f"{_word(each.question.id)} Q0 {_word(slug)} {rank} {1 / rank:.6f} {arm}\n"
            for each in attempts
            if each.arm == arm
            for rank, slug in enumerate(each.results, 1)
        )
    return files


def _word(name: str | int) -> str:
    return re.sub(r"[\s%]", lambda space: quote(space[0]), str(name))
