"""A real Chromium on a real server. A test fails on any console error, policy violation or outside request."""

import shutil
import socket
import threading
from contextlib import ExitStack
from urllib.parse import urlencode

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from graphsvc.api.app import create_app
from graphsvc.explorer import STATIC

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 20_000
CANVAS = "document.querySelector('.canvas')._cyreg.cy"
PAGES = {
    "people/mirel.md": "# Mirel Anto\n\n- works_at [[orgs/brisk]] (2018 to 2021)\n"
    "- works_at [[orgs/calder]] (since 2022)\n"
    "\nShe keeps the [[notes/tides|tide tables]].\n\n## Timeline\n\n- **2022-02-01** | diary — Moved to the coast.\n",
    "people/osk.md": "# Osk Varn\n\nOsk founded [[Calder Boats]].\n",
    "people/pia.md": "# Pia Lund\n\nPia invested in [[Calder Boats]]. See [[Nowhere Yet]].\n",
    "orgs/brisk.md": "---\ntype: company\n---\n# Brisk Rope\n\nMakes rope.\n",
    "orgs/calder.md": "---\ntype: company\n---\n# Calder Boats\n\nBuilds dinghies.\n",
    "notes/tides.md": "# Tides\n\nHigh water comes twice a day.\n",
    "decisions/oak.md": "---\ndate: 2020-01-10\n---\n# Build in oak\n",
    "decisions/pine.md": "---\ndate: 2022-04-02\nsupersedes: '[[oak]]'\n---\n# Build in pine\n",
    "decisions/larch.md": "---\ndate: 2024-06-20\nsupersedes: '[[pine]]'\n---\n# Build in larch\n",
}


class Explorer:
    def __init__(self, page, api):
        self.page, self.api = page, api
        self.panel = page.get_by_role("complementary")
        self.refusals = set()  # the HTTP statuses that the test means to provoke

    def visit(self, section="", **parameters):
        self.page.goto(f"{self.api.base_url}/#/{section}?{urlencode(parameters, doseq=True)}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def shows(self, pages, edges):
        tally = f"{pages} page{'s' * (pages != 1)} · {edges} edge{'s' * (edges != 1)}"
        expect(self.page.locator(".tally")).to_have_text(tally)

    def drawn(self, selector, value="each.data('slug')"):
        """Something about each element of the canvas that a Cytoscape selector picks."""
        return sorted(self.page.evaluate(f"(selector) => {CANVAS}.$(selector).map((each) => {value})", selector))

    def places(self):
        return {
            slug: (x, y)
            for slug, x, y in self.drawn("node", "[each.data('slug'), each.position().x, each.position().y]")
        }

    def point_at(self, selector):
        """Where an element of the canvas is in the window."""
        box = self.page.locator(".canvas").bounding_box()
        (point,) = self.drawn(selector, "each.isNode() ? each.renderedPosition() : each.renderedMidpoint()")
        return box["x"] + point["x"], box["y"] + point["y"]

    def click(self, selector):
        self.page.mouse.click(*self.point_at(selector))


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("there is no Chromium on PATH, so the explorer is not tested in a browser")
    if not (STATIC / "vendor").is_dir():
        pytest.skip("graphsvc was installed without npm, so the explorer is not tested in a browser")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def serve(open_vault):
    with ExitStack() as stack:

        def start(files):
            workspace = open_vault(files).workspace
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            server = uvicorn.Server(uvicorn.Config(create_app(workspace), log_config=None, lifespan="off", ws="none"))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            return stack.enter_context(httpx.Client(base_url=address, timeout=60))

        yield start


@pytest.fixture
def explore(browser, serve):
    """`explore(files)` gives an Explorer on a vault of those files besides PAGES, or with `alone`, in their place."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(PATIENCE)
    faults = []

    def start(files=None, *, alone=False):
        explorer = Explorer(context.new_page(), serve(({} if alone else PAGES) | (files or {})))
        own = (f"{explorer.api.base_url}/", "data:", "blob:")

        def heard(message):
            if message.type == "error" and not any(f"status of {each} " in message.text for each in explorer.refusals):
                faults.append(f"{message.text} at {message.location['url']}")

        explorer.page.on("console", heard)  # Chromium reports violations of the policy here too
        explorer.page.on("pageerror", lambda error: faults.append(error.stack))
        explorer.page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        return explorer

    yield start
    context.close()
    assert not faults
