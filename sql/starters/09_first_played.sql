-- How often the clip played first wins a decided vote
select language, count(*) as decided_votes, avg((outcome = first_played)::int) as first_wins
from votes
where outcome in ('a', 'b') and first_played is not null
group by language
order by language;
