"""Hostile pages, tokens, and what the explorer says when something is missing."""

import json

from playwright.sync_api import expect

TITLES = {
    "people/a&b=c ü%41?": '<img src=x onerror="document.title=1">',
    "people/__proto__": "</script><script>document.title=1</script>",
    "people/q'[1]": '"], node { label: x } \u202e`${1}` ' + "W" * 200,
}
BODY = """
- works_at [[orgs/brisk]]

<script>document.title = 1</script>

[run](javascript:document.title=1) ![far](http://127.0.0.1:1/x.png) <b onmouseover="document.title=1">bold</b>
"""


def test_hostile_pages_stay_text_everywhere(explore):
    files = {f"{slug}.md": f"---\ntitle: {json.dumps(title)}\n---\n{BODY}" for slug, title in TITLES.items()}
    explorer = explore(files | {"odd.md": "---\ntype: '<svg onload=alert(1)>'\nconstructor: '[[brisk]]'\n---\n"})
    page = explorer.page
    explorer.api.post("/v1/checkpoint")
    first = next(iter(TITLES.values()))
    for section in ("", "health"):
        explorer.visit(section)
        expect(page.locator(".ranking").get_by_text(first)).to_be_visible()
    explorer.visit("graph", ask="Who works at Brisk Rope?", table="on")
    expect(explorer.panel.locator(".answers > li")).to_have_count(3)
    explorer.visit("graph", page="orgs/brisk")
    explorer.shows(6, 5)
    explorer.button("Table").click()
    for slug, title in TITLES.items():
        page.get_by_role("table", name="Pages").get_by_title(slug, exact=True).click()
        expect(explorer.panel.get_by_role("heading", level=2)).to_have_text(title)
        expect(explorer.panel.locator(".prose")).to_contain_text("<script>document.title = 1</script>")
        expect(explorer.panel.locator(".prose a")).to_have_text(["orgs/brisk"])
    assert page.locator("main :is(script, img:not([src^='data:']), [onerror], [onmouseover], [onload])").count() == 0
    assert page.title() == "Graph · graphsvc"
    assert page.evaluate(
        "[...document.querySelectorAll('main, .panel-body')].every((e) => e.scrollWidth <= e.clientWidth)"
    )


def test_a_token_signs_in_and_sees_only_its_own_pages(explore, cli):
    explorer = explore()
    page = explorer.page
    explorer.refusals = {401}
    secret = cli("token", "create", "reader", "--read", "orgs/").stdout.strip()
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    explorer.visit("graph", page="orgs/calder")
    page.get_by_label("Token", exact=True).fill("not-a-token")
    explorer.button("Sign in").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    page.get_by_label("Token", exact=True).fill(secret)
    explorer.button("Sign in").click()
    explorer.shows(1, 0)
    expect(explorer.button("Edit")).to_be_disabled()
    page.reload()
    explorer.shows(1, 0)
    assert not any(secret in address for address in [*addresses, page.url])
    explorer.button("Sign out").click()
    expect(page.get_by_role("dialog", name="Sign in")).to_be_visible()


def test_without_the_graph_library_there_are_tables_and_advice(explore):
    explorer = explore()
    explorer.refusals = {404}
    explorer.page.route("**/vendor/*", lambda route: route.fulfill(status=404))
    explorer.visit()
    expect(explorer.page.get_by_role("table", name="Relations")).to_be_visible()
    explorer.page.get_by_role("link", name="Calder Boats", exact=True).click()
    expect(explorer.page.get_by_role("table", name="Edges").locator("tbody tr")).to_have_count(4)
    expect(explorer.page.locator(".notice")).to_contain_text("Install Node.js and npm")


def test_empty_and_failed_states_say_what_to_do(explore):
    explorer = explore(alone=True)
    page = explorer.page
    explorer.refusals = {404}
    explorer.visit("graph")
    expect(page.locator(".cover")).to_contain_text("Find a page or ask a question")
    explorer.visit("graph", page="first-page")
    expect(page.get_by_role("alert")).to_contain_text("There is no page 'first-page'")
    explorer.visit()
    explorer.button("write the first page").click()
    page.get_by_label("Markdown").fill("# Hello\n")
    explorer.button("Save and commit").click()
    expect(page.locator(".ranking a")).to_have_text(["Hello"])
