"""What does a million characters cost from each system?"""

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current

study, where = current()
prices = ask(study.prices, where=where, plans=True)
ui.lead(prices)
ui.chart(prices.chart(), "Each system's price per million characters")
ui.caption("A price per byte, minute or token depends on the text, so it changes with the language and other filters.")
ui.subheading("The working")
ui.definitions(
    (" · ".join(filter(None, names)), working)
    for *names, working in prices.table.select(*prices.parts[0].labels, "system", "plan", "working").iter_rows()
)
ui.footer(prices, "prices")
