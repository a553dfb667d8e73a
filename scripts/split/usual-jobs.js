import { accessLog, sales, toFiles, tvLogs, urlLog, words } from '../../web/samples/index.js';

const QUERIES = [
  `create or replace temporary view v as select * from input
    where brand like '%e%' and not city in ('a', 'b') and date between date '2023-01-02' and timestamp '2023-12-01 00:00:00'`,
  'cache table v',
  `select a.brand, date_trunc('month', a.date) as \`month\`, count(distinct b.city), sum(a.units) / count(*), avg(-a.price)
    from v a left join v b using (model) where a.units > 30 or a.city is null
    group by 1, 2 having count(*) > 0 order by 1 desc nulls last, 2 limit 50 offset 1`,
  `with t as (select distinct brand, try_cast(model as double) as n, cast(date as string) as d, units > 1 as many from v)
    select *, case when n is not null then 'a' else d || brand end, rank() over (partition by brand order by d)
    from t where brand in (select brand from v) union all select 'x', 1.5, null, true, 'y', (select max(units) from v)`,
  `select word, collect_list(units), percentile(price, 0.5) from v lateral view explode(split(model, '[ ,]+')) w as word
    where word rlike '(?i)^se|van' group by word`,
  'select date, price, sum(units) over (order by date rows between 1 preceding and current row) from v order by price',
  'describe v',
  'drop view v',
];
const MISTAKES = ['select brnd from input', 'select from', 'select sum(brand, 1) from input group'];

/** A job that fails makes the split less apt, and is no reason to stop a build. */
const attempt = (job) =>
  job.then(
    (result) => result.rows(0, 10),
    (error) => console.error(`While tracing: ${error.message}`),
  );

/** What a click on the TV dashboard asks. */
async function narrowViewing(analyzer) {
  const [row] = await (await analyzer.sql('select channel, programme, date from viewing limit 1')).rows();
  const { channel, programme, date } = row;
  for (const filter of [{ channel }, { programme }, { from: date, to: date }, { from: `${date} 20:00` }]) {
    for (const recipe of ['tv-top', 'tv-ratings', 'tv-flow']) await attempt(analyzer.run(recipe, filter));
  }
  await attempt(
    analyzer.sql(`select sum(unix_timestamp(end_time)) from viewing
      where '${channel}' in (channel, programme) and end_time > cast('${date}' as timestamp) - interval 1 hour`),
  );
}

/** What most people do: common files, the recipes that fit, everyday SQL, and exports as text. */
export async function runUsualJobs(analyzer) {
  const samples = [
    tvLogs({ boxes: 300, days: 2 }),
    accessLog({ lines: 20_000 }),
    accessLog({ lines: 500, located: true }),
    urlLog({ lines: 500 }),
    words({ count: 5000, vocabulary: 500 }),
    sales({ rows: 500, format: 'jsonl' }),
    sales({ rows: 60_000 }),
  ];
  const recipes = await analyzer.recipes();
  for (const sample of samples) {
    await analyzer.remove('input');
    const { tables } = await analyzer.addDrop(toFiles(sample));
    const [{ recipes: offered, delimiter }] = tables;
    const fits = ({ name }) => offered.includes(name) && (name !== 'url-log' || delimiter === '|');
    for (const { name, parameters } of recipes.filter(fits)) {
      const choices = parameters.flatMap(({ name, choices }) =>
        choices.map((choice) => ({ [name]: choice })),
      );
      await attempt(analyzer.run(name));
      for (const chosen of choices) await attempt(analyzer.run(name, chosen));
    }
    if (tables[0].format === 'tv') await narrowViewing(analyzer);
    const sorted = await analyzer.sql('select * from input order by 1 limit 5000');
    await sorted.asTable('sorted');
    for (const format of ['csv', 'tsv', 'jsonl', 'hive'])
      await sorted.export(format).pipeTo(new WritableStream());
  }
  for (const sql of QUERIES) await attempt(analyzer.sql(sql));
  for (const sql of MISTAKES) await analyzer.check(sql).catch(() => {});
  for (const { example } of await analyzer.functions()) {
    await attempt(analyzer.sql(`select ${example} from (select brand as k, units as x from input limit 9)`));
  }
}
