-- One row per comparison of two systems, counted or not.
--
-- Even an empty column slows every write, and votes come by the million. So the optional fields (the slices, the
-- axes, voices, audio paths and durations) get their columns when an import first fills them. The views have them all.
create table store.votes (
    row_id bigint, import_id integer, last_import_id integer, source_reason varchar, reason varchar,
    system_a_code smallint, system_a_given smallint, system_b_code smallint, system_b_given smallint,
    outcome outcome, first_played outcome, test varchar, vote_id varchar, voted_at timestamp,
    rater_code integer, sentence_code integer, text_code integer
);
