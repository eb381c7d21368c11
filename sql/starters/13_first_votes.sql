-- Each rater's first 20 votes, before fatigue, to rank
from votes
qualify row_number() over (partition by test, rater order by voted_at) <= 20;
