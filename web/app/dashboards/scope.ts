import { LEAD, useAnswer } from '../engine/answer.ts';
import type { Step } from '../engine/query.ts';
import { quoteName, where } from '../engine/quote.ts';

/** The rows that a dashboard's panels are about. */
export interface Scope {
  table: string;
  /** The table's name as SQL. */
  from: string;
  needs: Step[];
}

/** The rows that pass the filters are picked out once, for all panels. */
export function narrow(table: string, conditions: string[], needs: Step[] = []): Scope {
  const from = quoteName(table);
  if (conditions.length === 0) return { table, from, needs };
  const query = { sql: `SELECT * FROM ${from}${where(conditions)}`, needs };
  return { table: '_filtered', from: '_filtered', needs: [{ keep: '_filtered', query }] };
}

/** Reads a table's files into memory, if they fit. The answer has no rows, only the report. */
export const useReading = (table: string) =>
  useAnswer({ sql: `CACHE TABLE ${quoteName(table)}` }, { priority: LEAD });
