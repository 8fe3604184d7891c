"""`doctor`: findings with file and line, an exit code, and repairs."""

import subprocess

import pytest

from graphsvc.service.doctor import doctor
from graphsvc.service.findings import Kind


@pytest.mark.parametrize(
    ("kind", "files", "place", "is_fault"),
    [
        (Kind.UNREADABLE, {"a.md": b"\xff"}, ("a", 1), True),
        (Kind.FRONTMATTER, {"a.md": "---\nk: v\ntitle: a: b\n---"}, ("a", 3), True),
        (Kind.AMBIGUOUS, {"a.md": "\nOwner: [[x]]", "b/x.md": "", "c/x.md": ""}, ("a", 2), True),
        (Kind.CYCLE, {f"{a}.md": f"\n- supersedes [[{b}]]" for a, b in ("ab", "bc", "ca", "da")}, ("a", 2), True),
        (Kind.CONFLICT, {"people/a.md": "Manager: [[b]]", "people/b.md": "Manager: [[a]]"}, ("people/a", 1), False),
        (
            Kind.CONFLICT,
            {"people/a.md": "Company: [[b]]", "b.md": "- [[a]] works_at [[b]] (ended)"},
            ("people/a", 1),
            False,
        ),
        (Kind.WRONG_TYPES, {"people/a.md": "Manager: [[b]]", "orgs/b.md": ""}, ("people/a", 1), False),
        (Kind.WARNING, {"a.md": "- 03/04/2031: Met"}, ("a", 1), False),
        (Kind.WANTED, {"a.md": "\n\n[[x]]", "b.md": "[t](X.md)", "templates/t.md": "[[{{y}}]]"}, ("a", 3), False),
        (Kind.ORPHAN, {"a.md": "", "index.md": "- [[a]]", "b.md": "[[c]]", "c.md": ""}, ("a", 1), False),
    ],
)
def test_a_finding(open_vault, kind, files, place, is_fault):
    checkup = doctor(open_vault(files), kind=kind)
    assert [(each.page, each.line, each.fault) for each in checkup.findings] == [(*place, is_fault)]
    assert checkup.ok != is_fault


def test_summary_claims_without_evidence_are_listed_on_request(open_client):
    text = "Company: [[tolvex]]\n\nAdvises: [[quarn]]\n\n## Timeline\n- 2021-03-04: First day at Tolvex"
    client = open_client({"people/ila.md": text, "orgs/tolvex.md": "", "orgs/quarn.md": ""})
    assert client.get("/v1/doctor").json()["findings"] == []
    (finding,) = client.get("/v1/doctor?unsupported=true").json()["findings"]
    assert (finding["kind"], finding["line"]) == ("unsupported", 3)


def test_a_cut_list_gives_its_total_and_the_most_wanted_first(open_client):
    reply = open_client({"a.md": "[[x]] [[y]]", "b.md": "[[y]]"}).get("/v1/doctor?limit=1&kind=wanted").json()
    assert reply["counts"]["wanted"] == 2
    assert [(each["name"], each["related"]) for each in reply["findings"]] == [("y", ["a", "b"])]


def test_fix_repairs_frontmatter_and_nothing_else(save, cli):
    body = "Prose: *as typed*  \r\n[[Gone]]"
    root = save({"a.md": f"\ufeff---\r\ntitle: A: b\r\nk:   v # c\r\n---\r\n{body}", "b.md": "---\nk: [[a]]\n---"})
    found = cli("doctor")
    assert (found.returncode, "a.md:2: frontmatter `title`" in found.stdout) == (1, True)
    assert not (root / ".git").exists()
    fixed = cli("doctor", "--fix")
    assert (fixed.returncode, fixed.stdout.splitlines()[-1]) == (0, "No faults.")
    assert (root / "a.md").read_bytes().decode() == f'\ufeff---\r\ntitle: "A: b"\r\nk:   v # c\r\n---\r\n{body}'
    assert (root / "b.md").read_text() == "---\nk: [[a]]\n---"


def test_denying_one_side_settles_a_conflict(open_vault):
    files = {"people/a.md": "Manager: [[b]]", "people/b.md": "Manager: [[a]]", "c.md": "- [[b]] not reports_to [[a]]"}
    assert doctor(open_vault(files), kind=Kind.CONFLICT).findings == []


def test_a_missing_source_is_a_fault(open_vault):
    checkup = doctor(open_vault({"graphsvc.toml": "[sources.hr]\npath = '../gone'"}))
    assert [(each.kind, each.fault) for each in checkup.findings] == [(Kind.UNREADABLE, True)]


def test_a_sync_conflict_is_a_fault_until_its_copy_is_deleted(open_vault, root):
    copy = "a.md.conflict-0123abcd"
    service = open_vault({"a.md": "ours", copy: "theirs"})
    for arguments in (["init"], ["add", "."]):
        subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True)
    checkup = doctor(service)
    [finding] = [each for each in checkup.findings if each.kind is Kind.SYNC_CONFLICT]
    assert (checkup.ok, finding.page, copy in finding.message) == (False, "a", True)
    (root / copy).unlink()
    assert doctor(service).ok


def test_the_schema_page_is_no_orphan(open_vault):
    assert doctor(open_vault({"SCHEMA.md": "# Schema"})).findings == []
