-- The `store` schema holds the data in the form that is fastest to filter; people read the views in `main`.
-- There are no keys or constraints: they make large loads several times slower, and one writer keeps order.
--
-- Every kind of data has one table, which starts with the same bookkeeping:
--   row_id          unique across all kinds
--   import_id       the first import, not undone, that holds the row
--   last_import_id  the latest such import
--   source_reason   why the row's source says that it does not count
--   reason          why the row does not count, all causes considered; null for a row that counts
-- A column that ends in _code points into the dictionary below. A system has two: _given is the name in the
-- file, and _code the system that it stands for once aliases are applied. An import's own columns are added
-- to the table as text.
create schema store;

create type outcome as enum ('a', 'b', 'both_good', 'both_bad', 'tie');

-- Dictionaries. Codes start at 1. Ids of raters and sentences hold within one test.
create table store.system_names (code integer, test varchar, name varchar);
create table store.rater_names (code integer, test varchar, name varchar);
create table store.sentence_names (code integer, test varchar, name varchar);
create table store.text_names (code integer, test varchar, name varchar);

-- One row per file, sheet or frame that was imported.
create table store.imports (
    import_id integer,
    imported_at timestamp,
    source varchar,
    kind varchar,
    digest varchar,
    fields varchar[],      -- the fields in which it holds a value
    set_fields varchar[],  -- those given by --set
    simulated boolean,
    rows_read bigint,
    added bigint,
    already_there bigint,
    excluded bigint,
    rejected bigint,
    undone_at timestamp
);

-- One row per row of each import: a row stays as long as any import holds it.
create table store.import_rows (
    import_id integer,
    row_id bigint,
    position bigint,
    source_reason varchar  -- '' when the import says that the row counts, null when it does not say
);

-- The rows that --skip-invalid passed over.
create table store.rejects (
    import_id integer,
    line bigint,
    column_name varchar,
    value varchar,
    problem varchar,
    cells varchar
);

-- The columns that imports brought beyond the standard ones. A type is 'kept' or 'outcome' (an axis).
create table store.added_fields (kind varchar, name varchar, type varchar);

-- One name that stands for another system.
create table store.aliases (alias varchar, system varchar, made_at timestamp);

-- Derived from all aliases: the system that each merged name now stands for.
create table store.merged_systems (code integer, system_code integer);

-- A rater whose answers the user excluded. Restoring sets restored_at, so that the record stays.
create table store.rater_exclusions (
    test varchar,
    rater varchar,
    note varchar,
    excluded_at timestamp,
    restored_at timestamp
);

-- A digest of the statements that made the views, so that a write which changes no column leaves them be.
create table store.views_digest as select '' as digest;

-- The last journal entry that this generation holds.
create table store.journal_mark as select 0::bigint as entry;
