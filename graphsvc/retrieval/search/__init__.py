"""The reading list: text, vector and graph ranks, fused, with the pages that are still current first."""

from graphsvc.retrieval.search.filters import allowed
from graphsvc.retrieval.search.finding import Hit, find
from graphsvc.retrieval.search.options import ARMS, Arm, Decay, Filters, Range, SearchOptions
from graphsvc.retrieval.search.reading import Leads, look_ahead, reading_list
from graphsvc.retrieval.search.results import Related, Result
from graphsvc.retrieval.search.succession import Standing, standing

__all__ = [
    "ARMS",
    "Arm",
    "Decay",
    "Filters",
    "Hit",
    "Leads",
    "Range",
    "Related",
    "Result",
    "SearchOptions",
    "Standing",
    "allowed",
    "find",
    "look_ahead",
    "reading_list",
    "standing",
]
