"""Finding a page, and looking round from it."""

import re
from itertools import combinations

from playwright.sync_api import expect


def test_it_opens_on_the_schema_and_the_best_connected_pages(explore):
    explorer = explore()
    explorer.visit()
    page = explorer.page
    expect(page.locator(".ranking li").first).to_have_text("Calder Boats4")
    page.wait_for_selector(".canvas canvas")
    assert explorer.drawn("node", "each.data('label')") == ["company · 2", "decision · 3", "note · 1", "person · 3"]
    explorer.click("node[slug = 'decision']")
    expect(page.locator(".ranking a")).to_have_text(["Build in pine", "Build in larch", "Build in oak"])
    explorer.button("Table").click()
    expect(page.get_by_role("row", name="decision supersedes decision 2")).to_be_visible()

    page.keyboard.press("/")
    page.keyboard.type("anto")
    expect(page.get_by_role("option")).to_have_count(2)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(explorer.panel.get_by_role("heading", level=2)).to_have_text("Mirel Anto")


def test_ended_edges_are_dashed_and_the_slider_goes_back_in_time(explore):
    explorer = explore()
    explorer.visit("graph", page="people/mirel")
    explorer.shows(3, 2)
    lines = "[each.target().data('slug'), each.style('label'), each.style('line-style')]"
    assert explorer.drawn("edge", lines) == [["orgs/brisk", "works at", "dashed"], ["orgs/calder", "works at", "solid"]]
    explorer.page.get_by_role("slider").fill(str(2019 * 12 + 5))
    expect(explorer.page.locator("output")).to_have_text("As of Jun 2019")
    assert explorer.drawn("edge", lines) == [["orgs/brisk", "works at", "solid"]]
    assert explorer.drawn(".absent") == ["orgs/calder"]


def test_plain_links_show_when_asked_for_or_when_there_is_nothing_else(explore):
    explorer = explore({"notes/gossip.md": "See [[osk]].\n", "people/osk.md": "- founded [[calder]]\n\nSee [[pia]].\n"})
    explorer.visit("graph", page="orgs/calder")
    explorer.shows(4, 4)
    explorer.button("mentions 1").click()
    explorer.shows(4, 5)
    explorer.visit("graph", page="notes/gossip")
    explorer.shows(2, 1)


def test_a_hub_expands_fifty_at_a_time_and_what_is_there_stays_put(explore):
    explorer = explore({f"people/hand-{n}.md": f"# Deck hand {n}\n\n- works_at [[orgs/brisk]]\n" for n in range(89)})
    explorer.visit("graph", page="orgs/brisk")
    explorer.shows(25, 24)
    before = explorer.places()
    explorer.button("works at, incoming: 24 of 90 in view. Add 50").click()
    explorer.shows(75, 74)
    assert before.items() < explorer.places().items()
    labels = explorer.drawn(
        "node.below, node.above, node.left, node.right",
        "['x1', 'y1', 'x2', 'y2'].map((side) => each.boundingBox({includeNodes: false, includeOverlays: false})[side])",
    )
    slack = 16  # the boxes are padded
    overlap = [
        all(min(a[i + 2], b[i + 2]) - max(a[i], b[i]) > slack for i in (0, 1)) for a, b in combinations(labels, 2)
    ]
    assert len(labels) > 30 and not any(overlap)
    explorer.button("works at, incoming: 74 of 90 in view. Add 16").click()
    explorer.shows(91, 90)
    explorer.button("Undo").click()
    explorer.shows(75, 74)


def test_pin_hide_undo_fade_and_the_legend(explore):
    explorer = explore()
    explorer.visit("graph", page="people/mirel")
    explorer.shows(3, 2)
    explorer.page.mouse.dblclick(*explorer.point_at("node[slug = 'orgs/calder']"))
    explorer.shows(5, 5)
    explorer.button("Fade all but the selection's neighbours").click()
    assert explorer.drawn("node.faded") == ["orgs/brisk"]

    explorer.button("Pin in place").click()
    before = explorer.places()
    explorer.button("Rearrange all but pinned pages").click()
    assert {slug for slug, place in explorer.places().items() if place == before[slug]} == {"orgs/calder"}

    explorer.button("Hide from the scene").click()
    explorer.shows(4, 1)
    explorer.page.keyboard.press("Control+z")
    explorer.shows(5, 5)
    explorer.button("works at 3").click()
    explorer.shows(5, 2)
    explorer.button("company 2").click()
    explorer.shows(3, 0)


def test_the_view_lives_in_the_address_and_saves_as_a_picture(explore):
    explorer = explore()
    page = explorer.page
    explorer.visit("graph", page="orgs/calder")
    explorer.shows(4, 4)
    start = explorer.places()
    page.mouse.move(*explorer.point_at("node[slug = 'people/pia']"))
    page.mouse.down()
    page.mouse.move(90, 160, steps=3)
    page.mouse.up()
    explorer.click("node[slug = 'people/osk']")
    explorer.button("founded 1").click()
    expect(page).to_have_url(re.compile("without-relation=founded"))
    places = {slug: (round(x), round(y)) for slug, (x, y) in explorer.places().items()}
    assert places["people/pia"] != start["people/pia"]

    page.reload()
    explorer.shows(4, 3)
    assert explorer.places() == places
    expect(explorer.panel.get_by_role("heading", level=2)).to_have_text("Osk Varn")
    light = explorer.drawn("node", "each.style('color')")
    explorer.button("Switch between light and dark").click()
    assert explorer.drawn("node", "each.style('color')") != light
    with page.expect_download() as saved:
        explorer.button("Save as a picture").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_the_tables_work_by_keyboard(explore):
    explorer = explore()
    page = explorer.page
    explorer.visit("graph", page="people/mirel")
    explorer.button("Table").press("Enter")
    explorer.button("Expand Calder Boats").press("Enter")
    expect(page.get_by_role("table", name="Edges").locator("tbody tr")).to_have_count(5)
    expect(explorer.button("Expand Calder Boats")).to_be_focused()
    explorer.button("Why Pia Lund invested in Calder Boats").press("Enter")
    expect(explorer.panel.get_by_role("heading", level=2)).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    explorer.panel.get_by_role("tab", name="Text").press("ArrowRight")
    expect(page.get_by_role("tabpanel", name="Relations")).to_contain_text("Calder Boats")


def test_a_question_draws_its_paths_and_says_how_it_was_read(explore):
    explorer = explore()
    explorer.visit()
    explorer.page.get_by_role("combobox").fill("Who founded the company that Pia Lund invested in?")
    explorer.page.keyboard.press("Enter")
    expect(explorer.panel.locator(".plan code")).to_have_text([">invested_in", "<founded"])
    expect(explorer.panel.locator(".answers > li")).to_contain_text(["Osk founded Calder Boats."])
    expect(explorer.panel.locator(".results .ranks").first).to_have_text(re.compile(r"graph 1text \dvector –"))
    assert explorer.drawn("edge.proves", "each.data('label')") == ["founded", "invested in"]
    assert explorer.drawn("node.answer") == ["people/osk"]

    explorer.visit("graph", ask="Who advises Brisk Rope?")
    expect(explorer.panel).to_contain_text("The graph knows of none")


def test_an_ambiguous_name_is_settled_with_a_click(explore):
    explorer = explore(
        {"people/brede.md": "# Runa Brede\n\n- founded [[orgs/brisk]]\n", "people/holt.md": "# Runa Holt\n"}
    )
    explorer.visit("graph", ask="What did Runa found?")
    explorer.panel.locator("section", has_text="Which one do you mean?").get_by_role("link", name="Runa Brede").click()
    expect(explorer.panel.locator(".answers .page")).to_have_text(["Brisk Rope"])


def test_the_path_between_two_pages_and_a_chain_of_decisions(explore):
    explorer = explore()
    explorer.visit("graph", page="people/pia")
    explorer.button("Path to…").click()
    explorer.page.keyboard.type("brisk")
    explorer.page.get_by_role("option", name="Brisk Rope").click()
    expect(explorer.panel).to_contain_text("Best path · 3 steps")
    explorer.shows(4, 3)

    explorer.visit("graph", page="decisions/oak")
    expect(explorer.panel.locator(".notice")).to_have_text("Superseded. The current page is Build in larch")
    explorer.panel.get_by_role("link", name="Chain").click()
    expect(explorer.panel.locator(".timeline .page")).to_have_text(["Build in larch", "Build in pine", "Build in oak"])
    assert explorer.drawn("node.retired") == ["decisions/oak", "decisions/pine"]


def test_an_edge_goes_round_a_page_that_lies_between_its_ends(explore):
    explorer = explore({"a.md": "", "b.md": "", "c.md": "- depends_on [[a]]\n- depends_on [[b]]\n"})
    explorer.visit("graph", n=["a", "b", "c"], xy="0_0*0_150*0_300")
    explorer.shows(3, 2)
    assert explorer.drawn("edge[bend != 0]", "each.target().data('slug')") == ["a"]
