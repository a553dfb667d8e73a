import type { Result, Row } from 'dropreduce';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

export const BLOCK_ROWS = 200;

export type Rows = Pick<Result, 'columns' | 'rowCount' | 'rows'>;

/** The rows from `first` on. One block is fetched at a time, so a long scroll leaves no backlog. */
export function useRows(result: Rows, head: Row[], first: number, count: number) {
  const store = useMemo(
    () => ({ blocks: new Map([[0, head]]), fetching: false, error: undefined as Error | undefined }),
    [result],
  );
  const [, redraw] = useState({});
  const block = (row: number) => Math.floor(row / BLOCK_ROWS);
  const missing = [block(first), block(first + count - 1)].find((index) => !store.blocks.has(index));

  useLayoutEffect(() => {
    if (missing === undefined || store.fetching || store.error) return;
    store.fetching = true;
    for (const index of store.blocks.keys()) if (Math.abs(index - missing) > 8) store.blocks.delete(index);
    result
      .rows(missing * BLOCK_ROWS, BLOCK_ROWS)
      .then((rows) => store.blocks.set(missing, rows))
      .catch((error) => Object.assign(store, { error }))
      .finally(() => {
        store.fetching = false;
        redraw({});
      });
  });
  const rows = Array.from(
    { length: count },
    (_, at) => store.blocks.get(block(first + at))?.[(first + at) % BLOCK_ROWS],
  );
  return { rows, error: store.error };
}
