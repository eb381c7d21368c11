-- Languages and domains with the fewest votes
select language, domain, count(*) as votes, count(distinct sentence) as sentences
from votes
group by all
order by votes
limit 30;
