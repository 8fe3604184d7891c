"""Narrowing one call to a project: a source, or any other folder of pages."""

import posixpath
from dataclasses import replace

from graphsvc.errors import NotFound
from graphsvc.service.core import Service
from graphsvc.service.grant import under_current_name

ALL_PROJECTS = "*"


def within(service: Service, project: str | None) -> Service:
    """The same caller, seeing only that project's pages. It can never see more than before."""
    if project is None or project == ALL_PROJECTS:
        return service
    folder = _folder_of(service, project)
    return replace(service, grant=replace(service.grant, read=service.grant.read.under(folder)), project=folder)


def _folder_of(service: Service, project: str) -> str:
    """With `projects = ["work/*"]`, the project `work/billing` also answers to `billing`."""
    name, config = project.strip("/"), service.config
    folders = [under_current_name(name, config)]
    folders += [posixpath.join(posixpath.dirname(pattern.rstrip("/")), name) for pattern in config.projects]
    with service.reading() as graph:
        for folder in folders:
            # "0" is the character after "/".
            if graph.db.execute(
                "SELECT 1 FROM nodes WHERE slug > ?1 || '/' AND slug < ?1 || '0' LIMIT 1", (folder,)
            ).get:
                return folder
    raise NotFound(f"There is no project {project!r}. Name a source or a folder that has pages, or * for all.")
