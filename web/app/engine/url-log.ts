// A URL log has no format of its own: it is text whose lines the recipe url-log understands.

import type { Analyzer, JobOptions, TableInfo } from 'dropreduce';

const LINE = /^[^|]*\|\s*-?\d+\s*\|\s*\d{9,10}\s*\|\s*(\w+:\/\/|[\w-]+\.[a-z])/i;

/** Whether most of the first lines are an account, a number, a Unix time and a URL. */
export async function isUrlLog(
  analyzer: Analyzer,
  { name, format, delimiter }: TableInfo,
  options: JobOptions,
) {
  if (format !== 'text' && delimiter !== '|') return false;
  const { rows, columns } = await analyzer.inspect(name, { ...options, rows: 50 });
  const fitting = rows.filter((row) => LINE.test(columns.map((column) => row[column.name]).join('|')));
  return fitting.length > 0 && fitting.length * 2 >= rows.length;
}
