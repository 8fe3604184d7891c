"""`graphsvc explain` and `graphsvc doctor`."""

import sys
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from graphsvc.cli.common import JsonOption, VaultOption, open_service, print_json, say, slug_named, warn
from graphsvc.errors import InvalidInput
from graphsvc.records import Period
from graphsvc.service import doctor as checks
from graphsvc.service import explain as explaining
from graphsvc.service.findings import FAULTS, Kind

_TITLES = {
    Kind.UNREADABLE: "Unreadable files",
    Kind.FRONTMATTER: "Broken frontmatter, which `graphsvc doctor --fix` repairs",
    Kind.SYNC_CONFLICT: "Sync conflicts",
    Kind.CYCLE: "Supersession cycles",
    Kind.AMBIGUOUS: "Ambiguous names",
    Kind.CONFLICT: "Conflicting claims",
    Kind.WRONG_TYPES: "Fields whose pages have the wrong type",
    Kind.WARNING: "Warnings",
    Kind.WANTED: "Wanted pages",
    Kind.UNSUPPORTED: "Summary claims with no timeline evidence",
    Kind.ORPHAN: "Orphans",
}


def explain(
    page: Annotated[str, Parameter(help="A slug, or the path of a page's file.")],
    /,
    *,
    draft: Annotated[
        Path | None,
        Parameter(allow_leading_hyphen=True, help="A file of unsaved text for the page, or - for standard input."),
    ] = None,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> None:
    """Show each claim that a page makes, its rule, and why it did or did not become an edge."""
    with open_service(vault) as service:
        slug = slug_named(service, page)
        found = explaining.explain_draft(service, slug, _read(draft)) if draft else explaining.explain(service, slug)
    if json:
        print_json(found)
        return
    say(f"{found.slug}: {found.title} ({found.type}{'' if found.role == 'content' else f', a {found.role}'})")
    for (line, text), made in groupby(found.claims, attrgetter("line", "text")):
        say(f"\n{line:>4}  {text}")
        for claim in made:
            timing = Period(claim.since, claim.until, claim.ended).timing
            triple = f"{claim.source} -{claim.type}-> {claim.target}{f' ({timing})' if timing else ''}"
            say(f"      {claim.outcome:<11} {triple}  [{claim.rule}]")
            if claim.reason:
                say(f"{'':18}{claim.reason}")
    if found.total_claims != len(found.claims) or not found.claims:
        say(f"\nShown: {len(found.claims)} of {found.total_claims} claims." if found.claims else "It makes no claims.")
    for verb, edges in (("add", found.edges_added), ("remove", found.edges_removed), ("redate", found.edges_changed)):
        if edges:
            say(f"\nSaving it would {verb}:")
            say("\n".join(f"  {edge.source} -{edge.type}-> {edge.target} {edge.timing}".rstrip() for edge in edges))
    for warning in found.warnings:
        warn(warning)


def doctor(
    *,
    fix: Annotated[bool, Parameter(negative=(), help="First repair broken frontmatter, in one commit.")] = False,
    unsupported: Annotated[
        bool, Parameter(negative=(), help="Also list summary claims with no timeline evidence.")
    ] = False,
    kind: Annotated[Kind | None, Parameter(help="List only this kind of finding.")] = None,
    limit: Annotated[int, Parameter(validator=validators.Number(gte=0), help="The most to list of each kind.")] = 20,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> int:
    """List what is wrong with the vault, with file and line. Exits 1 if there is a fault."""
    with open_service(vault) as service:
        for slug in checks.repair_frontmatter(service) if fix else ():
            warn(f"Repaired the frontmatter of {slug}.md")
        checkup = checks.doctor(service, unsupported=unsupported, limit=limit, kind=kind)
    if json:
        print_json(checkup)
        return int(not checkup.ok)
    for each, group in groupby(checkup.findings, attrgetter("kind")):
        findings, total = list(group), checkup.counts[each]
        say(f"{'FAULT: ' if each in FAULTS else ''}{_TITLES[each]} ({total})")
        for finding in findings:
            say(f"  {finding.page}{f'.md:{finding.line}' if finding.line else ''}: {finding.message}")
        say(f"  and {total - len(findings)} more, which --limit {total} shows\n" if total > len(findings) else "")
    say("No faults." if checkup.ok else f"{checkup.faults} fault{'s' if checkup.faults > 1 else ''}.")
    return int(not checkup.ok)


def _read(draft: Path) -> bytes:
    try:
        return sys.stdin.buffer.read() if str(draft) == "-" else draft.read_bytes()
    except OSError as error:
        raise InvalidInput(f"--draft {draft}: {error.strerror}") from error
