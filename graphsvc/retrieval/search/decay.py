"""Lower scores for older pages."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date

import msgspec

from graphsvc.config.retrieval import DecayConfig
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, NodeRow
from graphsvc.index.indexer import PageFilter
from graphsvc.index.when import is_date
from graphsvc.retrieval.search.filters import path_prefix
from graphsvc.retrieval.search.options import Decay

CommitTimes = Callable[[Collection[str]], Mapping[str, float]]  # when each page was last committed, in epoch seconds
_DAY_SECONDS = 24 * 3600


def decay_settings(configured: DecayConfig, asked: bool | Decay | None) -> DecayConfig:
    if isinstance(asked, Decay):
        stated = {key: value for key, value in msgspec.structs.asdict(asked).items() if value is not None}
        return msgspec.structs.replace(configured, enabled=True, **stated)
    return configured if asked is None else msgspec.structs.replace(configured, enabled=asked)


def decay_factors(
    graph: Graph, nodes: Iterable[NodeRow], settings: DecayConfig, commit_times: CommitTimes | None
) -> dict[int, float]:
    """For the nodes that decay. Age is in whole days, from the node's date, else its last commit, else its mtime."""
    included = PageFilter(tuple(map(path_prefix, settings.include)) or ("",))
    excluded = PageFilter(tuple(map(path_prefix, settings.exclude)))
    decaying = [node for node in nodes if included.covers(node.page) and not excluded.covers(node.page)]
    undated = {node.page for node in decaying if not is_date(node.date or "")}
    saved = graph.db.execute(
        "SELECT slug, mtime_ns / 1e9 FROM json_each(?) CROSS JOIN files ON slug = value", (json_list(undated),)
    )
    changed = dict(saved) | dict(commit_times(undated) if commit_times and undated else {})
    factors = {}
    for node in decaying:
        if node.date and is_date(node.date):
            days = (date.today() - date.fromisoformat((node.date + "-01-01")[:10])).days
        else:
            days = int(time.time() - changed[node.page]) // _DAY_SECONDS
        factors[node.id] = 0.5 ** (max(days, 0) / settings.half_life_days)
    return factors
