// A job has `tables` (inputs by table name) and a `request`. It may also have:
//   peer     DuckDB's SQL, in which {table} stands for a table's file
//   joined   the input that DuckDB gets in place of a folder
//   twin     the request whose answer is compared, where DuckDB's query does less than ours
//   after    a request that runs first, outside the clock
//   large    the result stays in the engine, or goes to a file, and only a page of it is compared
//   output   the format in which the result is exported and its bytes counted
//   cold     start-up is inside the clock

const LINES = `lines as (from read_csv({input}, columns={line:'varchar'}, delim=chr(1), quote='', escape='',
  header=false, auto_detect=false))`;

const tvProgrammes = { recipe: 'tv-programmes' };
const tv = {
  tables: { input: 'tv' },
  joined: 'tv.txt',
  request: tvProgrammes,
  twin: { recipe: 'tv-programmes', parameters: { overlaps: 'keep' } },
  peer: `with ${LINES},
    w as (select split_part(line,'"',4) box, split_part(line,'"',6) d, unnest(string_split(line,'<A ')[2:]) a from lines),
    v as (select box, d, string_split(a,'"') x from w),
    u as (select box, d, x[12] p, x[14] sn, (epoch(x[2]::time)::int - epoch(x[4]::time)::int + 86400) % 86400 t from v)
    select d, nullif(url_decode(p), ''), count(distinct box), sum(t), sum(t) // count(distinct box)
    from u where t > 1 and (p <> '' or trim(sn) <> '') group by d, p`,
};
const audience = (recipe, parameters) => ({
  tables: tv.tables,
  after: tvProgrammes,
  request: { recipe, parameters },
});

/** One query for both engines. */
function both(tables, sql, reader = 'read_csv') {
  const peer = sql.replaceAll(/(from|join) (input|customers)\b/g, `$1 ${reader}({$2})`);
  return { tables, request: { sql }, peer: reader ? peer : undefined };
}
const sums = (input, reader) =>
  both({ input }, 'select brand, month(date) as month, sum(units) as units from input group by 1, 2', reader);
const byCustomer = 'select customer, sum(amount) as amount from input group by 1 order by 2 desc, 1 limit 10';

const access = {
  tables: { input: 'access.log' },
  request: {
    sql: `select url, count(*) as hits, count(distinct ip) as visitors, sum(bytes) as bytes
      from input where status < 400 group by url order by hits desc, url limit 10`,
  },
  peer: `select split_part(column5,' ',2) url, count(*) hits, count(distinct column0), sum(column7)
    from read_csv({input}, delim=' ', header=false) where column6 < 400 group by all order by hits desc, url limit 10`,
};
const words = {
  tables: { input: 'words.txt' },
  peer: `with ${LINES} select w, count(*) n from (select unnest(string_split(line,' ')) w from lines)
    group by w order by n desc, w limit 10`,
};
const wordCount = { ...words, request: { recipe: 'word-count', parameters: { n: 10 } } };
const cleaning = (output) => ({ tables: access.tables, request: { recipe: 'access-clean' }, output });

/** A group's name selects its jobs. All but `scale` run by default. */
export const GROUPS = {
  headline: {
    tv,
    csv: sums('sales.csv'),
    access,
    words: wordCount,
    explode: {
      ...words,
      request: {
        sql: `select word, count(*) as n from (select explode(split(line, ' ')) as word from input)
          group by word order by n desc, word limit 10`,
      },
    },
    'start-up': { ...sums('sales-1mb.csv'), cold: true },
  },
  operators: {
    join: both(
      { input: 'orders.csv', customers: 'customers.csv' },
      'select city, count(*) as orders, sum(amount) as amount from input join customers using (customer) group by 1',
    ),
    group: both({ input: 'orders-5m.csv' }, byCustomer.replace('customer', 'id')),
    sort: { ...both({ input: 'orders-5m.csv' }, 'select * from input order by amount, id'), large: true },
    window: both(
      { input: 'orders-5m.csv' },
      `select sum(id) as ids from (select id, row_number() over (partition by customer order by amount, id) as n
        from input) where n % 10 = 1`,
    ),
    distinct: both({ input: 'sales.csv' }, 'select count(distinct price) as prices from input'),
  },
  recipes: {
    'tv-top': { tables: tv.tables, request: { recipe: 'tv-top' } },
    'access-top': { tables: access.tables, request: { recipe: 'access-top' } },
    'access-traffic': { tables: access.tables, request: { recipe: 'access-traffic' } },
    'word-sort': { tables: words.tables, request: { recipe: 'word-sort' } },
  },
  formats: {
    jsonl: sums('sales.jsonl', 'read_json'),
    gzip: sums('sales.csv.gz'),
    bzip2: sums('sales.csv.bz2', null),
    zip: sums('sales.zip', null),
    gbk: sums('sales-gbk.csv', null),
    xml: sums('sales.xml', null),
    arrow: sums('sales.arrow', null),
    hive: sums('sales-hive', null),
    xlsx: sums('sales.xlsx', null),
  },
  audience: {
    'ratings-day': audience('tv-ratings', { per: 'day' }),
    'ratings-hour': audience('tv-ratings', { per: 'hour' }),
    'ratings-minute': { ...audience('tv-ratings', { per: 'minute' }), large: true },
    'ratings-programme': audience('tv-ratings', { by: 'programme' }),
    flow: audience('tv-flow'),
    duplication: audience('tv-duplication'),
  },
  exports: {
    'access-clean': cleaning('csv'),
    'access-jsonl': cleaning('jsonl'),
    'access-arrow': cleaning('arrow'),
    'access-xlsx': { ...cleaning('xlsx'), tables: { input: 'access-located.log' } },
    'url-log': { tables: { input: 'urls.txt' }, request: { recipe: 'url-log' }, output: 'hive' },
    clean: { tables: { input: 'sales-2m.csv' }, request: { recipe: 'clean' }, output: 'tsv' },
  },
  shapes: {
    'tv-one-file': { ...tv, tables: { input: 'tv.txt' } },
    'tv-reordered': { tables: { input: 'tv-reordered.txt' }, request: tvProgrammes },
    crlf: sums('sales-crlf.csv'),
    quoted: sums('sales-quoted.csv'),
    wide: sums('sales-wide.csv'),
    prose: { tables: { input: 'prose.txt' }, request: wordCount.request },
    'hot-key': both({ input: 'orders-hot.csv' }, byCustomer),
    'tiny-files': { ...access, tables: { input: 'access-parts' }, joined: 'access.log' },
  },
  small: {
    'tv-1mb': { ...tv, tables: { input: 'tv-1mb.txt' }, joined: undefined },
    'csv-1mb': sums('sales-1mb.csv'),
    'access-1mb': { ...access, tables: { input: 'access-1mb.log' } },
    'words-1mb': { ...wordCount, tables: { input: 'words-1mb.txt' } },
  },
  scale: {
    'tv-70-days': { tables: { input: 'tv-70-days' }, request: tvProgrammes },
    'csv-10gb': sums('sales-10gb.csv'),
    'access-10gb': { ...access, tables: { input: 'access-10gb.log' } },
    'words-2gb': { ...wordCount, tables: { input: 'words-2gb.txt' } },
  },
};

/** `[name, job]` for each job or group that is named. */
export function select(names) {
  const jobs = Object.assign({}, ...Object.values(GROUPS));
  const chosen = names.length ? names : Object.keys(GROUPS).filter((group) => group !== 'scale');
  return chosen.flatMap((name) => {
    if (name in GROUPS) return Object.entries(GROUPS[name]);
    if (name in jobs) return [[name, jobs[name]]];
    const list = Object.entries(GROUPS).map(
      ([group, members]) => `  ${group}: ${Object.keys(members).join(' ')}`,
    );
    throw new Error(`There is no job ${name}. There are:\n${list.join('\n')}`);
  });
}
