import type { Column, Row } from 'dropreduce';
import { formatCell } from '../language/format.ts';

const DRAWN_COLUMNS = 50;
const SPARE_COLUMNS = 5;

/** Widths are in characters, of which a Chinese one takes two. */
export interface SizedColumn extends Column {
  width: number;
  /** Whether its values would fill more than that. */
  isCut: boolean;
}

const measure = (text: string) => text.length + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0);

export const totalWidth = (columns: SizedColumn[]) => columns.reduce((sum, { width }) => sum + width, 0);

export function sizeColumns(columns: Column[], rows: Row[]): SizedColumn[] {
  // On a phone, one column must not hide that there are others.
  const most = columns.length > 1 && innerWidth < 600 ? 26 : 59;
  const sample = rows.slice(0, 50);
  return columns.map((column) => {
    const widest = Math.max(...sample.map((row) => measure(formatCell(row[column.name]).slice(0, 60))));
    const wanted = Math.max(measure(column.name) + 1, widest * 1.1, 5) + 3;
    return { ...column, width: Math.min(wanted, most), isCut: wanted > most };
  });
}

/** The columns to draw once this fraction of their width has been scrolled past, and the width on each side. */
export function columnsInSight(columns: SizedColumn[], scrolled: number) {
  let hidden = scrolled * totalWidth(columns);
  const passed = columns.findIndex(({ width }) => {
    hidden -= width;
    return hidden < 0;
  });
  const first = Math.max(0, Math.min(passed - SPARE_COLUMNS, columns.length - DRAWN_COLUMNS));
  return {
    drawn: columns.slice(first, first + DRAWN_COLUMNS),
    before: totalWidth(columns.slice(0, first)),
    after: totalWidth(columns.slice(first + DRAWN_COLUMNS)),
  };
}
