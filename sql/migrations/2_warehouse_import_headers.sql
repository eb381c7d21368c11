-- JSON: the header that each field was read from. Null for the imports of format 1.
alter table store.imports add column headers varchar;
