-- One row per imported file, sheet or frame.
create or replace view imports as
select
    import_id, imported_at, source, kind, rows_read, added, already_there, excluded, rejected,
    simulated, undone_at
from store.imports;
