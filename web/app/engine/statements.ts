import type { Analyzer, JobOptions } from 'dropreduce';
import { quoteName } from './quote.ts';

export async function execute(analyzer: Analyzer, sql: string, options?: JobOptions) {
  await (await analyzer.sql(sql, options)).release();
}

export const defineView = (analyzer: Analyzer, name: string, sql: string) =>
  execute(analyzer, `CREATE OR REPLACE TEMPORARY VIEW ${quoteName(name)} AS\n${sql}`);
