-- One row per price of a system, from the latest import that priced it for that language or for all.
create or replace view price_plans as
with priced as (
    select
        system_code, plan, language, language_tag, languages, price, price_unit, included_characters,
        last_import_id, row_id
    from store.systems
    where price is not null or price_unit = 'none'
    qualify last_import_id = max(last_import_id) over (partition by system_code, language, language_tag)
        and last_import_id >= max(if(language is null, last_import_id, 0)) over (partition by system_code)
)
select
    names.name as system, plan, price, price_unit, included_characters, last_import_id as import_id,
    -- Plans that list different languages hold for those alone.
    coalesce(language, if(count(distinct languages) over (partition by system_code) > 1, languages, null)) as language,
    language_tag
from priced
join store.system_names as names on names.code = priced.system_code
order by system, row_id;
