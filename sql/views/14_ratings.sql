-- One row per score given to a clip that counts.
create or replace view ratings as
select
    system, score, scale, axis, rater, sentence, text, clip, speaker, segment_start,
    artefact, speaker_correct, speaker_heard,
    language, language_tag, domain, accent, input_type, arena, test, judge_kind, voice_gender,
    rated_at, vote_id, import_id
    /* added columns of ratings */
from store.named_ratings
where reason is null;
