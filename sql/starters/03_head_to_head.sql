-- Wins, losses and ties of each pair
select
    system,
    opponent,
    count(*) filter (where result = 'win') as wins,
    count(*) filter (where result = 'loss') as losses,
    count(*) filter (where result = 'tie') as ties
from results
where system < opponent
group by all
order by all;
