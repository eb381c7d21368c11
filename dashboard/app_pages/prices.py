"""What does a million characters cost from each system?"""

from voicerank.dashboard import ui
from voicerank.dashboard.context import ask, current
from voicerank.dashboard.score_tables import part_charts

study, where = current()
prices = ask(study.prices, where=where, plans=True)
ui.lead(prices)
part_charts(prices, "Each system's price per million characters")
ui.caption("A price per byte, minute or token depends on the text, so it changes with the language and other filters.")
ui.subheading("The working")
ui.definitions(
    (" · ".join(filter(None, names)), working)
    for *names, working in prices.table.select(*prices.parts[0][0], "system", "plan", "working").iter_rows()
)
ui.footer(prices, "prices")
