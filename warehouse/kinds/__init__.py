"""The kinds of data that a workspace holds. A new kind is a declaration, a table and a view."""

from voicerank.warehouse.kinds.attributes import RATERS, SENTENCES, SYSTEMS
from voicerank.warehouse.kinds.fields import Kind
from voicerank.warehouse.kinds.measures import MEASURES
from voicerank.warehouse.kinds.pronunciation import PRONUNCIATION
from voicerank.warehouse.kinds.ratings import RATINGS
from voicerank.warehouse.kinds.speed import SPEED
from voicerank.warehouse.kinds.votes import VOTES

KINDS: dict[str, Kind] = {
    kind.name: kind for kind in (VOTES, PRONUNCIATION, MEASURES, RATINGS, SPEED, SYSTEMS, SENTENCES, RATERS)
}
"""In the order in which a file's columns are tried against them."""
