import type { Column, Row, Value } from 'dropreduce';
import { after, toMilliseconds, toTimestamp, unitFor } from '../engine/clock.ts';
import { isNumeric, isTemporal } from '../engine/quote.ts';
import { formatCell } from '../language/format.ts';
import type { Bin } from '../panels/Histogram.tsx';

const MOST_BINS = 32;
const MOST_PERIODS = 100;
/** How much of a timestamp names a period. */
const LABEL_LENGTHS = { year: 4, month: 7, day: 10, hour: 16, minute: 16 };

/** How to cut a column's range into bins. */
export interface Binning {
  /** The bin of a `value`. */
  expression: string;
  /** Every bin of the range, the empty ones too, from rows of `bin` and `count`. */
  toBins: (rows: Row[]) => Bin[];
}

function numberBinning({ name, type }: Column, least: number, most: number): Binning | undefined {
  const rough = (most - least) / MOST_BINS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = [1, 2, 5, 10].map((step) => step * power).find((step) => step >= rough) ?? 0;
  const width = Number((type === 'BIGINT' ? Math.max(1, round) : round).toPrecision(1));
  // Also false of a range that is empty or infinite.
  if (!(Math.max(Math.abs(least), Math.abs(most)) / width < 1e14) || !Number.isFinite(width))
    return undefined;
  const edge = (bin: number) => formatCell(bin * width);
  const rounded = `round(value / ${width})`;
  return {
    // 0.3 / 0.1 is under 3, so each value is compared with the edge as a filter would write it.
    expression:
      width < 1
        ? `${rounded} - IF(value < ${rounded} / ${Math.round(1 / width)}, 1, 0)`
        : `floor(value / ${width})`,
    toBins(rows) {
      const counts = new Map(rows.map(({ bin, count }) => [Number(bin), Number(count)]));
      const [first, last] = [Math.min(...counts.keys()), Math.max(...counts.keys())];
      return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => {
        const [from, to] = [edge(first + index), edge(first + index + 1)];
        const single = type === 'BIGINT' && width === 1;
        const filter = single ? { column: name, value: from } : { column: name, from, to };
        return {
          label: single ? from : `${from} – ${type === 'BIGINT' ? Number(to) - 1 : to}`,
          count: counts.get(first + index) ?? 0,
          filter,
        };
      });
    },
  };
}

function timeBinning({ name, type }: Column, least: Value, most: Value): Binning | undefined {
  const fitting = unitFor(least, most, MOST_PERIODS);
  const unit = type === 'DATE' && (fitting === 'minute' || fitting === 'hour') ? 'day' : fitting;
  const bound = (time: string) => (type === 'DATE' ? time.slice(0, 10) : time);
  // A stand-in such as 9999-12-31 would make thousands of bins.
  if (
    !(
      new Date(toMilliseconds(most)).getUTCFullYear() - new Date(toMilliseconds(least)).getUTCFullYear() <
      MOST_PERIODS
    )
  )
    return undefined;
  return {
    expression: `date_trunc('${unit}', value)`,
    toBins(rows) {
      const counts = new Map(rows.map(({ bin, count }) => [toTimestamp(toMilliseconds(bin)), Number(count)]));
      const starts = [...counts.keys()];
      const bins: Bin[] = [];
      for (
        let from = starts[0];
        from && from <= (starts.at(-1) ?? '') && bins.length <= MOST_PERIODS + 12;
        from = after(from, unit)
      ) {
        const filter = { column: name, from: bound(from), to: bound(after(from, unit)) };
        bins.push({ label: from.slice(0, LABEL_LENGTHS[unit]), count: counts.get(from) ?? 0, filter });
      }
      return bins;
    },
  };
}

/** Nothing if the column is better shown by its commonest values. */
export function binningFor(column: Column, least?: Value, most?: Value): Binning | undefined {
  if (least == null || most == null || least === most) return undefined;
  if (isNumeric(column.type)) return numberBinning(column, Number(least), Number(most));
  return isTemporal(column.type) ? timeBinning(column, least, most) : undefined;
}
