"""When ties held, from tense, dates and timelines."""

import pytest

SUMMARY = "Ila is an engineer at [[Tolvex]] and reports to [[Oren Vask]].\n\n## Timeline\n\n"


@pytest.mark.parametrize(
    ("text", "timing"),
    [
        ("She works at [[Tolvex]].", ""),
        ("She no longer works at [[Tolvex]].", "ended"),
        ("She doesn't work at [[Tolvex]] any more.", "ended"),
        ("She used to work at [[Tolvex]].", "ended"),
        ("Her time at [[Tolvex]] ended in 2023.", "until 2023"),
        ("She was a designer at [[Tolvex]].", "ended"),
        ("A former engineer at [[Tolvex]].", "ended"),
        ("Ex-[[Tolvex]].", "ended"),
        ("She hasn't worked at [[Tolvex]] since 2020.", "until 2020"),
        ("She has worked at [[Tolvex]] since March 3, 2020.", "since 2020-03-03"),
        ("In May 2020 she was named CTO of [[Tolvex]].", "since 2020-05"),
        ("Engineer at [[Tolvex]] (2019–22).", "2019 to 2022"),
        ("She was at [[Tolvex]] from 2019 until she retired in June 2022.", "2019 to 2022-06"),
        ("She moved from [[Tolvex]] to [[Quarn]] in 2021.", "until 2021"),
        ("She joined [[Tolvex]] in 2015, left in 2018 and rejoined in 2021.", "2015 to 2018; since 2021"),
        ("She was an intern at [[Tolvex]]. Now she is CTO of [[Tolvex]].", ""),
        ("She left [[Tolvex]] but later rejoined.", ""),
        ("She joined [[Tolvex]] on 03/04/2021.", "since 2021"),
        ("She joined [[Tolvex]] on 03/04/2021 and moved house on 25/04/2021.", "since 2021-04-03"),
        (SUMMARY + "- 2024-03-01 left [[Tolvex]]", "until 2024-03-01"),
        (SUMMARY + "- 2024-03-01: Resigned.", "until 2024-03-01"),
        (SUMMARY + "- 2024-03-01: Last day at Tolvex\n- 2025-01-05: Invested in [[Tolvex]]", "until 2024-03-01"),
        (
            SUMMARY + "- 2024-03-01: Left [[Tolvex]]\n- 2025-01-05: Rejoined [[Tolvex]]",
            "until 2024-03-01; since 2025-01-05",
        ),
    ],
)
def test_a_job_has_its_stints(graph, text, timing):
    assert graph(text)["Ila works_at Tolvex"].timing == timing


def test_leaving_ends_the_job_and_not_the_founding(graph):
    edges = graph("She founded [[Tolvex]] in 2015 and left it in 2020.")
    assert {name: edge.timing for name, edge in edges.items()} == {
        "Ila founded Tolvex": "since 2015",
        "Ila works_at Tolvex": "2015 to 2020",
    }


def test_a_departure_ends_the_ties_that_came_with_the_job(graph):
    assert graph(SUMMARY + "- 2024-03-01: Left [[Tolvex]]")["Ila reports_to Oren"].timing == "until 2024-03-01"


def test_leaving_an_earlier_employer_ends_nothing_else(graph):
    assert not graph(SUMMARY + "- 2019-03-01: Left [[Quarn]]")["Ila reports_to Oren"].ended


def test_a_new_manager_ends_the_one_before(graph):
    edges = graph(SUMMARY + "- 2024-03-01: Now reports to [[Mira Holt]]")
    assert edges["Ila reports_to Oren"].timing == "until 2024-03-01"
    assert edges["Ila reports_to Mira"].timing == "since 2024-03-01"
