-- One row per machine score of a clip or segment: the newest, where it was scored more than once.
create or replace view measures as
select
    system, sentence, measure, value, segment_start, clip, fingerprint, language, language_tag, test,
    measured_at, import_id
    /* added columns of measures */
from store.named_measures
where reason is null;
