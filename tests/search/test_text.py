import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphsvc.retrieval.search.finding import find

PAGES = {
    "zh.md": "我们明天搬到新的机房并更换电源",
    "zh-apart.md": "机器放在房间里",
    "ja.md": "来週はサーバーを移転します",
    "ko.md": "내일 서버를 교체합니다",
    "ticket.md": "Ticket QLM-0731 is about the boiler.",
    "other-ticket.md": "QLM QLM. Room 0731, door 0731.",
    "cpp.md": "The engine is written in C++.",
    "c.md": "The driver is written in C.",
    "owner.md": "This is Wren's bicycle.",
    "state.md": "---\nstatus: open\ncity: Tromsø\ntags: [cold-chain]\naliases: [Icebox]\n---\nA freezer.",
    "logic.md": "Salt and pepper.",
    "cafe.md": "Meet at the Café Zoë. We were running late.",
    "code.md": "```python\nreticulate_splines()\n```",
    "0042-use-queues.md": "# Go asynchronous\n\nIt is decided.",
}
FILLER = "\n\n".join(f"## Part {n}\n\n" + "The weather was mild all through the week. " * 12 for n in range(150))


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("机房", "zh"),
        ("新机房在哪里", "zh"),
        ("电", "zh"),
        ("サーバー", "ja"),
        ("ｻｰﾊﾞｰ", "ja"),
        ("서버", "ko"),
        ("QLM-0731", "ticket"),
        ("C++", "cpp"),
        ("C", "c"),
        ("Wren's", "owner"),
        ("status: open", "state"),
        ('"open', "state"),
        ("AND", "logic"),
        ("pepper NOT salt*", "logic"),
        ("tromsø", "state"),
        ("cold chain", "state"),
        ("icebox", "state"),
        ("CAFE ZOE", "cafe"),
        ("Cafe\u0301", "cafe"),
        ("runs", "cafe"),
        ("reticulate_splines", "code"),
        ("queues", "0042-use-queues"),
    ],
)
def test_finds_the_page_however_the_words_are_typed(open_vault, search, question, first):
    assert search(open_vault(PAGES), question).slugs[0] == first


def test_no_question_is_search_syntax(open_vault, search):
    service = open_vault(PAGES)

    @settings(max_examples=150)
    @given(st.text(st.sampled_from("\"'*^:(){}+-#, \0\udc80aNDORE机・ั＂") | st.characters(), max_size=20))
    def check(noise):
        assert "ticket" in search(service, f"{noise} boiler {noise}", limit=20).slugs

    check()
    assert search(service, "?!") == []


def test_an_empty_vault_gives_nothing(open_vault, search):
    assert search(open_vault(), "anything") == []


def test_a_title_outweighs_the_body_and_ties_go_by_slug(open_vault, search):
    service = open_vault({"z.md": "# One\n\nA kiln.", "kiln.md": "# Kiln\n\nIt heats.", "x.md": "-", "y.md": "-"})
    service.write(lambda: {"a": b"# One\n\nA kiln."}, "add")
    assert search(service, "kiln").slugs == ["kiln", "a", "z"]


def test_the_snippet_is_the_best_sentence_of_a_long_page(open_vault, search):
    needle = "Nothing happened at first. " * 12 + "Then the heron took the goldfish."
    text = f"# Diary\n\nA heron.\n\n{FILLER}\n\n## June\n\n{needle}\n\n{FILLER}"
    [result] = search(open_vault({"diary.md": text}), "heron goldfish")
    assert result.snippet == "…Then the heron took the goldfish."
    assert text.splitlines()[result.line - 1] == needle


def test_one_passage_is_not_drowned_by_a_long_page(open_vault, search):
    pages = {f"other{n}.md": "Rain." for n in range(10)}
    pages |= {
        "long.md": f"{FILLER}\n\n## End\n\nThe heron took the goldfish.",
        "short.md": "A goldfish. " + "Sun. " * 60,
    }
    assert search(open_vault(pages), "heron goldfish").slugs == ["long", "short"]


def test_sifting_a_large_vault_keeps_the_page_with_all_the_words(open_vault, search):
    pages = {f"n/{n}.md": ["amber", "birch", "cedar"][n % 3] for n in range(1200)}
    service = open_vault(pages | {"z/all.md": "amber birch cedar and some more words"})
    assert search(service, "amber birch cedar", limit=3).slugs == ["z/all", "n/0", "n/1"]


def test_pages_with_one_common_word_fill_a_list_that_would_be_short(open_vault, search):
    pages = {f"n/{n:04}.md": "amber birch" if n < 12 else ["amber", "birch"][n % 2] for n in range(1200)}
    service = open_vault(pages)
    both = [f"n/{n:04}" for n in range(12)]
    assert search(service, "amber birch", limit=10).slugs == both[:10]
    longer = search(service, "amber birch", limit=20).slugs
    assert (longer[:12], len(longer)) == (both, 20)


def test_find_tells_a_match_from_noise(open_vault):
    with open_vault(PAGES).reading() as graph:
        cpp, c = graph.node("cpp").id, graph.node("c").id
        hits = find(graph, "written engine", None)
        assert [hit.id for hit in hits] == [cpp, c]
        assert hits[0].coverage == 1 > 0.5 > hits[1].coverage
        assert [hit.id for hit in find(graph, "written engine", None, among=[c])] == [c]
        assert find(graph, "written engine", None, types=["person"]) == []


def test_words_that_every_page_has_still_rank(open_vault, search):
    pages = {f"n/{n}.md": f"# {'Amber' if n < 40 else 'Other'}\n\namber birch" for n in range(1050)}
    service = open_vault(pages | {"z.md": "# Amber\n\namber amber birch birch birch"})
    assert search(service, "birch", limit=1).slugs == ["z"]
    assert {result.title for result in search(service, "amber")} == {"Amber"}
