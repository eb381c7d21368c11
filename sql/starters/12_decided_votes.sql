-- Votes without the ties, to rank
from votes
where outcome in ('a', 'b');
