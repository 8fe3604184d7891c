"""A request for every route and tool, drawn at random. A new route or tool must be added here, or a test fails."""

from urllib.parse import quote

QUESTIONS = [
    "who works at {}?",
    "who used to work at {}",
    "where does {} work",
    "who founded the company that {} works at",
    "how are {} and {} connected?",
    "how many people report to {}",
    "what is the current decision on queues",
    "{} quarterly budget",
    "what happened with {} in 2024",
]
FIRST_COMMIT = "first"  # stands for each vault's own
RELATIONS = ["works_at", "reports_to", "founded", "supersedes", "mentions", "sponsor"]

# These answer the same to everybody, or (metrics) only to a token that may read every page.
NO_PAGE_DATA = {"/healthz", "/readyz", "/metrics", "/", "/static/{name}", "/mcp"}


class Draw:
    def __init__(self, random, slugs):
        self.choice = random.choice
        self._slugs = slugs

    def slug(self):
        return self.choice(self._slugs)

    def path(self):
        return quote(self.slug())

    def name(self):
        return self.slug().rpartition("/")[2].title()

    def question(self):
        return self.choice(QUESTIONS).format(self.name(), self.name())

    def when(self):
        return self.choice(["now", "ever", "past", "2022"])

    def step(self):
        return self.choice(["<>", "<>+", self.choice("<>") + self.choice(RELATIONS)])

    def text(self):
        return f"{self.name()} reports to [[{self.name()}]] and works at [[{self.slug()}]].\n"

    def denial(self):
        return {"op": "deny_relation", "source": self.slug(), "type": self.choice(RELATIONS), "target": self.slug()}


def plain(draw):
    return {}


def of_page(draw):
    return {"slug": draw.path()}


READS = {
    "GET /v1/status": plain,
    "GET /v1/pages/{slug}": of_page,
    "GET /v1/pages": lambda draw: {"params": {"prefix": draw.slug()[: draw.choice([0, 4])], "entries": True}},
    "GET /v1/edges": lambda draw: {"params": {draw.choice(["source", "target"]): draw.slug(), "when": draw.when()}},
    "POST /v1/query": lambda draw: {"json": {"question": draw.question()}},
    "POST /v1/walk": lambda draw: {"json": {"start": draw.slug(), "steps": [draw.step(), "<>"], "when": draw.when()}},
    "POST /v1/path": lambda draw: {"json": {"source": draw.slug(), "target": draw.slug()}},
    "GET /v1/neighbours/{slug}": of_page,
    "GET /v1/schema": plain,
    "GET /v1/explain/{slug}": of_page,
    "GET /v1/doctor": lambda draw: {"params": {"unsupported": draw.choice([True, False])}},
    "GET /v1/catalogue": plain,
    "GET /v1/timeline": lambda draw: {"params": draw.choice([{}, {"entity": draw.slug()}])},
    "POST /v1/context": lambda draw: {"json": draw.choice([{"question": draw.question()}, {"slug": draw.slug()}])},
    "GET /v1/handoffs/latest": plain,
    "GET /v1/export": lambda draw: {"params": {"format": draw.choice(["jsonl", "json", "graphml", "csv", "dot"])}},
    "GET /v1/suggest": lambda draw: {"params": {"q": draw.name()[:3]}},
    "POST /v1/subgraph": lambda draw: {"json": {"slugs": [draw.slug() for _ in range(6)]}},
    "GET /v1/view/{slug}": of_page,
    "GET /v1/hubs": plain,
    "GET /v1/blame/{slug}": lambda draw: of_page(draw) | {"params": {"line": 5}},
    "GET /v1/communities": plain,
    "GET /v1/history/{slug}": of_page,
    "GET /v1/versions/{slug}": lambda draw: of_page(draw) | {"params": {"commit": "HEAD"}},
    "GET /v1/log": lambda draw: {"params": draw.choice([{}, {"limit": 1}, {"page": draw.slug()}])},
    "GET /v1/diff": lambda draw: {"params": {"before": FIRST_COMMIT}},
    "POST /v1/explain/{slug}": lambda draw: of_page(draw) | {"content": draw.text()},
}

WRITES = {
    "PUT /v1/pages/{slug}": lambda draw: {"slug": draw.path() + "-2", "content": draw.text()},
    "DELETE /v1/pages/{slug}": of_page,
    "POST /v1/edits": lambda draw: {"json": {"edits": [draw.denial()]}},
    "POST /v1/rename": lambda draw: {"json": {"slug": draw.slug(), "to": draw.slug() + "-3", "dry_run": True}},
    "POST /v1/restore": lambda draw: {"json": {"slug": draw.slug(), "commit": "HEAD"}},
    "POST /v1/checkpoint": plain,
    "POST /v1/handoffs": lambda draw: {"json": {"title": draw.name()}},
    "POST /v1/handoffs/accept": lambda draw: {"json": {}},
}

READING_TOOLS = {
    "ask": lambda draw: {"question": draw.question(), "project": draw.choice([None, "*", draw.slug().split("/")[0]])},
    "context": lambda draw: {"question": draw.question()},
    "read": lambda draw: {"slug": draw.slug()},
    "neighbours": lambda draw: {"slug": draw.slug(), "when": draw.when()},
    "path": lambda draw: {"source": draw.slug(), "target": draw.slug()},
    "history": lambda draw: draw.choice([{}, {"slug": draw.slug()}]),
    "schema": plain,
}

WRITING_TOOLS = {
    "write": lambda draw: {"slug": draw.slug() + "-4", "text": draw.text()},
    "edit": lambda draw: {"edits": [draw.denial()]},
    "rename": lambda draw: {"slug": draw.slug(), "to": draw.slug() + "-3", "dry_run": True},
    "handoff": lambda draw: {"action": "latest"},
}

ALL = READS | READING_TOOLS | WRITES | WRITING_TOOLS


def send(client, name, request):
    if " " in name:
        method, path = name.split()
        options = {key: value for key, value in request.items() if key != "slug"}
        reply = client.request(method, path.format(slug=request.get("slug")), **options)
    else:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": request}}
        reply = client.post("/mcp", json=call, headers={"Accept": "application/json, text/event-stream"})
        assert "result" in reply.json(), reply.text
    assert reply.status_code < 500, (name, request)
    return reply
