-- One row per machine score of a clip or segment.
create table store.measures (
    row_id bigint, import_id integer, last_import_id integer, source_reason varchar, reason varchar,
    system_code smallint, system_given smallint,
    sentence_code integer, measure varchar, value double, segment_start double, clip varchar, fingerprint varchar,
    language varchar, language_tag varchar, test varchar, measured_at timestamp
);
