"""Dates and tenures in their usual spellings."""

import pytest

from extractors.dates import Tenure, day_first_in, find_dates, parse_date, read_tenure


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2024-03-01T10:00:00Z", "2024-03-01"),
        ("2024/3/1", "2024-03-01"),
        ("20240301", "2024-03-01"),
        ("Fri, 1st of March 2024", "2024-03-01"),
        ("MARCH 1, 2024", "2024-03-01"),
        ("01.03.2024", "2024-03-01"),
        ("2024年3月1日", "2024-03-01"),
        ("25/03/24", "2024-03-25"),
        ("Sept. 2024", "2024-09"),
        ("Q3 2024", "2024"),
        ("2024-02-30", None),
        ("about 2024 apples", None),
    ],
)
def test_a_value_keeps_its_precision(text, value):
    assert parse_date(text) == value


def test_an_ambiguous_date_is_a_year_until_the_page_settles_it():
    [span] = find_dates("on 03/04/2021")
    assert (span.value, span.ambiguous) == ("2021", True)
    assert parse_date("03/04/2021", day_first_in("and 25/04/2021")) == "2021-04-03"
    assert parse_date("03/04/2021", day_first_in("and 04/25/2021")) == "2021-03-04"
    assert day_first_in("25/04/2021 and 04/25/2021") is None


def test_amounts_and_codes_are_no_dates():
    assert find_dates("$2020, 1,2019, 2021%, ZRV2022, #2023 and 2019.5") == []


@pytest.mark.parametrize(
    ("text", "tenure"),
    [
        ("(2019-2022)", Tenure("2019", "2022", True)),
        ("1998–03", Tenure("1998", "2003", True)),
        ("Jan 2020 to present", Tenure("2020-01")),
        ("between 2001 and 2004", Tenure("2001", "2004", True)),
        ("until May 2026", Tenure(None, "2026-05", True)),
        ("former", Tenure(ended=True)),
        ("seed round, 2021", Tenure()),
    ],
)
def test_a_note_gives_its_tenure(text, tenure):
    assert read_tenure(text) == tenure
