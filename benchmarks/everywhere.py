"""Every question through Python, the command line and a browser, on three studies.

Run: uv run python benchmarks/everywhere.py [python] [commands] [pages]
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
from playwright.sync_api import sync_playwright
from studies import header, row, scratch, seconds, votes_frame

import voicerank
from voicerank.analytics.demo.study import LANGUAGES
from voicerank.dashboard.menu import PAGES
from voicerank.simulation import simulated_tables

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import VOICERANK, running_server

PLAIN = """leaderboard counts pairs demographics exclusions axes drivers head_to_head timeline sensitivity raters
first_played mos mos_differences mos_distribution mos_raters mos_agreement segments drift pronunciation shortlist
prices throughput measures measure_agreement at_risk imports schema"""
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


def questions(study, folder):
    """Each question's name, its arguments and its options."""
    first, second = study.system_names()[:2]
    return [
        *((name, [], {}) for name in PLAIN.split()),
        ("leaderboard", [], {"by": "language"}),
        ("leaderboard", [], {"interval": "vote"}),
        ("compare", [first, second], {}),
        ("weaknesses", [first], {}),
        ("weak_slices", [first], {}),
        ("reliability", [], {"unit": "rater"}),
        ("reliability", [], {"unit": "sentence"}),
        ("plan", [], {}),
        ("sql", ["from results_by_language"], {}),
        ("report", [], {"out": folder / "report.html"}),
    ]


def in_python(study, name, arguments, options):
    try:
        getattr(study, name)(*arguments, **options)
    except voicerank.NoData:
        return NOT_APPLICABLE
    return seconds(lambda _: getattr(study, name)(*arguments, **options), 1)


def as_command(study, name, arguments, options):
    flags = [f"--{option}={value}" for option, value in options.items()]
    start = time.perf_counter()
    done = subprocess.run(
        [VOICERANK, name.replace("_", "-"), *arguments, *flags, "--workspace", study.folder], capture_output=True
    )
    return NOT_APPLICABLE if done.returncode else time.perf_counter() - start


def time_questions(studies, folder, timer):
    header("Question, in seconds", *studies)
    for asked in zip(*(questions(study, folder) for study in studies.values()), strict=True):
        name, _, options = asked[0]
        label = " ".join([name, *(f"{option}={value}" for option, value in options.items() if option != "out")])
        row(f"`{label}`", *(timer(study, *each) for study, each in zip(studies.values(), asked, strict=True)))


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
            results[name]["A new filter"] = seconds_each(page, LANGUAGES[:5])[2]
    header("Page: first visit / again, in seconds", *studies)
    for title in [*(spec.title for spec in PAGES), "A new filter"]:
        row(title, *(result.get(title, NOT_APPLICABLE) for result in results.values()))


def seconds_each(page, languages):
    return sorted(change_language(page, language) for language in languages)


if __name__ == "__main__":
    with scratch() as name:
        studies = build(Path(name))
        parts = {
            "python": lambda: time_questions(studies, Path(name), in_python),
            "commands": lambda: time_questions(studies, Path(name), as_command),
            "pages": lambda: time_pages(studies),
        }
        for part in sys.argv[1:] or parts:
            print(f"\n## {part}\n")
            parts[part]()
