"""The menu of a corpus."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from extraction.models import Role


class Screen(NamedTuple):
    label: str
    route: str
    role: Role = Role.VIEWER


class NavLink(NamedTuple):
    label: str
    url: str
    current: bool


MENU = {
    "Documents": [
        Screen("Documents", "documents"),
        Screen("Extract", "runs"),
        Screen("Reading rules", "profiles", Role.ADMINISTRATOR),
    ],
    "Review": [
        Screen("Checkpoint 1", "review"),
        Screen("Set aside", "set_aside"),
        Screen("Second review", "agreement"),
        Screen("Decisions", "decisions"),
    ],
    "Search": [Screen("Search", "search")],
    "Check": [
        Screen("Coverage", "coverage"),
        Screen("Audit", "audits"),
        Screen("Evaluate", "evaluate"),
    ],
    "Dataset": [
        Screen("Coding", "coding"),
        Screen("Series", "dataset"),
        Screen("Compare", "compare"),
        Screen("Releases", "releases"),
    ],
    "Export": [Screen("Export", "exports")],
    "People": [Screen("People", "people", Role.ADMINISTRATOR)],
}


@lru_cache(maxsize=1024)
def _url(route: str, corpus: str) -> str:
    return reverse(route, args=[corpus])


def navigation(request: HttpRequest) -> dict[str, Any]:
    corpus, role = getattr(request, "corpus", None), getattr(request, "role", None)
    if corpus is None or role is None:
        return {}
    here = request.get_full_path()

    def link(screen: Screen) -> NavLink:
        url = _url(screen.route, corpus.slug)
        return NavLink(screen.label, url, here.startswith(url))

    def menu() -> dict[str, list[NavLink]]:
        sections, screens = [], []
        for label, section in MENU.items():
            links = [link(screen) for screen in section if role.includes(screen.role)]
            if current := any(link.current for link in links):
                screens = links if len(links) > 1 else []
            if links:
                sections.append(NavLink(label, links[0].url, current))
        return {"sections": sections, "screens": screens}

    return {
        "corpus": corpus,
        "can_review": role.includes(Role.REVIEWER),
        "can_administer": role.includes(Role.ADMINISTRATOR),
        "menu": menu,
    }
