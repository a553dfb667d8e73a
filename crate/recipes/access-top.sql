{% do recipe('The commonest URLs of an access log, or values of any other column.') %}
{% do read(format='access') %}
{% set by = column('by', 'The column to rank.', default='url') %}
{% set n = integer('n', 'How many values.', default=10, min=1) %}
select {{ by|name }}{% if by in ['hits', 'visitors', 'bytes'] %} as value{% endif %},
  count(*) as hits, count(distinct ip) as visitors, coalesce(sum(bytes), 0) as bytes
from {{ table }}
group by 1
order by 2 desc, 1
limit {{ n }}
