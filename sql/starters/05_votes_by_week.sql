-- Votes and raters in each week
select date_trunc('week', voted_at)::date as week, count(*) as votes, count(distinct rater) as raters
from votes
group by week
order by week;
