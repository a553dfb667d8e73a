import type { Analyzer } from 'dropreduce';
import { quoteName } from './quote.ts';

export async function defineView(analyzer: Analyzer, name: string, sql: string) {
  await (await analyzer.sql(`CREATE OR REPLACE TEMPORARY VIEW ${quoteName(name)} AS\n${sql}`)).release();
}
