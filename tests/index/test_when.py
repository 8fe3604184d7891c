import pytest

from graphsvc.index.when import encode_periods, holds
from graphsvc.records import Period

LEFT_AND_BACK = [Period("2019-03", "2021", True), Period("2024-06-10")]


@pytest.mark.parametrize(
    ("periods", "matching", "not_matching"),
    [
        (LEFT_AND_BACK, ["now", "past", "2019", "2021-12-31", "2024-06"], ["2019-02", "2022", "2024-06-09"]),
        ([Period(ended=True)], ["past", "ever", "1999"], ["now"]),
        ([Period(until="2031-05", ended=True)], ["now", "2031"], ["past", "2031-06"]),
        ([Period(until="2030", ended=True)], ["past"], ["now"]),
        ([Period(until="2030")], ["now"], ["past"]),
        ([Period(since="2030-08")], ["ever", "2030"], ["now", "past"]),
    ],
)
def test_which_times_match(periods, matching, not_matching):
    times = matching + not_matching
    assert [time for time in times if holds(encode_periods(periods), time, "2030-07-01")] == matching
