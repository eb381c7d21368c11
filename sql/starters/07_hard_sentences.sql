-- Sentences on which both systems are most often bad
select sentence, any_value(text) as text, count(*) as votes, avg((outcome = 'both_bad')::int) as both_bad_share
from votes
group by sentence
having count(*) >= 5
order by both_bad_share desc, votes desc
limit 30;
