"""Every question through Python, the command line and a browser, on three studies.

Run: uv run python benchmarks/everywhere.py [calls] [pages]
"""

import shutil
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median

import polars as pl
from playwright.sync_api import sync_playwright
from studies import header, row, run, scratch, seconds, votes_frame, write_csv

import voicerank
from voicerank.dashboard.menu import PAGES
from voicerank.demo.files import simulated_tables
from voicerank.demo.study import LANGUAGES

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import VOICERANK, running_server

PLAIN = """leaderboard counts pairs demographics exclusions axes drivers head_to_head timeline sensitivity raters
first_played mos mos_differences mos_distribution mos_raters mos_agreement segments drift pronunciation shortlist
prices throughput measures measure_segments measure_agreement at_risk failed_spans plan excluded_raters imports
schema"""
NOT_APPLICABLE = "–"
_DRAWN = """() => document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [data-testid=stSpinner]')
    && [...document.querySelectorAll('[data-testid=stVegaLiteChart]')].every(c => c.querySelector('svg, canvas'))"""


def build(folder):
    """The demo, ten times the demo, and 300 systems with a rater and a text for each vote."""
    number = pl.int_range(pl.len()).cast(pl.String)
    crowd = votes_frame(200_000, 300, 1, 160).drop("sentence").with_columns(rater="r" + number, text="Text " + number)
    contents = {"Demo": simulated_tables(), "10 × demo": simulated_tables(1_200_000), "300 systems": crowd}
    studies = {name: voicerank.open(folder / str(place)) for place, name in enumerate(contents)}
    for name, study in studies.items():
        study.load(contents[name])
    return studies


@dataclass
class Call:
    """A method of `Study`, and the command that does the same."""

    method: str
    arguments: tuple = ()
    options: dict = field(default_factory=dict)
    words: tuple = ()
    """The command, where it is not the method's name with the same arguments."""
    writes: bool = False

    def label(self):
        return " ".join(
            [self.method, *(f"{k}={v}" for k, v in self.options.items() if k in ("by", "interval", "unit"))]
        )

    def in_python(self, study):
        def work(_):
            getattr(study, self.method)(*self.arguments, **self.options)

        try:
            first = seconds(work, 1)
        except voicerank.NoData:
            return None
        return first if self.writes else seconds(work, 1)

    def as_command(self, study):
        flags = [f"--{option}={value}" for option, value in self.options.items()]
        words = self.words or [self.method.replace("_", "-"), *self.arguments, *flags]
        return seconds(lambda _: run(VOICERANK, *words, "--workspace", study.folder), 1)


def questions(study, folder):
    first, second = pair = tuple(study.system_names()[:2])
    [(rater,)] = study.sql("select min(rater) from votes").table.rows()
    halves = {"first": {"language": "Tamil"}, "second": {"language": "Hindi"}}
    return [
        *map(Call, PLAIN.split()),
        Call("leaderboard", options={"by": "language"}),
        Call("leaderboard", options={"interval": "vote"}),
        Call("compare", pair),
        Call("compare_slices", pair, words=("compare", first, second, "--slices")),
        Call("compare_axes", pair, words=("compare", first, second, "--axes")),
        Call("agreement", (), halves, ("agreement", "--first=language=Tamil", "--second=language=Hindi")),
        *(Call(name, (first,)) for name in ("weaknesses", "weak_slices", "regression_set")),
        Call("sentence_votes", (first, study.weaknesses(first).table["sentence"][0])),
        *(Call("reliability", options={"unit": unit}) for unit in ("rater", "sentence")),
        Call("exclusion_preview", (rater,), words=("exclude", rater)),
        Call("sql", ("from results_by_language",)),
        Call("report", options={"out": folder / "report.html"}),
    ]


def changes(study, folder):
    """Calls that write, in an order that leaves the study as it was."""
    first, second = study.system_names()[:2]
    [(rater, last_import)] = study.sql(
        "select min(rater), (select max(import_id) from imports) from votes"
    ).table.rows()
    folder = Path(tempfile.mkdtemp(dir=folder))
    votes = write_csv(votes_frame(1000, 7, 20, 50, seed=1), folder / "more.csv")
    calls = [
        Call("load", (votes,), words=("import", votes)),
        Call("undo", (last_import + 1,)),
        Call("exclude_raters", (rater,), words=("exclude", rater, "--apply")),
        Call("restore_raters", (rater,), words=("restore", rater)),
        Call("alias", (second, first)),
        Call("unalias", (second,), words=("alias", second, "--remove")),
        *(Call(name, options={"out": folder / name}) for name in ("export", "backup")),
    ]
    return [replace(call, writes=True) for call in calls]


def time_calls(studies, folder):
    results = defaultdict(dict)
    for name, study in studies.items():
        python = {call.label(): call.in_python(study) for call in questions(study, folder) + changes(study, folder)}
        for call in questions(study, folder) + changes(study, folder):
            if (taken := python[call.label()]) is not None:
                results[call.label()][name] = f"{taken:.2f} / {call.as_command(study):.2f}"
    header("Python / command, in seconds", *studies)
    for label, result in results.items():
        row(f"`{label}`", *(result.get(name, NOT_APPLICABLE) for name in studies))


def until_drawn(page, act, text):
    start = time.perf_counter()
    act()
    page.locator("h1, [role=status]").filter(has_text=text).first.wait_for()
    page.wait_for_function(_DRAWN)
    return time.perf_counter() - start


def visit(page, spec):
    page.get_by_role("navigation").get_by_role("button", name=spec.section).click()
    link = page.locator("a").filter(has=page.get_by_text(spec.title, exact=True)).filter(visible=True)
    link.wait_for()
    return until_drawn(page, lambda: link.dispatch_event("click"), spec.title)


def change_language(page, language):
    """Seconds from choosing a language that was not seen before to the redrawn leaderboard."""
    page.get_by_role("combobox", name="Language").fill(language)
    option = page.get_by_role("option", name=language, exact=True)
    option.wait_for()
    taken = until_drawn(page, lambda: option.dispatch_event("click"), f"In {language}")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Clear filters").click()
    page.get_by_role("button", name="Clear filters").wait_for(state="detached")
    return taken


def open_dashboard(playwright, address):
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
        viewport={"width": 1500, "height": 900}
    )
    page.set_default_timeout(180_000)
    until_drawn(page, lambda: page.goto(address), "Leaderboard")
    return page


def time_pages(studies):
    results = {}
    for name, study in studies.items():
        with running_server("serve", "--workspace", study.folder) as address, sync_playwright() as playwright:
            page, listed = open_dashboard(playwright, address), [spec for spec in PAGES if spec.has_data(study)]
            first, again = ({spec.title: visit(page, spec) for spec in [*listed[1:], listed[0]]} for _ in range(2))
            results[name] = {title: f"{first[title]:.2f} / {again[title]:.2f}" for title in first}
            redraws = [change_language(page, language) for language in LANGUAGES[:5]]
            results[name]["A new filter"] = f"{median(redraws):.2f}"
    header("Page: first visit / again, in seconds", *studies)
    for title in [*(spec.title for spec in PAGES), "A new filter"]:
        row(title, *(result.get(title, NOT_APPLICABLE) for result in results.values()))


if __name__ == "__main__":
    with scratch() as name:
        studies = build(Path(name))
        parts = {"calls": lambda: time_calls(studies, Path(name)), "pages": lambda: time_pages(studies)}
        for part in sys.argv[1:] or parts:
            print(f"\n## {part}\n")
            parts[part]()
