-- One row per timed generation that counts.
create or replace view speed as
select
    system, measured_at, characters, seconds, audio_seconds,
    input_tokens, output_tokens, tokens, inference_seconds, language, language_tag, import_id
    /* added columns of speed */
from store.named_speed
where reason is null;
