-- One row per line that --skip-invalid passed over, with all its cells as JSON.
create or replace view rejects as
select import_id, line, column_name, value, problem, cells
from store.rejects;
