"""Which page a link means."""

import pytest

from graphsvc.service.doctor import doctor
from graphsvc.service.findings import Kind
from graphsvc.service.pages import delete_page, put_page


@pytest.mark.parametrize(
    ("link", "pages", "meant"),
    [
        ("[[Tolvex]]", ["orgs/Tolvex"], "orgs/Tolvex"),
        ("[[Specs/Pump 2.0]]", ["Specs/Pump 2.0", "Specs/Pump 2"], "Specs/Pump 2.0"),
        ("[[node.js]] ![[plan.png]]", ["Node.js"], "Node.js"),
        ("![[ZOE-quill#^a1|her]]", ["Zoë Quill"], "Zoë Quill"),
        ("[[C# basics]]", ["C# basics"], "C# basics"),
        ("[[x]]", ["x", "a/b/x"], "x"),
        ("[[x]]", ["a/b/x", "a/x", "c/x"], "a/b/x"),
        ("[[x]]", ["a/x", "a/c/x", "c/x"], "a/x"),
        ("[[c/x]]", ["c/x", "a/b/c/x"], "c/x"),
        ("[[c/x.md]]", ["far/c/x", "far/d/x"], "far/c/x"),
        ("[t](c/x.md)", ["c/x", "a/b/c/x"], "a/b/c/x"),
        ("[t](c/x)", ["c/x"], "c/x"),
        ("[t](../Two%20Words.md#part)", ["a/Two Words", "Two Words"], "a/Two Words"),
        ("[t](/x.md)", ["x", "a/b/x"], "x"),
        ("[t][r]\n\n[r]: ../guide/", ["a/guide/README"], "a/guide/README"),
        ("[[guide]]", ["docs/guide/index"], "docs/guide/index"),
        ("| a |\n|-|\n| [[x\\|label]] |", ["x"], "x"),
        ("[[plan/x]]", ["plan/x", "plan-/x"], "plan/x"),
        ("[[Зорвин]]", ["n/Зорвин", "n/Малтея"], "n/Зорвин"),
        ("As ADR-7 says", ["adr/0007-x", "rfcs/0007-y"], "adr/0007-x"),
        ("[t](https://example.org/r/blob/main/adr/0007-x.md)", ["adr/0007-x"], "adr/0007-x"),
        ("[[Plan (billing)]]", ["Billing outage", "Plan"], None),
        ("[t](./x.md)", ["x"], None),
        ("[t](../../../x.md)", ["x"], None),
        ("[[x]]", ["c/x", "d/x"], None),
        ("[[Ila]]", ["people/Ila Marsh"], None),
        ("[t](https://example.org/r/blob/main/README.md)", ["README"], None),
        ("RFC 7 says", ["adr/0007-x"], None),
        ("`[[x]]` <!-- [[x]] --> %%[[x]]%%\n\n```mermaid\n%% [[x]]\n```", ["x"], None),
    ],
)
def test_a_link_from_a_nested_page(edges, link, pages, meant):
    found = edges({"a/b/from.md": link} | {f"{page}.md": "" for page in pages})
    assert found == ([f"a/b/from mentions {meant}"] if meant else [])


def test_a_file_name_beats_a_title_which_beats_an_alias(edges):
    files = {
        "from.md": "[[one]] [[two]] [[three]] [[my/four]]",
        "z/one.md": "",
        "a.md": "---\ntitle: One\naliases: two, three\n---",
        "z/b.md": "# Two",
        "z/c.md": "---\npermalink: my/four\n---",
    }
    assert edges(files) == [f"from mentions {slug}" for slug in ("a", "z/b", "z/c", "z/one")]


def test_the_relation_settles_a_tie_by_type(open_vault, edges_of):
    service = open_vault({"x/ila.md": "company:: [[Mercury]]", "people/Mercury.md": "", "orgs/Mercury.md": ""})
    assert edges_of(service) == ["x/ila works_at orgs/Mercury"]
    assert doctor(service).ok


def test_a_first_name_counts_only_while_it_is_unique(open_vault, edges_of):
    service = open_vault({"meetings/m.md": "Attendees: Ila", "people/Ila Marsh.md": ""})
    assert edges_of(service) == ["people/Ila Marsh attended meetings/m"]
    put_page(service, "people/Ila Roe", b"")
    assert edges_of(service) == []


def test_a_wanted_page_becomes_an_edge_when_it_is_written(open_vault, edges_of):
    service = open_vault({"ideas/a.md": "[[Tolvex]] [[Nowhere]] ![[chart.png]]", "orgs/Tolvex.md": ""})
    assert [finding.name for finding in doctor(service, kind=Kind.WANTED).findings] == ["Nowhere"]
    put_page(service, "far/nowhere", b"")
    assert edges_of(service) == ["ideas/a mentions far/nowhere", "ideas/a mentions orgs/Tolvex"]


def test_many_pages_of_one_name_resolve_as_few_do(edges):
    files = {
        f"p{number}/{name}.md": "[[notes]]" * (name == "plan") for number in range(20) for name in ("notes", "plan")
    }
    assert edges(files) == sorted(f"p{number}/plan mentions p{number}/notes" for number in range(20))


def test_record_numbers_stay_in_their_top_folder(edges):
    files = {f"{top}/docs/{name}.md": "" for top in ("one", "two") for name in ("0001-a", "0002-b")}
    files |= {"one/docs/0004-d.md": "---\nreplaces: 1, 3\n---", "two/docs/0003-c.md": ""}
    assert edges(files) == ["one/docs/0004-d supersedes one/docs/0001-a"]


def test_record_numbers_cross_folders_that_only_give_a_status(edges):
    files = {"accepted/0002-b.md": "Replaces: 1", "superseded/0001-a/README.md": ""}
    assert edges(files) == ["accepted/0002-b supersedes superseded/0001-a/README"]


def test_a_path_that_is_an_alias_leads_to_the_moved_page(edges):
    files = {"a/x.md": "[t](../people/old.md)", "b.md": "[[people/old]]", "new.md": "---\naliases: [people/old]\n---"}
    assert edges(files) == ["a/x mentions new", "b mentions new"]


def test_links_resolve_in_their_own_project_first(edges):
    files = {f"{folder}gotchas/lock.md": "" for folder in ("", "work/app/", "work/site/")}
    files["graphsvc.toml"] = 'projects = ["work/*"]'
    files["work/app/sessions/s1.md"] = "[[gotchas/lock]]"
    files["work/app/sessions/s2.md"] = "[[lock]] [[site:gotchas/lock]]"
    assert edges(files) == [
        "work/app/sessions/s1 mentions work/app/gotchas/lock",
        "work/app/sessions/s2 mentions work/app/gotchas/lock",
        "work/app/sessions/s2 mentions work/site/gotchas/lock",
    ]


def test_links_cross_sources_by_present_and_former_names(edges, tmp_path):
    other = tmp_path / "handbook"
    (other / "rules").mkdir(parents=True)
    (other / "rules/leave.md").write_text("[t](/pay.md)")
    (other / "pay.md").write_text("")
    files = {"a.md": "[[hr:rules/leave]]", "b.md": "[[staff:leave]]", "c.md": "[[staff/pay]]", "pay.md": ""}
    files["graphsvc.toml"] = f"[sources.hr]\npath = '{other}'\nformer_names = ['staff']"
    assert edges(files) == [
        "a mentions hr/rules/leave",
        "b mentions hr/rules/leave",
        "c mentions hr/pay",
        "hr/rules/leave mentions hr/pay",
    ]


def test_a_numbered_link_follows_the_log(open_vault, edges_of):
    service = open_vault({"global/a.md": "See [[#12]] and [[#1]].", "global/b.md": "", "global/c.md": ""})
    assert edges_of(service) == []
    for stem in ("b", "c"):
        put_page(service, "log", f"- stored [[{stem}]] #12\n".encode())
        assert edges_of(service) == [f"global/a mentions global/{stem}", f"log mentions global/{stem}"]
    delete_page(service, "log")
    assert edges_of(service) == []


def test_a_logseq_namespace_is_found_by_its_slashes(edges):
    assert edges({"a.md": "[[pump/valve]]", "pages/pump___valve.md": ""}) == ["a mentions pages/pump___valve"]


def test_an_html_anchor_in_a_sentence_is_a_link(edges):
    assert edges({"a.md": 'See <a href="b.md">this</a>.', "b.md": ""}) == ["a mentions b"]


@pytest.mark.parametrize("line", ['---\ncompany: "{}"\n---', "Company: {}"])
@pytest.mark.parametrize("name", ["Brill, Inc.", "Brill Ltd.", "Brill, Corp.", "Brill, S.A.", "Brill, PLC"])
def test_a_name_with_a_legal_form_is_one_name(edges, line, name):
    files = {"people/a.md": line.format(name), "orgs/short.md": "# Brill", "orgs/full.md": f"# {name}"}
    assert edges(files) == ["people/a works_at orgs/full"]
