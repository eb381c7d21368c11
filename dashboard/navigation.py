"""The pages, grouped by the user's question. A page with no data behind it is not listed."""

import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from voicerank import Study
from voicerank.errors import NoData

SECTIONS = ("Who wins?", "Why?", "How sure are we?", "Which should we use?", "Data")
WHO, WHY, HOW_SURE, CHOOSING, DATA = SECTIONS


@dataclass(frozen=True)
class PageSpec:
    name: str
    """The script in `app_pages`, and the page's address."""
    title: str
    icon: str
    section: str
    has_data: Callable[[Study], bool]
    kind: str | None = "votes"
    """The kind of data whose filters the sidebar offers; None for a page that takes no filters."""
    public: bool = False

    @property
    def script(self) -> Path:
        return script_of(self.name)


def script_of(name: str) -> Path:
    return Path(__file__).parent / "app_pages" / f"{name}.py"


def choose(study: Study, pages: Sequence[PageSpec], show_menu: bool) -> tuple[st.Page, PageSpec]:
    """Draw the menu. A page that is not in it cannot be run, whatever address is asked for."""
    offered = [spec for spec in pages if (spec.public or not study.is_public) and spec.has_data(study)]
    if not offered:
        raise NoData("This study has no boards to show yet.")
    offered.sort(key=lambda spec: SECTIONS.index(spec.section))
    menu: dict[str, list[st.Page]] = {}
    for spec in offered:
        page = st.Page(spec.script, title=spec.title, icon=f":material/{spec.icon}:", url_path=spec.name)
        menu.setdefault(spec.section, []).append(page)
    # Streamlit's default page loses its own address, so a hidden twin of the first page takes the root.
    first = offered[0]

    def root() -> None:
        runpy.run_path(str(first.script))

    menu[first.section].append(st.Page(root, title=first.title, default=True, visibility="hidden"))
    chosen = st.navigation(menu, position="top" if show_menu else "hidden")
    return chosen, next(spec for spec in offered if spec.title == chosen.title)
