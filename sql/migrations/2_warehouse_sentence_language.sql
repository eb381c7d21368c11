-- Set where a sentence id holds within one language only.
alter table store.sentence_names add column language varchar;
