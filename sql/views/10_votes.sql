-- One row per vote that counts, with names rather than codes.
-- A field that the vote lacks comes from its sentence, and its rater's attributes follow as rater_<name>.
create or replace view votes as
select
    system_a, system_b, outcome, rater, sentence, text,
    language, language_tag, domain, accent, input_type, arena, test, judge_kind,
    voice_a, voice_b, voice_gender, voted_at, first_played,
    intelligibility, expressiveness, voice_quality, liveliness, hallucinations, noise,
    audio_a, audio_b, seconds_taken, audio_seconds, vote_id, import_id, grade
    /* added columns of votes */
from store.named_votes
where reason is null;
