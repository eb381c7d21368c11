-- One row per score given to a clip.
create table store.ratings (
    row_id bigint, import_id integer, last_import_id integer, source_reason varchar, reason varchar,
    system_code smallint, system_given smallint,
    score double, scale varchar, axis varchar, clip varchar, speaker varchar, segment_start double,
    artefact boolean, speaker_correct boolean, speaker_heard varchar,
    rater_code integer, sentence_code integer, text_code integer, rated_at timestamp, vote_id varchar,
    language varchar, language_tag varchar, domain varchar, accent varchar, input_type varchar,
    arena varchar, test varchar, judge_kind varchar, voice_gender varchar
);
