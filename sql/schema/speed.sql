-- One row per timed generation.
create table store.speed (
    row_id bigint, import_id integer, last_import_id integer, source_reason varchar, reason varchar,
    system_code smallint, system_given smallint,
    measured_at timestamp, characters double, seconds double, audio_seconds double,
    input_tokens double, output_tokens double, tokens double, inference_seconds double,
    language varchar, language_tag varchar
);
