"""Tables that describe systems, sentences and raters."""

from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind

SYSTEMS = Kind(
    "systems",
    "system",
    fields=(
        fields.SYSTEM,
        Field("provider", "label", "Who makes or serves it.", "vendor organization organisation company"),
        Field("version", "id", "Its version. Versions with different system names stay apart."),
        Field("open_weights", "flag", "Whether its weights are published.", "open_source"),
        Field("aliases", "id", "Its other names, separated by commas or semicolons.", "alias other_names"),
        Field("languages", "id", "The languages that it supports, separated by commas or semicolons."),
        Field("price", "number", "The price for one price_unit.", "cost"),
        Field("price_unit", "label", "What the price buys.", "unit"),
        Field("included_characters", "number", "The characters that a subscription includes."),
        fields.SIMULATED,
    ),
    forms=(Form(("system",)),),
    describes="system",
)

SENTENCES = Kind(
    "sentences",
    "sentence",
    fields=(
        fields.SENTENCE,
        fields.TEST,
        fields.TEXT,
        *fields.LANGUAGE,
        fields.DOMAIN,
        fields.INPUT_TYPE,
        fields.SIMULATED,
    ),
    forms=(Form(("sentence",)), Form(("text",))),
    describes="sentence",
)

RATERS = Kind(
    "raters",
    "rater",
    fields=(fields.RATER, fields.TEST, fields.SIMULATED),
    forms=(Form(("rater",)),),
    describes="rater",
)
