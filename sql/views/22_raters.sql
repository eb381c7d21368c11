-- One row per rater of each test, with what the latest imports said about them.
create or replace view raters as
select
    rater, test
    /* added columns of raters */
from store.described_raters;
