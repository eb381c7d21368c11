-- The journal is a SQLite file for small things that change often.
create table if not exists saved_queries (name text primary key, query text not null);
