"""A rename mends every name that it would break, and no other."""

import random
import shutil

import pytest

from graphsvc.errors import Conflict, InvalidInput, NotAllowed, NotFound
from graphsvc.service.core import Service
from graphsvc.service.rename import Rename, rename


@pytest.fixture
def renamed(open_vault, root, triples):
    """Renames, checks that the graph is the same up to the slug, and gives every page's text."""

    def run(files, old="orgs/brume", new="firms/okko"):
        service = open_vault({f"{old}.md": "# Brume\n"} | files)
        before = triples(service)
        done = rename(service, Rename(old, new))
        assert triples(service) == moved(before, old, new)
        assert done.edges_added == done.edges_removed == []
        return {str(path.relative_to(root)): path.read_bytes().decode() for path in root.rglob("*.md")}

    return run


def moved(edges, old, new):
    def place(slug):
        return new + slug[len(old) :] if slug.partition("#")[0] == old else slug

    return {(place(source), relation, place(target)) for source, relation, target in edges}


def test_links_and_frontmatter_are_rewritten_in_one_commit(open_client, git, root):
    client = open_client()
    pages = {
        "orgs/brume": "# Brume\n\n## Staff\n",
        "notes/a": "See [[brume#Staff]] and [[brume#Staff|the staff]].\n",
        "people/mirela": '---\ncompany: "[[brume]]"\n---\n',
    }
    for slug, text in pages.items():
        client.put(f"/v1/pages/{slug}", content=text)
    head = git("rev-parse", "HEAD")
    request = {"slug": "orgs/brume", "to": "orgs/okko"}
    planned = client.post("/v1/rename", json=request | {"dry_run": True}).json()
    assert (planned["rewritten"], planned["commit"]) == (["notes/a", "people/mirela"], None)
    assert (git("rev-parse", "HEAD"), git("status", "--porcelain")) == (head, "")

    assert client.post("/v1/rename", json=request).json()["rewritten"] == planned["rewritten"]
    assert (git("rev-parse", "HEAD~"), git("status", "--porcelain")) == (head, "")
    assert (root / "notes/a.md").read_text() == "See [[okko#Staff]] and [[okko#Staff|the staff]].\n"
    assert (root / "people/mirela.md").read_text() == '---\ncompany: "[[okko]]"\n---\n'
    assert client.get("/v1/pages/orgs/brume").status_code == 404


SPELLINGS = [
    ("[[orgs/brume.md|it]] ![[Brume#^b1]]", "[[firms/okko.md|it]] ![[okko#^b1]]"),
    ('[it](../orgs/brume.md#staff "T") [it](/orgs/brume.md)', '[it](../firms/okko.md#staff "T") [it](/firms/okko.md)'),
    ("[it](orgs/brume) [it](<../orgs/brume.md>)", "[it](firms/okko) [it](<../firms/okko.md>)"),
    ("[it][r]\n\n[r]: ../orgs/brume.md", "[it][r]\n\n[r]: ../firms/okko.md"),
    ("| a |\n|---|\n| [[brume\\|it]] |", "| a |\n|---|\n| [[okko\\|it]] |"),
    ('<div><a href="../orgs/brume.md">it</a></div>', '<div><a href="../firms/okko.md">it</a></div>'),
    ("\ufeffÉté [[brume]]\r\n\r\n`[[brume]]`\r\n", "\ufeffÉté [[okko]]\r\n\r\n`[[brume]]`\r\n"),
    ("[[brume]]\n~~~\n[[brume]]\n~~~\n\n    [[brume]]\n", "[[okko]]\n~~~\n[[brume]]\n~~~\n\n    [[brume]]\n"),
    ("[[brume]] <!-- [[brume]] --> %%[[brume]]%%", "[[okko]] <!-- [[brume]] --> %%[[brume]]%%"),
    ("---\ncompany: orgs/brume  # c\nnote: brume\n---\n", "---\ncompany: firms/okko  # c\nnote: brume\n---\n"),
    ("---\nevidence: [orgs/brume.md, x]\n---\n", "---\nevidence: [firms/okko.md, x]\n---\n"),
    ("---\nclient: [[brume]]\n---\n", "---\nclient: [[okko]]\n---\n"),
    (
        "---\ncompany:\n  - {name: orgs/brume, since: 2020}\n---\n",
        "---\ncompany:\n  - {name: firms/okko, since: 2020}\n---\n",
    ),
    ("---\ncompany: Brume\n---\nShe advises Brume.", "---\ncompany: Brume\n---\nShe advises Brume."),
]


def test_each_spelling_of_a_link_keeps_its_style(renamed):
    after = renamed({f"people/p{number}.md": old for number, (old, _) in enumerate(SPELLINGS)})
    assert [after[f"people/p{number}.md"] for number in range(len(SPELLINGS))] == [new for _, new in SPELLINGS]


@pytest.mark.parametrize("new", ["orgs/O'Hara & Co (UK)", 'orgs/a "b": c', "orgs/100% [sure]|x", "orgs/Зорвин 2.0"])
def test_awkward_names_survive(renamed, new):
    links = "[[brume]] [b](../orgs/brume.md)"
    values = ["'[[brume]]'", '"[[brume]]"', "orgs/brume", "[orgs/brume]", "'orgs/brume'"]
    pages = {f"people/p{number}.md": f"---\ncompany: {value}\n---\n" for number, value in enumerate(values)}
    after = renamed(pages | {"a/a.md": links, "a/b.md": links[10:]}, new=new)
    assert not any("brume" in text for text in after.values())


def test_the_moved_page_keeps_its_own_relative_links(renamed):
    page = "[a](near.md) [[./near]] ![p](img/p.png) ![q](q.png) [m](../none.md) [[brume#Top]] [w](https://x.example/a)"
    files = {"orgs/brume.md": page, "orgs/near.md": "", "orgs/img/p.png": "", "firms/old/near.md": ""}
    assert renamed(files, new="firms/old/okko")["firms/old/okko.md"].endswith(
        "[a](../../orgs/near.md) [[../../orgs/near]] ![p](../../orgs/img/p.png) ![q](q.png) [m](../../none.md)"
        " [[okko#Top]] [w](https://x.example/a)"
    )


def test_links_that_meant_another_page_are_untouched(renamed):
    after = renamed({"x/brume.md": "", "x/a.md": "[[brume]] [[orgs/brume]]"})
    assert after["x/a.md"] == "[[brume]] [[firms/okko]]"


def test_the_new_name_captures_nothing(renamed):
    files = {
        "x/orgs/okko.md": "",
        "firms/a.md": "[[okko]]",
        "people/p.md": "---\ncompany: Okko\n---\nShe advises Okko.",
    }
    after = renamed(files)
    assert after["firms/a.md"] == "[[x/orgs/okko]]"
    assert after["people/p.md"] == "---\ncompany: x/orgs/okko\n---\nShe advises [[x/orgs/okko|Okko]]."


def test_a_name_that_followed_a_link_keeps_its_meaning(renamed):
    files = {"x/orgs/brume.md": "", "people/p.md": "See [[orgs/Brume]]. She advises Brume."}
    assert renamed(files)["people/p.md"] == "See [[firms/okko]]. She advises [[firms/okko|Brume]]."


def test_bare_names_survive_by_an_alias(renamed):
    person = "---\ncompany: Brume\n---\nShe advises Brume."
    after = renamed({"orgs/brume.md": "---\naliases: B1, B2\n---\n", "people/p.md": person})
    assert after["people/p.md"] == person
    assert after["firms/okko.md"] == "---\naliases: [B1, B2, Brume]\n---\n"


@pytest.mark.parametrize(
    ("old", "new", "text", "other"),
    [
        ("people/mirela", "archive/mirela", "She joined [[orgs/okko]] in 2020.", ""),
        ("adr/0009-queues", "adr/queues", "# Queues\n", "---\nstatus: superseded by ADR-0009\n---\n"),
        ("decisions", "choices", "## D-1: Use queues\n", "As in [[decisions#D-1]], and D-1."),
        ("docs/guide/index", "docs/manual", "# Manual\n", "[guide](../docs/guide/)"),
    ],
)
def test_what_the_old_path_said_of_the_page_is_kept(renamed, open_vault, triples, old, new, text, other):
    renamed({f"{old}.md": text, "adr/0002-cron.md": other, "orgs/okko.md": ""}, old, new)
    assert triples(open_vault())


def test_a_wanted_name_that_now_resolves_is_reported(open_vault):
    service = open_vault({"orgs/brume.md": "", "a.md": "[[Okko]]"})
    for dry_run in (True, False):
        done = rename(service, Rename("orgs/brume", "orgs/okko", dry_run))
        assert [(edge.source, edge.target) for edge in done.edges_added] == [("a", "orgs/okko")]
        assert done.warnings


def test_a_scoped_rename_leaves_other_pages_alone_and_their_links_working(open_vault, scoped, triples, root):
    outside = {
        "hr/a.md": "[[brume]]",
        "hr/b.md": "[b](../pub/brume.md)",
        "ro/c.md": "[[pub/brume]]",
        "pub/d.md": "---\nvisibility: private\n---\n[b](brume.md)",
        "pub/e.md": "---\nvisibility: private\n---\n[b](./brume.md)",
    }
    service = open_vault(outside | {"pub/brume.md": "# The firm\n", "pub/f.md": "[[brume]]"})
    before = triples(service)
    done = rename(scoped(service, "pub", read=["ro"]), Rename("pub/brume", "pub/new/okko"))
    assert (done.rewritten, done.aliases) == (["pub/f"], ["pub/brume", "brume"])
    assert "hr/" not in repr(done)
    assert {name: (root / name).read_text() for name in outside} == outside
    assert triples(service) == moved(before, "pub/brume", "pub/new/okko")


@pytest.mark.parametrize("dry_run", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("pub/a", "pub/b", Conflict),
        ("pub/a", "pub/a", InvalidInput),
        ("pub/a", "pub/c.md", InvalidInput),
        ("pub/a", "pub/../c", InvalidInput),
        ("pub/a", "hr/c", NotAllowed),
        ("pub/a", "pub/closed", NotAllowed),
        ("hr/pay", "pub/c", NotFound),
    ],
)
def test_refusals(open_vault, scoped, root, old, new, error, dry_run):
    files = {"pub/a.md": "A", "pub/b.md": "B", "hr/pay.md": "", "pub/closed.md": "---\nvisibility: private\n---\n"}
    with pytest.raises(error):
        rename(scoped(open_vault(files), "pub"), Rename(old, new, dry_run))
    assert {name: (root / name).read_text() for name in files} == files


def test_hostile_text_is_relinked_in_linear_time(renamed):
    page = "[[brume]]\n\n" + "".join(f"{piece * 20_000}\n\n" for piece in ("[", "[[a ", "](", "](a(", "<a ", " "))
    assert renamed({"a.md": page})["a.md"] == page.replace("brume", "okko")


def test_rename_from_the_command_line(cli, save, root):
    save({"a.md": "[[b]]", "b.md": ""})
    assert cli("rename", "b", "c", "--dry-run").stdout == "Would rename b to c.\n  links in a\n"
    assert cli("rename", "b", "c").returncode == 0
    assert (root / "a.md").read_text() == "[[c]]"


FOLDERS = ["", "people/", "orgs/", "people/archive/", "misc/"]
NAMES = ["Avel", "Brume", "Corin Hale", "Dask", "Enno"]


def random_page(chance, slug, slugs):
    def name():
        return chance.choice(slugs).rpartition("/")[2]

    def link():
        target = chance.choice(slugs)
        relative = "../" * slug.count("/") + target.replace(" ", "%20")
        return chance.choice([f"[[{target}]]", f"[[{name()}#Top|it]]", f"[it]({relative}.md)", f"[[{name().lower()}]]"])

    header = chance.choice(["", f"company: {name()}", f'related: "{link()}"', f"manager: {chance.choice(slugs)}"])
    lines = [f"See {link()}.", f"- advises {link()}", f"{name()} invested in {name()}.", f"Investors: {name()}"]
    title = chance.choice(["", f"# {chance.choice(NAMES)}"])
    return f"---\n{header}\n---\n{title}\n\n" + "\n\n".join(chance.sample(lines, 3))


@pytest.mark.parametrize("seed", range(8))
def test_the_graph_stays_the_same_up_to_the_slug_and_equals_a_rebuild(open_vault, triples, root, tmp_path, seed):
    chance = random.Random(seed)
    possible = [folder + name for folder in FOLDERS for name in NAMES]
    slugs = chance.sample(possible, 8)
    service = open_vault({f"{slug}.md": random_page(chance, slug, slugs) for slug in slugs})
    for step in range(4):
        old = slugs.pop(chance.randrange(len(slugs)))
        # Between people/ and orgs/ a page changes type, and so rightly loses edges.
        family = [each for each in FOLDERS if each in ("", "misc/") or each[:3] == old[:3]]
        names = [folder + name for folder in family for name in (*NAMES, f"Fresh {step}")]
        new = chance.choice([name for name in names if name not in (old, *slugs)])
        slugs.append(new)
        before = triples(service)
        done = rename(service, Rename(old, new))
        # Only a name that was ambiguous or wanted may come to mean a page, and the reply lists it.
        gained = {(edge.source, edge.type, edge.target) for edge in done.edges_added}
        retyped = {(source, "mentions", target) for source, _, target in gained | {each[::-1] for each in gained}}
        assert triples(service) - gained - retyped == moved(before, old, new) - retyped
    copy = shutil.copytree(root, tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    with Service.open(copy, vectors=False) as rebuilt:
        assert triples(rebuilt) == triples(service)


def test_a_link_in_an_admonition_is_rewritten(open_vault, root, triples):
    service = open_vault({"a.md": "!!! note\n\n    See [[old]].\n", "old.md": ""})
    rename(service, Rename("old", "new"))
    assert (root / "a.md").read_text() == "!!! note\n\n    See [[new]].\n"
    assert triples(service) == {("a", "mentions", "new")}
