-- One row per verdict on a span that counts.
create or replace view pronunciation as
select
    system, span, verdict, category, rater, sentence, text,
    language, language_tag, domain, accent, input_type, arena, test, judge_kind, voice_gender,
    rated_at, vote_id, import_id
    /* added columns of pronunciation */
from store.named_pronunciation
where reason is null;
