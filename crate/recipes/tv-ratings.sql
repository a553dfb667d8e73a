{% do recipe('Rating, reach and share of each channel or programme, per day, hour or minute.') %}
{% set by = choice('by', 'What to measure.', ['channel', 'programme']) %}
{% set per = choice('per', 'The length of a period.', ['day', 'hour', 'minute']) %}
{% set universe = integer('universe', 'The boxes that ratings are a percentage of. By default, all that were seen viewing.', min=1) %}
{% set reach_seconds = integer('reach_seconds', 'A box is reached when it has viewed this long in a period.', default=60, min=0) %}
{% import 'tv' as tv %}
{% set length = {'day': 86400, 'hour': 3600, 'minute': 60}[per] %}
{% set shift = tv.day_starts if per == 'day' else 0 %}
{% macro origin() %}timestampadd(second, {{ shift }}, timestamp '1970-01-01 00:00:00'){% endmacro %}
{# How many periods lie before a moment. A bare date is a day that begins at `day_starts`. #}
{% macro periods(moment) -%}
(timestampdiff(second, {{ origin() }}, timestamp {{ moment.time }}) + {{ shift if moment.date else 0 }}) / {{ length }}
{%- endmacro %}
{#
  The seconds in each `slot` of `length` seconds, by `keys`; with `boxes`, the viewers and the reach too.
  A row is looked at in its first slot and its last. It fills those between, so a running count of the rows
  that have opened and not closed stands for them. Only boxes that overlap themselves need every slot.
#}
{% macro totals(length, keys, condition, boxes=false) -%}
{% set every_slot = boxes and parameter('overlaps') == 'keep' %}
with spans as (
    select *, floor(since / {{ length }}) as first_slot, floor((till - 1) / {{ length }}) as last_slot
    from clocked
    where {{ condition }}
  ),
  edges as (
    select *, least(till, (slot + 1) * {{ length }}) - greatest(since, slot * {{ length }}) as seconds,
      {% if every_slot %}false{% else %}slot < last_slot{% endif %} as opening,
      {% if every_slot %}false{% else %}slot > first_slot{% endif %} as closing
    from spans
    lateral view explode(
      sequence(first_slot, last_slot, {% if every_slot %}1{% else %}greatest(last_slot - first_slot, 1){% endif %})
    ) slots as slot
  ),
  summed as (
    select slot, {{ keys }}, sum(seconds) as seconds, count_if(opening) as opened, count_if(closing) as closed
    from edges
    group by slot, {{ keys }}{% if boxes %}, box{% endif +%}
  ),
{% if boxes %}
  counted as (
    select slot, {{ keys }}, sum(seconds) as seconds, count_if(opened > 0) as opened, count_if(closed > 0) as closed,
      count(*) as viewers, count_if(seconds >= {{ reach_seconds }}) as reach
    from summed
    group by slot, {{ keys }}
  ),
{% endif %}
  running as (
    select *, sum(opened - closed) over (partition by {{ keys }} order by slot rows unbounded preceding) as ongoing,
      lead(slot) over (partition by {{ keys }} order by slot) as next_slot
    from {% if boxes %}counted{% else %}summed{% endif +%}
  ),
  filled as (
    select *, if(each_slot = slot, 1, 0) as at_edge, if(each_slot = slot, ongoing - opened, ongoing) as whole
    from running
    lateral view explode(sequence(slot, if(ongoing > 0, next_slot - 1, slot))) slots as each_slot
  )
  select each_slot as slot, {{ keys }}, at_edge * seconds + whole * {{ length }} as seconds
  {%- if boxes %},
    at_edge * viewers + whole as viewers, at_edge * reach + whole * {{ 1 if length >= reach_seconds else 0 }} as reach
  {%- endif +%}
  from filled
{%- endmacro %}
with viewing as (
{{ view('viewing') }}
),
{% do keep('universe', universe) %}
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
  select * from (
    select box, channel, programme, channel is not null as placed,
      timestampdiff(second, {{ origin() }}, start_time) as since,
      timestampdiff(second, {{ origin() }}, end_time) as till
    from viewing
  )
  where since < till
  {%- if tv.since %} and till > floor({{ periods(tv.since) }}) * {{ length }}{% endif %}
  {%- if tv.until %} and since < ceil({{ periods(tv.until) }}) * {{ length }}{% endif +%}
),
tuned as (
  {% set chosen %}{{ by }} is not null and {{ tv.chosen() }}{% endset %}
  {{ totals(length, by, chosen, boxes=true) }}
),
{% if by == 'channel' and not (tv.since or tv.until) %}
  {# All viewing in each period, whichever way it is found. #}
  {% do keep('base', length, shift) %}
{% endif %}
{% if by == 'programme' %}
{% set named %}programme is not null{% if tv.programmes %} and {{ tv.among('programme', tv.programmes) }}{% endif %}{% endset %}
on_air as (
  -- A bit for each minute of the hour in which a box was tuned to the programme.
  select hour, programme, bit_or(
    shiftleft(cast(2 as bigint), cast(least(last_minute - 60 * hour, 59) as int))
    - shiftleft(cast(1 as bigint), cast(greatest(first_minute - 60 * hour, 0) as int))) as minutes
  from (
    select programme, floor(since / 60) as first_minute, floor((till - 1) / 60) as last_minute
    from clocked where {{ named }}
  )
  lateral view explode(sequence(floor(first_minute / 60), floor(last_minute / 60))) hours as hour
  group by hour, programme
),
{% if not (tv.since or tv.until) %}
  {% do keep('all_channels', 60, shift) %}
{% endif %}
all_channels as (
  {{ totals(60, 'placed'|safe, 'placed'|safe) }}
),
unplaced as (
  {% set unplaced %}{{ named }} and not placed{% endset %}
  {{ totals(length, by, unplaced) }}
),
spanned as (
  select floor(slot / {{ length // 60 }}) as slot, programme, 60 * count(*) as duration, sum(seconds) as placed_seconds
  from (
    select 60 * hour + minute as slot, programme
    from on_air lateral view explode(sequence(0, 59)) each_minute as minute
    where shiftright(minutes, minute) & 1 = 1
  )
  left join all_channels using (slot)
  group by 1, 2
),
base as (
  select slot, programme, duration, coalesce(placed_seconds, 0) + coalesce(seconds, 0) as total
  from spanned left join unplaced using (slot, programme)
)
{% elif tv.channels or tv.programmes %}
all_channels as (
  {{ totals(length, 'placed'|safe, 'placed'|safe) }}
),
base as (
  select slot, {{ length }} as duration, seconds as total from all_channels
)
{% else %}
base as (
  select slot, {{ length }} as duration, sum(seconds) as total from tuned group by slot
)
{% endif %}
select timestampadd({{ per }}, slot, {{ origin() }}) as period, {{ by }}, seconds, viewers, reach,
  seconds / duration as avg_audience,
  100 * (seconds / duration) / (select boxes from universe) as rating,
  100 * reach / (select boxes from universe) as reach_pct,
  100 * seconds / total as share
from tuned join base using (slot{% if by == 'programme' %}, programme{% endif %})
where true
{%- if tv.since %} and slot >= floor({{ periods(tv.since) }}){% endif %}
{%- if tv.until %} and slot < ceil({{ periods(tv.until) }}){% endif +%}
order by period, {{ by }}
