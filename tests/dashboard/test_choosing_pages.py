"""The Shortlist, Prices, Throughput and Report pages."""

import pytest
from support import open_page, settle, text_of


def test_the_url_restores_a_shortlist(small_demo):
    app = open_page(small_demo, "shortlist", max_price="30", language="Tamil")
    expected = small_demo.shortlist(max_price=30, where={"language": "Tamil"})
    assert expected.headline in text_of(app)
    assert app.dataframe[0].value["system"].tolist() == expected.table["system"].to_list()


@pytest.mark.parametrize(
    ("name", "query", "said"),
    [
        ("shortlist", {"max_price": "1", "view": "Quality and speed"}, "Up and to the right"),
        ("prices", {"language": "Tamil"}, "bytes per character (measured on"),
        ("throughput", {"view": "History"}, "as it stood on that day"),
        ("report", {"where.rater_gender": "female"}, "this one filters by rater gender"),
    ],
)
def test_pages(small_demo, name, query, said):
    assert said in text_of(open_page(small_demo, name, **query))


def test_the_limits_follow_to_the_report_which_fits_a_phone_and_fetches_nothing(small_demo, serve, page, tmp_path):
    page.goto(f"{serve('serve', '--workspace', small_demo.folder)}/shortlist?max_price=17&language=Tamil")
    settle(page)
    page.get_by_text("Make a report of this").click()
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    phone, requested = page.context.new_page(), []
    phone.on("request", lambda request: requested.append(request.url))
    phone.set_viewport_size({"width": 360, "height": 700})
    phone.goto((tmp_path / "report.html").as_uri())
    assert phone.locator(".headline").inner_text().startswith("In Tamil, at up to $17 per million characters")
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    assert phone.locator("svg:visible").count() == phone.locator("figure").count() > 0
    assert requested == [phone.url]
