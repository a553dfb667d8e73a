{% do recipe('The successful requests of an access log, as a table.') %}
{% do read(format='access') %}
{% set max_status = integer('max_status', 'Drop requests with a higher status.', default=399, min=0) %}
with requests as (
  select {{ origin }}ip, time, url as request_url, status, bytes as body_bytes, referer as referer_url, user_agent,
    province, latitude, longitude, age,
{% if has_column('_located') %}
    _located as located
{% else %}
    coalesce(province <> '', false) or coalesce(latitude, longitude, age) is not null as located
{% endif %}
  from {{ table }}
),
{% do rule('succeeded', 'A status above ' ~ max_status, after='requests') %}
succeeded as (
  select * from requests where status <= {{ max_status }} or status is null
),
{% do rule('addressed', 'No client address', after='succeeded') %}
addressed as (
  select * from succeeded where ip is not null
),
{% do rule('placed', 'In the located form, but without a province, a latitude or a longitude', after='addressed') %}
placed as (
  select * from addressed
  where not located or (province <> '' and latitude is not null and longitude is not null)
)
select ip, time, request_url, status, body_bytes, referer_url, user_agent, province, latitude, longitude, age
from placed
