# Small tables with NULLs, ties and gaps, one that is empty, and one that spans many batches.

statement ok
create or replace temporary view sales as select * from values
  (1, 'acme', 'north', 3, 9.5e0, date '2020-01-05'),
  (2, 'acme', 'south', 1, 20.25e0, date '2020-01-31'),
  (3, '华为', 'north', 7, 100e0, date '2020-02-01'),
  (4, '华为', null, null, 55.5e0, date '2020-02-29'),
  (5, 'a rather long brand', 'south', 3, null, date '2020-02-29'),
  (6, null, 'north', 2, 0.75e0, null),
  (7, 'acme', 'north', 3, 9.5e0, date '2021-12-31'),
  (8, 'Acme', 'east', -2, -4e0, date '2019-12-30'),
  (9, null, null, null, null, null),
  (10, '', 'east', 0, 0e0, date '2020-01-05'),
  (11, 'a rather long brand', 'south', 12, 3.125e0, date '2020-07-04')
  as t(id, brand, region, units, price, sold)

statement ok
create or replace temporary view makers as select * from values
  ('acme', 'US', 1), ('acme', 'UK', 2), ('华为', 'CN', 3), ('zenith', 'US', 3), (null, 'FR', null),
  ('a rather long brand', null, 7)
  as t(brand, country, tier)

statement ok
create or replace temporary view nothing as select * from sales where id < 0

statement ok
create or replace temporary view many as
select id, id % 7 as k, if(id % 11 = 0, null, id * 7919 % 1000) as x, concat('visitor number ', id % 5003) as who,
  if(id % 13 = 0, null, concat('p', id * id % 17)) as page
from range(30000)

statement ok
create or replace temporary view texts as select * from values
  (1, 'Hello, World'), (2, ''), (3, null), (4, '  two  spaces  '), (5, 'CCTV-13 新闻频道 (37)'), (6, 'a,b,,c,'),
  (7, 'straße ÉCOLE'), (8, 'tab\there'), (9, 'aaa'), (10, '100% of a_b 😀'),
  (11, 'a line that runs past sixty-four bytes, so that words cross the edge of a block, and ends in one')
  as t(id, s)

statement ok
create or replace temporary view times as select * from values
  (1, timestamp '2012-09-17 23:51:45'), (2, timestamp '2020-02-29 00:00:00'), (3, null),
  (4, timestamp '1969-12-31 23:59:59.25'), (5, timestamp '2021-01-03 12:05:09.000123'),
  (6, timestamp '2024-12-30 07:00:00'), (7, timestamp '2000-01-31 13:30:00')
  as t(id, t)
