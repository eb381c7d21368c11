-- One row per machine score of a clip or segment that counts.
create or replace view measures as
select
    system, sentence, measure, value, segment_start, measured_at, import_id
    /* added columns of measures */
from store.named_measures
where reason is null;
