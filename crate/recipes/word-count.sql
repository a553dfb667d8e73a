{% do recipe('How often each word occurs.') %}
{% set n = integer('n', 'Keep only this many of the commonest words.', min=1) %}
with words as (
  {% include 'words' %}

)
select word, count(*) as count
from words
group by word
order by 2 desc, word
{% if n %}
limit {{ n }}
{% endif %}
