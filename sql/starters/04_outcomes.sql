-- How often each outcome was chosen
select outcome, count(*) as votes, count(*) / sum(count(*)) over () as share
from votes
group by outcome
order by votes desc;
