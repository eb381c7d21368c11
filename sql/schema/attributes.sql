-- What imports said about systems, sentences and raters. For each attribute the latest import wins.
-- A system has a row for each of its price plans.
create table store.systems (
    row_id bigint, import_id integer, last_import_id integer, source_reason varchar, reason varchar,
    system_code smallint, system_given smallint,
    provider varchar, version varchar, open_weights boolean, aliases varchar, languages varchar,
    plan varchar, price double, price_unit varchar, included_characters double
);

create table store.sentences (
    row_id bigint, import_id integer, last_import_id integer, source_reason varchar, reason varchar,
    sentence_code integer, test varchar, text_code integer,
    language varchar, language_tag varchar, domain varchar, input_type varchar
);

create table store.raters (
    row_id bigint, import_id integer, last_import_id integer, source_reason varchar, reason varchar,
    rater_code integer, test varchar
);
