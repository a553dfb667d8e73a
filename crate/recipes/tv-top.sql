{% do recipe('The top programmes of each day.') %}
{% set n = integer('n', 'How many programmes a day.', default=10, min=1) %}
{% set by = choice('by', 'What to rank by.', ['avg_seconds', 'seconds', 'viewers']) %}
{% set min_viewers = integer('min_viewers', 'Leave out programmes with fewer viewers.', default=1, min=0) %}
{% import 'tv' as tv %}
with viewing as (
{{ view('viewing') }}
),
totals as (
  {{ tv.programme_totals() }}
),
ranked as (
  select *,
    row_number() over (partition by date order by {{ by }} desc, seconds desc, viewers desc, programme) as rank
  from totals
  where programme is not null and viewers >= {{ min_viewers }}
)
select date, rank, programme, viewers, seconds, avg_seconds
from ranked
where rank <= {{ n }}
order by date, rank
