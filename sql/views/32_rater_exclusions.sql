-- One row per time that a rater was excluded; restored_at is set once that was taken back.
create or replace view rater_exclusions as
select rater, test, note, excluded_at, restored_at
from store.rater_exclusions;
