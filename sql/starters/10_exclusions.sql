-- Why votes were excluded
select reason, count(*) as votes, count(distinct rater) as raters
from excluded_votes
group by reason
order by votes desc;
