-- Win rate of each system
select system, count(*) as votes, avg(score) as win_rate, arena, judge_kind
from results
group by all
order by win_rate desc;
