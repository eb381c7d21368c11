-- One row per system and domain, kept apart by arena and kind of judge. A tie is half a win.
create or replace view results_by_domain as
select
    domain,
    system,
    count(*) as votes,
    count(*) filter (where result = 'win') as wins,
    count(*) filter (where result = 'loss') as losses,
    count(*) filter (where result = 'tie') as ties,
    avg(score) as win_rate,
    arena,
    judge_kind
from results
group by domain, system, arena, judge_kind;
