{% do recipe('Viewers, total time and average time of every programme on every day.') %}
{% import 'tv' as tv %}
with viewing as (
{{ view('viewing') }}
),
totals as (
  {{ tv.programme_totals() }}
)
select * from totals order by date, programme
