-- The busiest raters, and how they answer
select
    rater,
    count(*) as votes,
    avg((outcome = 'a')::int) as chose_a,
    avg((outcome not in ('a', 'b'))::int) as tied,
    median(seconds_taken) as median_seconds
from votes
group by rater, test
order by votes desc
limit 30;
