import { signal } from '@preact/signals';
import type { Analyzer, JobOptions, Result, Row } from 'dropreduce';
import { createContext, type RefObject } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isFiltered } from '../state/filters.ts';
import { enqueue, isAbort } from './jobs.ts';
import { keyOf, type Query, run, shown } from './query.ts';
import { refreshColumns } from './tables.ts';

/** Rows cross to the main thread in pieces, so that it is never held up for long. */
const PIECE = 4000;
/** What a panel loses while it is scrolled out of the window. */
const OFF_SCREEN = -10;

/** The priority of the answer that reads a dashboard's files, which comes before any other. */
export const LEAD = 100;

/** False inside a view that is out of sight: it keeps its answers and asks for no new ones. */
export const InSight = createContext(true);

/** Goes up to ask again for whatever was cancelled. */
export const retries = signal(0);

export type Anchor = RefObject<HTMLElement | null>;

export interface Answer {
  query: Query | undefined;
  /** While a new answer is on its way, these are still the last one's. */
  rows: Row[];
  result: Result | undefined;
  error: Error | undefined;
  /** Whether this is the answer to the current query. */
  fresh: boolean;
  /** For the element that shows it. Answers on screen are worked out first. */
  anchor: Anchor;
}

interface Arrival {
  key: string;
  rows: Row[];
  result?: Result;
  error?: Error;
}

interface Options {
  priority?: number;
  /** How many rows to fetch. Default: all. */
  limit?: number;
  /** That of another answer in the same panel. */
  anchor?: Anchor;
}

const NOTHING: Arrival = { key: '', rows: [] };

function isOffScreen({ current }: Anchor) {
  const box = current?.getBoundingClientRect();
  return box !== undefined && (box.bottom < 0 || box.top > innerHeight);
}

function discard({ key, result }: Arrival) {
  if (!result) return;
  if (shown.get(key) === result) shown.delete(key);
  // Through the queue, since a running job may have borrowed it.
  enqueue(() => result.release()).catch(() => {});
}

async function fetchRows(analyzer: Analyzer, query: Query, limit: number, options: JobOptions) {
  const result = await run(analyzer, query, options);
  const rows: Row[] = [];
  const count = Math.min(limit, result.rowCount);
  while (rows.length < count) {
    rows.push(...(await result.rows(rows.length, Math.min(PIECE, count - rows.length), options)));
  }
  return { rows, result };
}

/** Runs a query whenever it or the tables change. Pass nothing while the query is not yet known. */
export function useAnswer(query: Query | undefined, options: Options = {}): Answer {
  const ownAnchor = useRef<HTMLElement>(null);
  const { priority = 0, limit = Infinity, anchor = ownAnchor } = options;
  const [arrival, setArrival] = useState(NOTHING);
  // The answer from before the first filter stays, so that removing the last one takes no time.
  const held = useRef({ latest: NOTHING, unfiltered: NOTHING });
  const key = query && keyOf(query);
  const inSight = useContext(InSight);

  function hold(latest: Arrival, unfiltered: Arrival) {
    for (const old of new Set(Object.values(held.current)))
      if (old !== latest && old !== unfiltered) discard(old);
    if (latest.result) shown.set(latest.key, latest.result);
    held.current = { latest, unfiltered };
    setArrival(latest);
  }
  const arrive = (next: Arrival) => hold(next, isFiltered() ? held.current.unfiltered : next);

  useLayoutEffect(() => {
    if (!query || !key || !inSight || held.current.latest.key === key) return;
    if (held.current.unfiltered.key === key) return arrive(held.current.unfiltered);
    const controller = new AbortController();
    let wanted = true;
    enqueue(
      async (analyzer, { signal, onProgress }) => {
        let readFiles = false;
        const fetched = await fetchRows(analyzer, query, limit, {
          signal,
          onProgress(now) {
            readFiles = true;
            onProgress?.(now);
          },
        });
        if (!wanted) return fetched.result.release();
        arrive({ key, ...fetched });
        if (readFiles) await refreshColumns(analyzer);
      },
      controller,
      () => priority + (isOffScreen(anchor) ? OFF_SCREEN : 0),
    ).catch((error) => wanted && !isAbort(error) && arrive({ key, rows: [], error }));
    return () => {
      wanted = false;
      controller.abort();
    };
  }, [key, inSight, retries.value]);

  useLayoutEffect(() => () => hold(NOTHING, NOTHING), []);

  const fresh = arrival.key === key;
  const { rows, result, error } = arrival;
  return { query, rows, result, error: fresh ? error : undefined, fresh, anchor };
}
