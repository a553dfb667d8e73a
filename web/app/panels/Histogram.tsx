import type { TargetedKeyboardEvent } from 'preact';
import type { Bars } from '../charts/drawing.ts';
import { formatNumber } from '../language/format.ts';
import { t } from '../language/translate.ts';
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

/** The bins are one stop for Tab, and the arrows move among them. */
function step({ key, target, currentTarget }: TargetedKeyboardEvent<HTMLElement>) {
  const buttons = [...currentTarget.querySelectorAll<HTMLElement>('button:enabled')];
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by) buttons[buttons.indexOf(target as HTMLElement) + by]?.focus();
}

export function Histogram({ bins }: { bins: Bin[] }) {
  const highest = Math.max(...bins.map(({ count }) => count));
  return (
    <div class="histogram">
      <div role="toolbar" aria-label={t('Histogram')} onKeyDown={step}>
        {bins.map(({ label, count, filter }, index) => (
          <button
            key={label}
            type="button"
            disabled={count === 0}
            tabIndex={index === 0 ? 0 : -1}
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
