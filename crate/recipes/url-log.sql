{% do recipe('Lines of account|numeric IP|Unix seconds|URL, made readable and sorted by account.') %}
{% do read(format='text') %}
{% set match = pattern('match', 'Keep only URLs in which this regular expression is found, in any letter case.') %}
with lines as (
  select {{ origin }}line from {{ table }}
  where (
    select if(count_if(contains(line, '|')) > 0, true, raise_error(concat(
      'The lines are not account|numeric IP|Unix seconds|URL. One of them is: ', substr(max(line), 1, 200))))
    from (select line from {{ table }} limit 1000)
  )
),
{% do rule('filled', 'An empty line, a title or a header', after='lines') %}
filled as (
  select * from lines
  where case
    when contains(line, '.') and contains(line, '|') and not endswith(line, '|') then true
    -- A lone field is a title, unless it could be an account.
    when line rlike '^[^|]*[| \t]*$' then line rlike '^[ \t]*[A-Za-z0-9_.@+-]+[| \t]*$'
    else not line rlike '^[^|0-9]+([|][^|0-9./]+){3}$' end
),
unquoted as (
  select {{ origin }}if(endswith(line, '"'),
    regexp_replace(line, '^"?([^|"]*)"?[|]"?([^|"]*)"?[|]"?([^|"]*)"?[|]"(.*)"$', '$1|$2|$3|$4'), line) as line
  from filled
),
fields as (
  select {{ origin }}trim(both ' \t' from split_part(line, '|', 1)) as account,
    try_cast(split_part(line, '|', 2) as double) as address,
    try_cast(split_part(line, '|', 3) as double) as seconds,
    -- The URL is all that follows the third bar, since it may hold more.
    trim(both ' \t' from substr(line, length(substring_index(line, '|', 3)) + 2)) as url
  from unquoted
),
{% if match %}
{% do rule('matched', 'The URL does not match ' ~ match, after='fields') %}
matched as (
  select * from fields where url rlike {{ '(?iu)' ~ match }}
),
{% endif %}
cut as (
  select account,
    if(address between -2147483648 and 4294967295 and address = floor(address), cast(address as bigint), null) as address,
    -- The years 1 to 9999, in any zone.
    if(seconds between -62135510400 and 253402214399, floor(seconds), null) as seconds,
    substring_index(url, '#', 1) as target,
    substring_index(substring_index(url, '#', 1), '?', 1) as resource
  from {{ ('matched' if match else 'fields')|safe }}
),
hosted as (
  -- A URL starts with its host, unless its first slash is one of two.
  select *, substring_index(
    if(instr(resource, '//') = instr(resource, '/') and (resource like '//%' or resource like '%://%'),
      substring_index(substring_index(resource, '/', 3), '/', -1), split_part(resource, '/', 1)),
    '@', -1) as host
  from cut
)
select nullif(account, '') as account,
  concat(shiftright(address, 24) & 255, '.', shiftright(address, 16) & 255, '.', shiftright(address, 8) & 255, '.',
    address & 255) as ip,
  from_unixtime(seconds, 'yyyyMMddHHmmss') as time,
  nullif(lower(if(host like '[%', substr(substring_index(host, ']', 1), 2), substring_index(host, ':', 1))), '') as domain,
  nullif(substr(target, length(resource) + 2), '') as params
from hosted
order by account
