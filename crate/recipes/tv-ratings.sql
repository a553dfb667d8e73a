{% do recipe('Rating, reach and share of each channel or programme, per day, hour or minute.', fits='tv') %}
{% set by = choice('by', 'What to measure.', ['channel', 'programme']) %}
{% set per = choice('per', 'The length of a period.', ['day', 'hour', 'minute']) %}
{% set universe = integer('universe', 'The boxes that ratings are a percentage of. By default, all that were seen viewing.', min=1) %}
{% set reach_seconds = integer('reach_seconds', 'A box is reached when it has viewed this long in a period.', default=60, min=0) %}
{% import 'tv' as tv %}
{% set length = {'day': 86400, 'hour': 3600, 'minute': 60}[per] %}
{% set shift = tv.day_starts if per == 'day' else 0 %}
{% macro origin() %}timestampadd(second, {{ shift }}, timestamp '1970-01-01 00:00:00'){% endmacro %}
{# A row for each period of `length` seconds that a row of `clocked` touches, with its seconds in it. #}
{% macro split(length) -%}
select box, channel, programme, slot,
    least(till, (slot + 1) * {{ length }}) - greatest(since, slot * {{ length }}) as seconds
  from clocked
  lateral view explode(sequence(floor(since / {{ length }}), floor((till - 1) / {{ length }}))) slots as slot
{%- endmacro %}
{# The periods up to a moment. A bare date is a day that begins at `day_starts`. #}
{% macro slots(moment) -%}
(timestampdiff(second, {{ origin() }}, timestamp {{ moment.time }}) + {{ shift if moment.date else 0 }}) / {{ length }}
{%- endmacro %}
with viewing as (
{{ view('viewing') }}
),
universe as (
{% if universe %}
  select if(boxes <= {{ universe }}, {{ universe }},
    raise_error(concat('The universe must be at least ', boxes, ', the number of boxes seen viewing.'))) as boxes
  from (select count(distinct box) as boxes from viewing)
{% else %}
  select count(distinct box) as boxes from viewing
{% endif %}
),
clocked as (
  select box, channel, programme,
    timestampdiff(second, {{ origin() }}, start_time) as since,
    timestampdiff(second, {{ origin() }}, end_time) as till
  from viewing
  where seconds > 0
),
periods as (
  {{ split(length) }}
),
per_box as (
  select slot, {{ by }}, box, sum(seconds) as seconds
  from periods
  where {{ by }} is not null and {{ tv.chosen() }}
  {%- if tv.since %} and slot >= floor({{ slots(tv.since) }}){% endif %}
  {%- if tv.until %} and slot < ceil({{ slots(tv.until) }}){% endif +%}
  group by slot, {{ by }}, box
),
tuned as (
  select slot, {{ by }}, sum(seconds) as seconds, count(*) as viewers, count_if(seconds >= {{ reach_seconds }}) as reach
  from per_box
  group by slot, {{ by }}
),
{% if by == 'channel' %}
base as (
  select slot, {{ length }} as duration, sum(seconds) as total from periods where channel is not null group by slot
)
{% else %}
minutes as (
  {{ split(60) }}
),
on_air as (
  select slot, programme, sum(if(channel is null, seconds, 0)) as unplaced
  from minutes where programme is not null group by slot, programme
),
all_channels as (
  select slot, sum(seconds) as placed from minutes where channel is not null group by slot
),
base as (
  select floor(slot / {{ length // 60 }}) as slot, programme,
    60 * count(*) as duration, sum(unplaced + coalesce(placed, 0)) as total
  from on_air left join all_channels using (slot)
  group by 1, 2
)
{% endif %}
select timestampadd({{ per }}, slot, {{ origin() }}) as period, {{ by }}, seconds, viewers, reach,
  seconds / duration as avg_audience,
  100 * (seconds / duration) / (select boxes from universe) as rating,
  100 * reach / (select boxes from universe) as reach_pct,
  100 * seconds / total as share
from tuned join base using (slot{% if by == 'programme' %}, programme{% endif %})
order by period, {{ by }}
