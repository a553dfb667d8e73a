{% do recipe('How many of the boxes that one channel reached were reached by another too.') %}
{% set n = integer('n', 'How many channels, by greatest reach.', default=10, min=1, max=2147483647) %}
{% set reach_seconds = integer('reach_seconds', 'A box is reached when it has viewed a channel this long in all.', default=60, min=0) %}
{% import 'tv' as tv %}
with viewing as (
{{ view('viewing') }}
),
reached as (
  select box, channel
  from ({{ tv.shown(by_date=false, by_channel=false) }})
  where channel is not null
  group by box, channel
  having sum(seconds) >= {{ reach_seconds }}
),
leaders as (
  select channel, count(*) as reach from reached group by channel order by reach desc, channel limit {{ n }}
),
audiences as (
  select box, channel, reach from reached join leaders using (channel)
),
pairs as (
  select own.channel, others.channel as other, count(*) as boxes, 100 * count(*) / own.reach as pct
  from audiences own join audiences others on own.box = others.box and own.channel <> others.channel
  group by own.channel, others.channel, own.reach
)
select * from pairs
{% if tv.channels %}
where {{ tv.among('channel', tv.channels) }}
{% endif %}
order by channel, other
