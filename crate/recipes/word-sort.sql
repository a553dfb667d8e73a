{% do recipe('Each distinct word, in order.') %}
with words as (
  {% include 'words' %}

)
select distinct word from words order by word
