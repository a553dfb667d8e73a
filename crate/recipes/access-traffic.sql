{% do recipe('Hits, visitors, bytes and errors over time.') %}
{% do read(format='access') %}
{% set per = choice('per', 'The length of a period.', ['minute', 'hour', 'day', 'week', 'month'], default='hour') %}
select date_trunc('{{ per }}', time) as period, count(*) as hits, count(distinct ip) as visitors,
  coalesce(sum(bytes), 0) as bytes, count_if(status >= 400) as errors
from {{ table }}
group by 1
order by 1
