import { signal } from '@preact/signals';
import type { Result, Row } from 'dropreduce';
import { createContext } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { enqueue, isAbort } from './jobs.ts';
import { keyOf, type Query, run, shown } from './query.ts';
import { refreshColumns } from './tables.ts';

/** Rows cross to the main thread in pieces, so that it is never held up for long. */
const PIECE = 4000;

/** False inside a view that is out of sight: it keeps its answers and asks for no new ones. */
export const InSight = createContext(true);

/** Goes up to ask again for whatever was cancelled. */
export const retries = signal(0);

export interface Answer {
  query: Query | undefined;
  /** While a new answer is on its way, these are still the last one's. */
  rows: Row[];
  result: Result | undefined;
  error: Error | undefined;
  /** Whether this is the answer to the current query. */
  fresh: boolean;
}

interface Arrival {
  key?: string;
  rows: Row[];
  result?: Result;
  error?: Error;
}

interface Options {
  priority?: number;
  /** How many rows to fetch. Default: all. */
  limit?: number;
}

/** Runs a query whenever it or the tables change. Pass nothing while the query is not yet known. */
export function useAnswer(query: Query | undefined, { priority, limit = Infinity }: Options = {}): Answer {
  const [arrival, setArrival] = useState<Arrival>({ rows: [] });
  const latest = useRef(arrival);
  const key = query && keyOf(query);
  const inSight = useContext(InSight);

  const replace = (next: Arrival) => {
    const { key: oldKey = '', result } = latest.current;
    if (shown.get(oldKey) === result) shown.delete(oldKey);
    // Through the queue, since a running job may have borrowed it.
    if (result) enqueue(() => result.release()).catch(() => {});
    if (next.key && next.result) shown.set(next.key, next.result);
    latest.current = next;
    setArrival(next);
  };

  useLayoutEffect(() => {
    if (!query || !inSight || latest.current.key === key) return;
    const controller = new AbortController();
    let wanted = true;
    enqueue(
      async (analyzer, options) => {
        const result = await run(analyzer, query, options);
        const rows: Row[] = [];
        const count = Math.min(limit, result.rowCount);
        while (wanted && rows.length < count) {
          rows.push(...(await result.rows(rows.length, Math.min(PIECE, count - rows.length), options)));
        }
        if (!wanted) return result.release();
        replace({ key, rows, result });
        if (result.report.bytes > 0) await refreshColumns(analyzer);
      },
      controller,
      priority,
    ).catch((error) => wanted && !isAbort(error) && replace({ key, rows: [], error }));
    return () => {
      wanted = false;
      controller.abort();
    };
  }, [key, inSight, retries.value]);

  useLayoutEffect(() => () => replace({ rows: [] }), []);

  const fresh = key !== undefined && arrival.key === key;
  return {
    query,
    rows: arrival.rows,
    result: arrival.result,
    error: fresh ? arrival.error : undefined,
    fresh,
  };
}
