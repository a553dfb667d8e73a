import type { Bars } from '../charts/drawing.ts';
import { formatNumber } from '../language/format.ts';
import { type Filter, toggleFilter } from '../state/filters.ts';

export interface Bin {
  label: string;
  count: number;
  /** What a click on it narrows to. */
  filter: Filter;
}

export const binsToBars = (bins: Bin[]): Bars => ({
  kind: 'bars',
  upright: true,
  format: formatNumber,
  groups: [{ bars: bins.map(({ label, count }) => [label, count]) }],
});

export function Histogram({ bins }: { bins: Bin[] }) {
  const highest = Math.max(...bins.map(({ count }) => count));
  return (
    <div class="histogram">
      <div>
        {bins.map(({ label, count, filter }) => (
          <button
            key={label}
            type="button"
            disabled={count === 0}
            aria-label={`${label}: ${formatNumber(count)}`}
            style={{ '--length': `${(100 * count) / highest}%` }}
            onClick={() => toggleFilter(filter)}
          />
        ))}
      </div>
      <p>
        <span>{bins[0]?.label.split(' – ')[0]}</span>
        <span>{bins.length > 1 && bins.at(-1)?.label.split(' – ').at(-1)}</span>
      </p>
    </div>
  );
}
