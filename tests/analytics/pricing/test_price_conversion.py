"""Each unit against a price worked out on paper."""

import pytest

from voicerank.analytics.pricing.quotes import Plan, Rate, dollars, quotes

MEASURED = {
    "bytes": Rate(2.5, "measured"),
    "audio_seconds": Rate(60 / 600, "measured"),
    "inference_seconds": Rate(0.02, "measured"),
    "input_tokens": Rate(0.25, "measured"),
    "output_tokens": Rate(2, "measured"),
    "tokens": Rate(2.25, "measured"),
}


def price_of(*plans, rates=None):
    return next((quote.per_million for quote in quotes(plans, rates or {}) if quote.used), None)


def test_a_minute_of_audio_is_converted_at_an_english_rate_and_says_so():
    [quote] = quotes([Plan(0.015, "minute")], {})
    assert quote.per_million == pytest.approx(18.18, abs=0.005)
    assert quote.assumed
    assert "825 characters per minute (an English rate" in quote.working
    assert quote.working.endswith("= $18.18")


def test_a_subscription_is_four_fifths_used():
    [quote] = quotes([Plan(330, "month", 2_000_000)], {})
    assert quote.per_million == 206.25
    assert quote.working == "$330 a month ÷ (2 million characters × 80% used) = $206.25"


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        (Plan(15, "1m_characters"), 15),
        (Plan(0.03, "1k_characters"), 30),
        (Plan(0.00003, "character"), 30),
        (Plan(15, "1m_bytes"), 37.5),
        (Plan(0.01, "1k_bytes"), 25),
        (Plan(0.015, "minute"), 25),
        (Plan(0.9, "hour"), 25),
        (Plan(0.00025, "audio_second"), 25),
        (Plan(0.001, "inference_second"), 20),
        (Plan(4, "1m_tokens"), 9),
        (Plan(0.6, "sample", 5_000), 120),
        (Plan(1_200, "year", 12_000_000), 125),
        (Plan(0, "1m_characters"), 0),
        (Plan(0, "none"), None),
    ],
)
def test_every_unit(plan, expected):
    assert price_of(plan, rates=MEASURED) == expected


def test_the_cheapest_plan_with_a_million_characters_counts_even_if_a_larger_is_better_value():
    small, entry, large = Plan(5, "month", 900_000), Plan(330, "month", 2_000_000), Plan(1_320, "month", 11_000_000)
    assert price_of(small, large, entry) == 206.25
    assert price_of(small, large, entry, Plan(3_300, "year", 24_000_000)) == 171.875
    assert price_of(small) is None


def test_paying_as_you_go_competes_with_the_subscription():
    assert price_of(Plan(330, "month", 2_000_000), Plan(0.1, "1k_characters")) == 100


def test_input_and_output_tokens_add_up_within_a_plan():
    plans = [
        Plan(1, "1m_input_tokens", name="Pro"),
        Plan(0.5, "1m_input_tokens", name="Flash"),
        Plan(20, "1m_output_tokens", name="Pro"),
        Plan(10, "1m_output_tokens", name="Flash"),
    ]
    assert [quote.per_million for quote in quotes(plans, MEASURED)] == [40.25, 20.125]


def test_tokens_are_never_guessed():
    plans = [Plan(0.5, "1m_input_tokens"), Plan(10, "1m_output_tokens")]
    [quote] = quotes(plans, {"input_tokens": MEASURED["input_tokens"]})
    assert quote.per_million is None
    assert "import timings with output_tokens" in quote.working


def test_a_small_price_never_reads_as_free():
    assert [dollars(amount) for amount in (0, 0.00123456, 4, 1234.5)] == ["$0", "$0.00123", "$4", "$1,234.50"]
