import type { Column, Row } from 'dropreduce';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Failure } from '../controls/Notice.tsx';
import { isNumeric } from '../engine/quote.ts';
import { formatCell } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { toggleFilter } from '../state/filters.ts';
import { type Rows, useRows } from './blocks.ts';
import { columnsInSight, sizeColumns, totalWidth } from './grid-columns.ts';
import { PAGE_ROWS, Pager } from './Pager.tsx';

const ROW_HEIGHT = 32;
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
  result: Rows;
  /** The first block. */
  head: Row[];
  order?: Order;
  onSort?: (column: string) => void;
  /** The columns whose cells filter the dashboard. */
  filterable?: string[];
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

/** Draws only the rows and columns in sight. */
export function Grid({ label, result, head, order, onSort, filterable }: Props) {
  const { rowCount } = result;
  const scroller = useRef<HTMLDivElement>(null);
  const [position, setPosition] = useState({ result, start: 0, top: 0 });
  const { start, top } = position.result === result ? position : { start: 0, top: 0 };
  useLayoutEffect(() => void scroller.current?.scrollTo({ top: 0 }), [result, start]);

  const end = Math.min(rowCount, start + PAGE_ROWS);
  const first = Math.max(start, Math.min(start + top - SPARE_ROWS, end - DRAWN_ROWS));
  const { rows, error } = useRows(result, head, first, Math.min(DRAWN_ROWS, end - first));
  const columns = useMemo(() => sizeColumns(result.columns, head), [result]);
  const [scrolled, setScrolled] = useState(0);
  const { drawn, before, after } = columnsInSight(columns, scrolled);
  // Spare room goes to the columns that are cut short, or else to a filler.
  const stretching = before + after === 0 && drawn.some(({ isCut }) => isCut);
  const gutter = String(rowCount).length + 2;

  return (
    <>
      <section
        ref={scroller}
        class="grid"
        aria-label={t('Rows of {name}', { name: label })}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollLeft, scrollWidth } }) => {
          setPosition({ result, start, top: Math.floor(scrollTop / ROW_HEIGHT) });
          setScrolled(scrollLeft / scrollWidth);
        }}
      >
        <table aria-rowcount={rowCount + 1} style={{ minWidth: `${gutter + totalWidth(columns)}ch` }}>
          <colgroup>
            <col style={{ width: `${gutter}ch` }} />
            {before > 0 && <col style={{ width: `${before}ch` }} />}
            {drawn.map(({ name, width, isCut }) => (
              <col key={name} style={stretching && isCut ? undefined : { width: `${width}ch` }} />
            ))}
            <col style={stretching ? { width: 0 } : undefined} />
          </colgroup>
          <thead>
            <tr>
              <th class="gutter">#</th>
              {before > 0 && <td />}
              {drawn.map(({ name, type }) => (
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
                {before > 0 && <td />}
                {drawn.map((column) => (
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
