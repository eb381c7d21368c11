-- Win rates by language, a column for each system
pivot (
    select coalesce(language, '(none)') as language, system, win_rate, arena, judge_kind
    from results_by_language
)
on system using round(first(win_rate), 3)
order by language;
