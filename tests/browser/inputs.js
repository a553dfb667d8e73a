// Small inputs whose answers can be worked out by eye.

export const MARKUP = '<img src=x onerror=alert(1)>';

const report = (box, date, ...views) =>
  `<GHApp><WIC cardNum="1" stbNum="${box}" date="${date}" pageWidgetVersion="1.0">${views
    .map(
      ([start, end, channel, programme]) =>
        `<A e="${end}:00" s="${start}:00" n="1" t="1" pi="1" p="${encodeURIComponent(programme)}" sn="${channel.replaceAll('<', '&lt;')}" />`,
    )
    .join('')}</WIC></GHApp>\n`;

export const evening = (second = 'Two') =>
  [
    report('a', '2012-09-17', ['20:00', '20:30', 'One', 'News'], ['20:30', '21:00', second, 'Drama(1)']),
    report('b', '2012-09-17', ['20:00', '20:10', 'One', 'News']),
    // Repeats the ten minutes before.
    report('b', '2012-09-17', ['20:00', '20:20', 'One', 'News']),
    report('c', '2012-09-17', ['20:40', '21:00', second, 'Drama(2)'], ['21:00', '21:05', '', '']),
    report('a', '2012-09-18', ['08:00', '09:00', 'One', '早间新闻']),
  ].join('');

const CHROME =
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36';
const GOOGLEBOT = 'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)';
const hit = (host, hour, url, status, agent = CHROME) =>
  `198.51.100.${host} - - [11/Mar/2024:${hour}:15:00 +0800] "GET ${url} HTTP/1.1" ${status} 1000 "https://shop.example/" "${agent}"\n`;

export const ACCESS = [
  hit(1, '01', '/', 200),
  hit(2, '01', '/', 200),
  hit(1, '12', '/', 200),
  hit(1, '12', '/cart', 200),
  'not a request\n',
  hit(3, '23', '/gone', 404, GOOGLEBOT),
].join('');

export const LOCATED = [
  '198.51.100.1 - - 2018-03-18 11:42:41 "GET /a HTTP/1.1" 200 10 - Firefox ios 山西 37.54 112.33 57',
  '198.51.100.2 - - 2018-03-18 11:42:42 "GET /b HTTP/1.1" 200 10 - Firefox ios 山西 37.54 112.33 21',
  '198.51.100.3 - - 2018-03-18 11:42:43 "GET /c HTTP/1.1" 200 10 - Firefox ios 北京 39.90 116.41 23',
].join('\n');

export const URLS = `u2|3325256705|1466000000|http://www.search.example/s?wd=a
u1|3325256706|1466000060|https://News.example:8443/a.html
u1|3325256706|1466000120|www.search.example/s?list=1|2
u3|3325256707|1466000180|http://shop.example/
`;

export const SALES = `brand,units,sold,city
华为,10,2019-01-05,北京
华为,20,2019-01-20,上海
华为,5,2019-02-01,
Pear,7,2019-01-07,北京
Pear,40,2019-02-11,北京
O'Phone \\ Co,1,2019-02-12,上海
`;

export const ARTISTS = 'ArtistId,Name\n1,Aurora\n2,Basalt\n3,Cinder\n';
export const ALBUMS = 'AlbumId,Title,ArtistId\n10,Dawn,1\n11,Dusk,1\n12,Rock,2\n';

export const LISTINGS = `title,city,about
Analyst,Hangzhou,SQL
Tester,Beijing,Scripts
Editor,Wuhan,Prose
Engineer,Beijing,Hive, Spark, and more
Clerk,,Filing
Analyst,Hangzhou,SQL
`;

export const PROSE = 'The cat saw the dog.\nThe dog ran, and then it slept.\n我们在北京，他们也在北京。\n';
