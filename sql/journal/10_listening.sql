-- Rows on their way to the warehouse, which remembers the last entry that it holds. Entries never change.
create table if not exists entries (
    entry integer primary key autoincrement,
    source text not null,  -- the import that the row belongs to
    kind text not null,
    cells text not null,   -- JSON, by field
    amends integer         -- the earlier entry of the same vote, which this one adds to
);

-- One row per person and test. The id is a hash of what identifies them; no address is kept.
create table if not exists listeners (
    id text primary key,
    test text not null,
    rater text not null,
    joined_at real not null,
    consented_at real,
    languages text,  -- a JSON list; null until the background questions are answered
    finished_at real
);

-- One row per question put to a listener.
create table if not exists trials (
    id text primary key,
    listener text not null,
    number integer not null,
    role text not null,
    item text not null,  -- JSON: the sentence and the clips, in the order shown
    shown_at real not null,
    state text not null,
    answer text,
    entry integer,
    unique (listener, number)
);

create table if not exists invitations (
    token text primary key,
    test text not null,
    rater text not null,
    unique (test, rater)
);

-- The texts that an arena was asked to speak in the last day, so that its limits outlast a restart.
create table if not exists requests (test text not null, listener text not null, made_at real not null);
create index if not exists requests_by_time on requests (test, made_at);
