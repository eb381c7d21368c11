"""The Import page, in Chromium: what the command can do, it can."""

import xlsxwriter
from playwright.sync_api import expect
from support import ROOT, choose, settle, stored

EXPORTS = ROOT / "tests" / "inputs" / "exports"


def drop(page, address, *paths):
    page.goto(f"{address}/imports")
    settle(page)
    page.locator("input[type=file]").set_input_files(paths)
    page.get_by_role("button", name="Import", exact=True).wait_for()


def finish(page, said):
    expect(page.get_by_text("ready to import")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text(said)).to_be_visible()


def test_suggestions_keys_rates_and_several_files(study, serve, page):
    address = serve("serve")
    drop(page, address, EXPORTS / "system_in_name.csv")
    assert "--" not in page.get_by_test_id("stMain").inner_text()
    page.get_by_role("button", name="Read it this way").first.click()
    finish(page, "Read 4 ratings")
    expect(page.get_by_role("link", name="See the mean scores")).to_be_visible()

    drop(page, address, EXPORTS / "wide_form.csv")
    page.locator("summary", has_text="Reading options").click()
    page.locator("input[type=file]").last.set_input_files(EXPORTS / "wide_form_key.csv")
    finish(page, "Read 9 votes")

    drop(page, address, EXPORTS / "rupees.csv")
    page.get_by_role("textbox", name="Rate").fill("0.01")
    page.keyboard.press("Enter")
    finish(page, "Read 2 systems")
    assert stored(study, "select max(price) from systems") == [(17,)]

    drop(page, address, *sorted((EXPORTS / "beaqle").iterdir()))
    finish(page, "Read 12 ratings")


def test_an_answer_far_down_a_second_tab_and_a_corrected_file(study, serve, page, tmp_path):
    def book(last):
        with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as workbook:
            for name, scores in (("One", ["Good"] * 3), ("Two", [*"12345" * 120, last])):
                rows = [["system", "score"], *([f"{name}{place % 2}", score] for place, score in enumerate(scores))]
                sheet = workbook.add_worksheet(name)
                for place, row in enumerate(rows):
                    sheet.write_row(place, 0, row)
        return path

    address = serve("serve")
    drop(page, address, book("meh"))
    expect(page.get_by_text('Say below what is meant by "meh"')).to_be_visible()
    choose(page, "Meaning", "No answer", 1)
    finish(page, "603 added, 0 already there, 1 excluded")

    drop(page, address, book("4"))
    finish(page, "equal rows of import 2")
    page.get_by_role("button", name="Read it this way").first.click()
    finish(page, "Took back import 2")
    assert stored(study, "select count(*) from ratings") == [(604,)]

    (empty := tmp_path / "empty.csv").write_text("system_a,system_b,outcome\n")
    drop(page, address, empty)
    expect(page.get_by_role("alert")).to_contain_text("has a header but no rows")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
