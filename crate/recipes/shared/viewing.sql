{#- What boxes were tuned to, once the four rules of docs/audience.md have been applied. -#}
{% do read(format='tv') %}
{% set min_seconds = integer('min_seconds', 'Rows shorter than this are channel hopping, and are dropped.', default=2, min=0) %}
{% set overlaps = choice('overlaps', 'Count each second of a box once, or keep overlapping rows as the usual Hadoop job does.', ['once', 'keep']) %}
{% set episodes = choice('episodes', 'Merge the episodes of a programme, by stripping a final (digits) from its name.', ['separate', 'merge']) %}
{% set cap_minutes = integer('cap_minutes', 'Cut a spell on one channel after this many minutes: the box is on, but the television is off.', min=1, max=1000000) %}
{% set gap_seconds = integer('gap_seconds', 'Rows at most this far apart follow one another, as one spell or as a switch.', default=60, min=0) %}
{% set in_order = 'partition by box order by start_time, end_time, channel, programme, date'|safe %}
with events as (
  select {{ everything }} from {{ table }}
),
{% do rule('named', 'Neither a channel nor a programme', after='events', measure='seconds') %}
named as (
  select * from events where channel is not null or programme is not null
),
{% do rule('long_enough', 'Shorter than ' ~ min_seconds ~ ' seconds', after='named', measure='seconds') %}
long_enough as (
  select * from named where seconds >= {{ min_seconds }}
),
{% set last = 'long_enough'|safe %}
{% if overlaps == 'once' %}
{% do rule('forward', 'The clock ran backwards', after=last, measure='seconds') %}
forward as (
  select * from long_enough where not (seconds > 43200 and to_date(start_time) < to_date(end_time))
),
moved as (
  select {{ origin }}box, date, channel, programme, end_time,
    greatest(start_time, max(end_time) over (
      {{ in_order }}
      rows between unbounded preceding and 1 preceding
    )) as start_time
  from forward
),
{% do rule('once', 'Seconds that the box had already reported', after='forward', measure='seconds') %}
once as (
  select *, timestampdiff(second, start_time, end_time) as seconds from moved where start_time < end_time
),
{% set last = 'once'|safe %}
{% endif %}
{% if cap_minutes %}
marked as (
  select *,
    if(channel = lag(channel) over ({{ in_order }})
      and timestampdiff(second, lag(end_time) over ({{ in_order }}), start_time) <= {{ gap_seconds }},
      null, start_time) as spell_start
  from {{ last }}
),
spells as (
  select {{ origin }}box, date, channel, programme, start_time,
    if(channel is null, end_time, least(end_time, timestampadd(minute, {{ cap_minutes }}, max(spell_start) over (
      {{ in_order }}
      rows unbounded preceding
    )))) as end_time
  from marked
),
{% do rule('capped', 'Past ' ~ cap_minutes ~ ' minutes on one channel', after=last, measure='seconds') %}
capped as (
  select *, timestampdiff(second, start_time, end_time) as seconds from spells where start_time < end_time
),
{% set last = 'capped'|safe %}
{% endif %}
viewed as (
  select box, date, channel,
    {% if episodes == 'merge' %}regexp_replace(programme, '(\\S)\\s*\\([0-9]+\\)$', '$1') as {% endif %}programme,
    start_time, end_time, seconds
  from {{ last }}
)
select * from viewed
