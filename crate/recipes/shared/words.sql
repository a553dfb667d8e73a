{#- A row for each word of a text, or of one column. -#}
{% set split = choice('split', 'Unicode words in lower case with Chinese segmented, tokens between white space, or runs of A to Z.', ['words', 'space', 'letters']) %}
{% set source = column('column', 'The column that holds the text; without it, the files are read as text.') %}
{% if not source %}{% do read(format='text') %}{% endif %}
{% set text %}{% if source %}cast({{ source|name }} as string){% else %}line{% endif %}{% endset %}
select explode(
  {%- if split == 'words' %}words({{ text }})
  {%- else %}regexp_extract_all({{ text }}, {{ '\\S+' if split == 'space' else '[A-Za-z]+' }}, 0){% endif -%}
) as word from {{ table }}
