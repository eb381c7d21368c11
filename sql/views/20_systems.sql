-- One row per system, with what the latest imports said about it. Of several prices it shows the highest;
-- price_plans has them all.
create or replace view systems as
with one_plan as (
    select distinct on (system) system, plan, price, price_unit, included_characters, language as priced_for
    from price_plans
    order by system, price desc, price_unit, included_characters, plan, language
),
described as (
    select * exclude (plan, price, price_unit, included_characters) from store.described_systems
)
select
    system, provider, version, open_weights, aliases, languages, plan, price, price_unit, included_characters,
    if(price_unit is null, language, priced_for) as language
    /* added columns of systems */
from described
left join one_plan using (system);
