{#- The parameters that narrow a TV recipe, and the SQL that several of them share. -#}
{% set channels = texts('channel', 'Show only this channel, or these, one a line.') %}
{% set programmes = texts('programme', 'Show only this programme, or these, one a line.') %}
{% set since = moment('from', 'Show nothing before this date or time.') %}
{% set until = moment('to', 'Show nothing after this date, or from this time on.', end=true) %}
{% set day_starts = clock('day_starts', 'When a day begins, for ratings per day.', default='00:00') %}
{% if since and until and until.time <= since.time %}
  {% do fail('`to` must come after `from`, which is ' ~ since.time ~ '.') %}
{% endif %}

{# A condition that holds, or fails the job with the names that would be valid. #}
{% macro known(column, names) -%}
{% do keep(column ~ '_places') %}
(with {{ (column ~ '_places')|name }} as (
    select {{ column|name }} as name, row_number() over (order by sum(seconds) desc, {{ column|name }}) as place
    from viewing group by {{ column|name }}
  )
  select case
{% for name in names %}
    when count_if(name = {{ name }}) = 0 then raise_error(concat_ws(', ',
      concat({{ 'No box was tuned to the ' ~ column ~ ' ' ~ name ~ '. These are valid: ' }},
        concat_ws(', ', sort_array(collect_list(if(place <= 200, name, null))))),
      if(count(*) > 200, 'and others', null)))
{% endfor %}
    else true end
  from {{ (column ~ '_places')|name }})
{%- endmacro %}

{% macro among(column, names) -%}
{{ column|name }} in ({% for name in names %}{{ name }}{% if not loop.last %}, {% endif %}{% endfor %})
{%- endmacro %}

{# The rows of the chosen programmes and, unless the recipe sees to that, channels. #}
{% macro chosen(by_channel=true) -%}
true
{%- if channels %} and {{ known('channel', channels) }}{% endif %}
{%- if channels and by_channel %} and {{ among('channel', channels) }}{% endif %}
{%- if programmes %} and {{ known('programme', programmes) }} and {{ among('programme', programmes) }}{% endif %}
{%- endmacro %}

{# The chosen rows with their seconds between `from` and `to`. With `by_date`, a bare date is the record's. #}
{% macro shown(by_date, by_channel=true) -%}
{% set cut_start = since and not (by_date and since.date) %}
{% set cut_end = until and not (by_date and until.date) %}
select box, date, channel, programme,
{%- if cut_start or cut_end %} timestampdiff(second,
    {% if cut_start %}greatest(start_time, timestamp {{ since.time }}){% else %}start_time{% endif %},
    {% if cut_end %}least(end_time, timestamp {{ until.time }}){% else %}end_time{% endif %}) as{% endif %} seconds
  from viewing
  where {{ chosen(by_channel) }}
{%- if cut_start %} and end_time > timestamp {{ since.time }}{% elif since %} and date >= date {{ since.date }}{% endif %}
{%- if cut_end %} and start_time < timestamp {{ until.time }}{% elif until %} and date <= date {{ until.date }}{% endif %}
{%- endmacro %}

{% macro programme_totals() -%}
select date, programme, count(distinct box) as viewers, sum(seconds) as seconds,
    sum(seconds) div count(distinct box) as avg_seconds
  from ({{ shown(by_date=true) }})
  group by date, programme
{%- endmacro %}
