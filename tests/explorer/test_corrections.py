"""Reading why an edge is there, correcting it, and editing pages."""

from playwright.sync_api import expect


def edges_from(explorer, source):
    edges = explorer.api.get("/v1/edges", params={"source": source, "when": "ever"}).json()["edges"]
    return {(edge["type"], edge["target"], edge["until"]) for edge in edges if edge["type"] != "mentions"}


def test_an_edge_shows_its_sentence_and_can_be_retyped_ended_and_denied(explore, root):
    explorer = explore()
    page, panel = explorer.page, explorer.panel
    (commit,) = explorer.api.post("/v1/checkpoint").json()["commits"]
    explorer.visit("graph", page="people/pia")
    explorer.shows(2, 1)
    explorer.click("edge")
    (evidence,) = explorer.api.get("/v1/edges?source=people/pia").json()["edges"][0]["evidence"]
    expect(panel.locator("blockquote")).to_have_text("Pia invested in Calder Boats.")
    expect(panel.locator("dd")).to_contain_text(["people/pia:3", evidence["rule"], commit[:7]])

    explorer.button("Retype").click()
    page.get_by_label("The right relation").select_option("advises")
    explorer.button("Retype the edge").click()
    expect(panel.locator(".triple")).to_contain_text("advises")
    assert edges_from(explorer, "people/pia") == {("advises", "orgs/calder", None)}

    explorer.refusals = {400, 422}
    explorer.button("End").click()
    page.get_by_label("When it ended").fill("whenever")
    explorer.button("End the edge").click()
    expect(panel.get_by_role("alert")).to_contain_text("whenever")
    page.get_by_label("When it ended").fill("2025-03")
    explorer.button("End the edge").click()
    expect(panel.locator(".badge")).to_have_text("ended")
    assert edges_from(explorer, "people/pia") == {("advises", "orgs/calder", "2025-03")}

    explorer.button("Deny").click()
    explorer.button("Deny the edge").click()
    expect(page.locator(".legend")).not_to_contain_text("advises")
    assert edges_from(explorer, "people/pia") == set()
    assert "not advises [[orgs/calder]]" in (root / "people/pia.md").read_text()
    assert len(explorer.api.get("/v1/history/people/pia").json()["versions"]) == 4


def test_a_page_has_text_relations_backlinks_timeline_and_history(explore):
    explorer = explore()
    panel = explorer.panel
    explorer.api.post("/v1/checkpoint")
    explorer.visit("graph", page="people/mirel")
    for tab, text in [
        ("Relations", "Brisk Rope2018 to 2021"),
        ("Timeline", "2022-02-01Moved to the coast."),
        ("Backlinks", "No other page links here"),
        ("History", "just now"),
    ]:
        panel.get_by_role("tab", name=tab).click()
        expect(panel.get_by_role("tabpanel")).to_contain_text(text)
    panel.get_by_role("tab", name="Text").click()
    panel.get_by_role("link", name="tide tables").click()
    explorer.shows(4, 3)
    panel.get_by_role("tab", name="Backlinks").click()
    panel.get_by_role("link", name="line 6").click()
    expect(panel.locator(".cited")).to_have_text("She keeps the tide tables.")


def test_an_edit_is_previewed_and_saved_with_the_files_own_line_ends(explore, root):
    explorer = explore({"people/osk.md": "\ufeff# Osk Varn\r\n\r\nOsk advises [[Calder Boats]].\r\n"})
    explorer.visit("graph", page="people/osk")
    explorer.button("Edit").click()
    explorer.page.get_by_label("Markdown").fill("# Osk Varn\n\nOsk advises [[Brisk Rope]].\n")
    expect(explorer.page.locator(".effects .gained")).to_contain_text("Osk Varn advises Brisk Rope")
    expect(explorer.page.locator(".effects .lost")).to_contain_text("Osk Varn advises Calder Boats")
    assert edges_from(explorer, "people/osk") == {("advises", "orgs/calder", None)}
    explorer.page.keyboard.press("Escape")
    explorer.button("Keep editing").click()
    explorer.button("Save and commit").click()
    expect(explorer.panel.locator(".prose")).to_have_text("Osk advises Brisk Rope.")
    assert (root / "people/osk.md").read_bytes().decode() == "\ufeff# Osk Varn\r\n\r\nOsk advises [[Brisk Rope]].\r\n"

    explorer.panel.get_by_role("tab", name="History").click()
    explorer.panel.locator("summary").last.click()
    explorer.button("Open this version in the editor").click()
    expect(explorer.page.locator(".effects .gained")).to_contain_text("Osk Varn advises Calder Boats")


def test_saving_over_somebody_elses_write_loses_neither_text(explore, root):
    explorer = explore()
    explorer.refusals = {412}
    explorer.visit("graph", page="notes/tides")
    explorer.button("Edit").click()
    explorer.page.get_by_label("Markdown").fill("Mine.\n")
    explorer.api.put("/v1/pages/notes/tides", content="Theirs.\n")
    explorer.button("Save and commit").click()
    expect(explorer.page.locator(".conflict .gained")).to_contain_text("Theirs.")
    expect(explorer.page.get_by_label("Markdown")).to_have_value("Mine.\n")
    assert (root / "notes/tides.md").read_text() == "Theirs.\n"
    explorer.button("Save mine anyway").click()
    expect(explorer.panel.locator(".prose")).to_have_text("Mine.")


def test_a_write_elsewhere_appears_without_a_reload(explore):
    explorer = explore()
    explorer.visit("graph", ask="Who invested in Calder Boats?")
    explorer.shows(2, 1)
    before = explorer.places()
    explorer.api.put("/v1/pages/people/runa", content="# Runa Holt\n\n- invested_in [[orgs/calder]]\n")
    expect(explorer.panel.locator(".answers .page")).to_have_text(["Pia Lund", "Runa Holt"])
    explorer.shows(3, 2)
    assert before.items() < explorer.places().items()


def test_health_lists_work_that_can_be_done_there(explore):
    explorer = explore()
    page = explorer.page
    explorer.api.post("/v1/checkpoint")
    explorer.visit("health")
    expect(page.locator(".figures")).to_contain_text("No lag")
    expect(page.get_by_role("region", name="Hubs").locator("li")).to_have_count(9)
    explorer.button("Create Nowhere Yet").click()
    page.get_by_label("Slug").fill("orgs/Nowhere Yet")
    explorer.button("Save and commit").click()
    expect(page.get_by_role("region", name="Recent changes").locator(".gained").first).to_contain_text("Nowhere Yet")
    expect(page.get_by_role("region", name="Work lists")).to_contain_text("Nothing to mend")
    page.locator("li", has_text="Build in pine").get_by_role("link", name="Draw them").click()
    explorer.shows(3, 2)


def test_saving_the_same_text_claims_no_commit(explore):
    explorer = explore()
    explorer.api.post("/v1/checkpoint")
    explorer.visit("graph", page="notes/tides")
    explorer.button("Edit").click()
    explorer.button("Save and commit").click()
    expect(explorer.page.locator("#toasts")).to_have_text("The page is unchanged.")


def test_a_long_timeline_grows_on_request(explore):
    events = "".join(f"- {year}-01-05 | Hauled out.\n" for year in range(1950, 2010))
    explorer = explore({"notes/slip.md": f"# Slipway\n\n## Timeline\n\n{events}"})
    explorer.visit("graph", page="notes/slip")
    explorer.panel.get_by_role("tab", name="Timeline").click()
    expect(explorer.panel.locator("time")).to_have_count(50)
    explorer.button("Show more").click()
    expect(explorer.panel.locator("time")).to_have_count(60)
    expect(explorer.button("Show more")).to_have_count(0)
