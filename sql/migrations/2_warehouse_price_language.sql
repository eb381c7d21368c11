-- The language that a price is for. Format 1 kept it as an added column, under any of these headers.
alter table store.systems add column if not exists language varchar;
alter table store.systems add column if not exists language_tag varchar;
delete from store.added_fields where kind = 'systems' and name in ('language', 'language_tag');

update store.systems set language = kept.language
from (
    select row_id, coalesce(*columns('^(language|lang|language_code|lang_code|locale)$')) as language
    from store.systems
) as kept
where systems.row_id = kept.row_id and systems.language is null;

update store.imports set fields = list_append(fields, 'language')
where kind = 'systems' and 'language' not in fields and list_has_any(fields, ['lang', 'language_code', 'lang_code', 'locale']);
