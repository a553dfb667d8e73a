import type { Column, Result, Row } from 'dropreduce';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Failure } from '../controls/Notice.tsx';
import { isNumeric } from '../engine/quote.ts';
import { formatCell } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { toggleFilter } from '../state/filters.ts';
import { PAGE_ROWS, Pager } from './Pager.tsx';

const ROW_HEIGHT = 32;
export const BLOCK_ROWS = 200;
/** Enough to fill the tallest grid, with some to spare on each side. */
const DRAWN_ROWS = 40;
const SPARE_ROWS = 8;
const DRAWN_CHARACTERS = 1000;

export interface Order {
  column: string;
  descending: boolean;
}

interface Props {
  label: string;
  result: Pick<Result, 'columns' | 'rowCount' | 'rows'>;
  /** The first block. */
  head: Row[];
  order?: Order;
  onSort?: (column: string) => void;
  /** The columns whose cells filter the dashboard. */
  filterable?: string[];
}

/** In characters, of which a Chinese one takes two. */
function wantedWidth({ name }: Column, rows: Row[]) {
  const measure = (text: string) => text.length + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0);
  const widest = Math.max(...rows.slice(0, 50).map((row) => measure(formatCell(row[name]).slice(0, 60))));
  return Math.max(measure(name) + 1, widest * 1.1, 5) + 3;
}

/** The rows from `first` on. One block is fetched at a time, so a long scroll leaves no backlog. */
function useRows(result: Props['result'], head: Row[], first: number, count: number) {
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

function Cell({ row, column, filterable }: { row: Row | undefined; column: Column; filterable?: boolean }) {
  const value = row?.[column.name];
  const text = formatCell(value).slice(0, DRAWN_CHARACTERS);
  return (
    <td class={isNumeric(column.type) ? 'number' : undefined} title={text.length > 12 ? text : undefined}>
      {value === null ? (
        <span class="null">NULL</span>
      ) : filterable && text.trim() ? (
        <button
          type="button"
          tabIndex={-1}
          onClick={() => toggleFilter({ column: column.name, value: String(value) })}
        >
          {text}
        </button>
      ) : (
        text
      )}
    </td>
  );
}

/** Draws only the rows in sight. */
export function Grid({ label, result, head, order, onSort, filterable }: Props) {
  const { columns, rowCount } = result;
  const scroller = useRef<HTMLDivElement>(null);
  const [position, setPosition] = useState({ result, start: 0, top: 0 });
  const { start, top } = position.result === result ? position : { start: 0, top: 0 };
  useLayoutEffect(() => void scroller.current?.scrollTo({ top: 0 }), [result, start]);

  const end = Math.min(rowCount, start + PAGE_ROWS);
  const first = Math.max(start, Math.min(start + top - SPARE_ROWS, end - DRAWN_ROWS));
  const { rows, error } = useRows(result, head, first, Math.min(DRAWN_ROWS, end - first));
  const wanted = useMemo(() => columns.map((column) => wantedWidth(column, head)), [result]);
  // On a phone, one column must not hide that there are others.
  const widest = columns.length > 1 && innerWidth < 600 ? 26 : 59;
  const widths = wanted.map((each) => Math.min(each, widest));
  const isCut = wanted.some((each) => each > widest);
  const gutter = String(rowCount).length + 2;

  return (
    <>
      <section
        ref={scroller}
        class="grid"
        aria-label={t('Rows of {name}', { name: label })}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={({ currentTarget }) =>
          setPosition({ result, start, top: Math.floor(currentTarget.scrollTop / ROW_HEIGHT) })
        }
      >
        <table
          aria-rowcount={rowCount + 1}
          style={{ minWidth: `${widths.reduce((sum, each) => sum + each, gutter)}ch` }}
        >
          <colgroup>
            <col style={{ width: `${gutter}ch` }} />
            {/* Spare room goes to the columns that are cut short, or else to a filler. */}
            {wanted.map((each, index) => (
              <col key={index} style={each > widest ? undefined : { width: `${each}ch` }} />
            ))}
            <col style={isCut ? { width: 0 } : undefined} />
          </colgroup>
          <thead>
            <tr>
              <th class="gutter">#</th>
              {columns.map(({ name, type }) => (
                <th
                  key={name}
                  class={isNumeric(type) ? 'number' : undefined}
                  aria-sort={
                    order?.column === name ? (order.descending ? 'descending' : 'ascending') : undefined
                  }
                >
                  <button
                    type="button"
                    title={`${name} · ${type}`}
                    disabled={!onSort}
                    onClick={() => onSort?.(name)}
                  >
                    {name}
                  </button>
                </th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody
            style={{
              '--above': `${(first - start) * ROW_HEIGHT}px`,
              '--below': `${(end - first - rows.length) * ROW_HEIGHT}px`,
            }}
          >
            {rows.map((row, index) => (
              <tr key={first + index} aria-rowindex={first + index + 2}>
                <th class="gutter" scope="row">
                  {first + index + 1}
                </th>
                {columns.map((column) => (
                  <Cell
                    key={column.name}
                    row={row}
                    column={column}
                    filterable={filterable?.includes(column.name)}
                  />
                ))}
                <td />
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {error && <Failure error={error} />}
      <Pager rowCount={rowCount} start={start} onTurn={(start) => setPosition({ result, start, top: 0 })} />
    </>
  );
}
