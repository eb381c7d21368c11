-- What each listening test or arena plays, so that another folder of the same name is another test.
create table tests (
    name text not null,
    source text,            -- the folder of its clips, or that of an arena's settings; null where it is not known
    given text not null,    -- the name that it asked for, which an earlier test may have had
    content text not null,  -- JSON: for each system, a digest of each clip or of its engine's settings
    primary key (name, source)
);

-- A test's trials hold the paths of its clips, <source>/<system>/<sentence>.wav. Each rtrim cuts a path's last name.
insert into tests
with clips as (
    select distinct test, json_extract(item, '$.sides[0].path') as path
    from trials join listeners on listeners.id = listener
    where json_extract(item, '$.sentence') is not null
),
systems as (select test, rtrim(rtrim(path, replace(replace(path, '/', ''), '\', '')), '/\') as path from clips)
select distinct test, rtrim(rtrim(path, replace(replace(path, '/', ''), '\', '')), '/\'), test, '{}' from systems;

insert into tests
select test, null, test, '{}' from (select test from listeners union select test from invitations)
where test not in (select name from tests);
