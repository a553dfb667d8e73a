{% do recipe('The rows of a table that have their required fields.') %}
{% do read(overflow='last', types='text') %}
{% set require = columns('require', 'The columns that may not be blank, with commas between them; by default all.') %}
{% set distinct = boolean('distinct', 'Keep only the first of equal rows.') %}
{% set every %}{% for column in table_columns() %}{{ column|name }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
{% set white_space %}' \t\n\r\u000b\u000c\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000'{% endset %}
with given as (
  select {{ everything }} from {{ table }}
),
{% do rule('filled', 'A required field is blank', after='given') %}
filled as (
  select * from given
  where true
{# In groups, since one chain of a thousand conditions would be nested too deep. #}
{% for group in (require or table_columns())|batch(100) %}
    and ({% for column in group %}
      {% if not loop.first %}and {% endif %}trim(both {{ white_space }} from cast({{ column|name }} as string)) <> ''
{% endfor %}
    )
{% endfor %}
{% if distinct %}
),
numbered as (
  select *, row_number() over (order by 1) as _row from filled
),
counted as (
  select *, row_number() over (partition by {{ every }} order by _row) as _copy from numbered
),
{% do rule('unrepeated', 'Equal to an earlier row', after='counted') %}
unrepeated as (
  select * from counted where _copy = 1
)
select {{ every }} from unrepeated order by _row
{% else %}
)
select * from filled
{% endif %}
