{% do recipe('Where viewers went: switches from each channel to each other.') %}
{% import 'tv' as tv %}
with viewing as (
{{ view('viewing') }}
),
{% set gap_seconds = parameter('gap_seconds') %}
steps as (
  select box, channel as from_channel, programme, end_time,
    lead(channel) over turn as to_channel,
    lead(programme) over turn as next_programme,
    lead(start_time) over turn as next_start
  from viewing
  where channel is not null
{% if tv.programmes %}
    and box in (select box from viewing where {{ tv.among('programme', tv.programmes) }})
{% endif %}
  window turn as (partition by box order by start_time, end_time, channel, programme, date)
)
select from_channel, to_channel, count(*) as switches, count(distinct box) as boxes
from steps
where to_channel <> from_channel and timestampdiff(second, end_time, next_start) <= {{ gap_seconds }}
{% if tv.channels %}
  and {{ tv.known('channel', tv.channels) }}
  and ({{ tv.among('from_channel', tv.channels) }} or {{ tv.among('to_channel', tv.channels) }})
{% endif %}
{% if tv.programmes %}
  and {{ tv.known('programme', tv.programmes) }}
  and ({{ tv.among('programme', tv.programmes) }} or {{ tv.among('next_programme', tv.programmes) }})
{% endif %}
{% if tv.since %}
  and next_start >= timestamp {{ tv.since.time }}
{% endif %}
{% if tv.until %}
  and next_start < timestamp {{ tv.until.time }}
{% endif %}
group by from_channel, to_channel
order by switches desc, from_channel, to_channel
