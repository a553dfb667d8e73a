import type { TableInfo } from 'dropreduce';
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

/** The engine can keep no more, and trying would cost a reading of its own. */
const MOST_KEPT_BYTES = 3 * 2 ** 30;

/** One row of figures: `whole` for the table, whose files it reads into memory if they fit, and `totals` for the scope. */
export function useTotals(source: TableInfo, scope: Scope, figures: string) {
  const table = quoteName(source.name);
  const cache = source.bytes < MOST_KEPT_BYTES ? `CACHE TABLE ${table};\n` : '';
  const whole = useAnswer({ sql: `${cache}SELECT ${figures}\nFROM ${table}` }, { priority: LEAD });
  const isNarrowed = scope.table !== source.name && !whole.error;
  const query = { sql: `SELECT ${figures}\nFROM ${scope.from}`, needs: scope.needs };
  const narrowed = useAnswer(isNarrowed ? query : undefined, { priority: 2 });
  // Until the first filter's figures come, those before it stay.
  const rows = narrowed.result ? narrowed.rows : whole.rows;
  return { whole, totals: isNarrowed ? { ...narrowed, rows } : whole };
}
