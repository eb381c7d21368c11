-- One row per system in each vote, so two per vote: its opponent, and how it fared.
create or replace view results as
with sides as (
    select
        unnest([system_a, system_b]) as system,
        unnest([system_b, system_a]) as opponent,
        unnest(['a', 'b']) as side,
        outcome, rater, sentence, language, domain, accent, input_type, arena, judge_kind, voted_at
    from votes
)
select
    system,
    opponent,
    case when outcome = side then 'win' when outcome in ('a', 'b') then 'loss' else 'tie' end as result,
    case result when 'win' then 1 when 'loss' then 0 else 0.5 end::double as score,
    side, rater, sentence, language, domain, accent, input_type, arena, judge_kind, voted_at
from sides;
