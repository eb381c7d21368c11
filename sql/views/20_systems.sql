-- One row per system, with what the latest imports said about it.
create or replace view systems as
select
    system, provider, version, open_weights, aliases, languages, price, price_unit, included_characters
    /* added columns of systems */
from store.described_systems;
