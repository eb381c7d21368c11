-- The only folders from which clips are played, with links resolved.
create table if not exists audio_folders (path text primary key);
