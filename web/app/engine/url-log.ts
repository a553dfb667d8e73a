// A URL log has no format of its own: it is text whose lines the recipe url-log understands.

import type { Analyzer, JobOptions, TableInfo } from 'dropreduce';
import { asText, quoteName, quoteText } from './quote.ts';

const LINE = String.raw`^[^|]*\|\s*-?\d+\s*\|\s*\d{9,10}\s*\|\s*(\w+://|[\w-]+\.[a-zA-Z])`;

/** Whether most of the first lines are an account, a number, a Unix time and a URL. */
export async function isUrlLog(analyzer: Analyzer, table: TableInfo, options: JobOptions) {
  if (table.format !== 'text' && table.delimiter !== '|') return false;
  const line = `concat_ws('|', ${table.columns.map(asText).join(', ')})`;
  const result = await analyzer.sql(
    `SELECT count_if(${line} RLIKE ${quoteText(LINE)}) * 2 >= greatest(count(*), 1) AS fits
    FROM (SELECT * FROM ${quoteName(table.name)} LIMIT 100)`,
    options,
  );
  const [row] = await result.rows();
  await result.release();
  return row?.fits === true;
}
