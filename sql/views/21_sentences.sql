-- One row per sentence of each test, with what the latest imports said about it.
create or replace view sentences as
with first_seen as (
    select sentence_code, min(text_code) as text_code
    from store.votes
    group by sentence_code
)
select
    sentence, described.test, coalesce(described.text, heard.name) as text,
    language, language_tag, domain, input_type
    /* added columns of sentences */
from store.described_sentences as described
left join first_seen using (sentence_code)
left join (select code as text_code, name from store.text_names) as heard using (text_code);
