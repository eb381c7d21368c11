-- One row per comparison of two systems, counted or not.
create table store.votes (
    row_id bigint, import_id integer, last_import_id integer, source_reason varchar, reason varchar,
    system_a_code smallint, system_a_given smallint, system_b_code smallint, system_b_given smallint,
    outcome outcome, first_played varchar, vote_id varchar, voted_at timestamp,
    rater_code integer, sentence_code integer, text_code integer,
    intelligibility outcome, expressiveness outcome, voice_quality outcome,
    liveliness outcome, hallucinations outcome, noise outcome,
    voice_a varchar, voice_b varchar, audio_a varchar, audio_b varchar,
    seconds_taken double, audio_seconds double,
    language varchar, language_tag varchar, domain varchar, accent varchar, input_type varchar,
    arena varchar, test varchar, judge_kind varchar, voice_gender varchar
);
