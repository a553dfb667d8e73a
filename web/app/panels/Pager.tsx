import { Button } from '../controls/Button.tsx';
import { Select } from '../controls/fields.tsx';
import { t } from '../language/translate.ts';

/** Firefox cannot scroll past 17.9 million pixels. */
export const PAGE_ROWS = 500_000;
const MOST_LISTED = 100;

interface Props {
  rowCount: number;
  /** The page's first row. */
  start: number;
  onTurn: (start: number) => void;
}

export function Pager({ rowCount, start, onTurn }: Props) {
  const pages = Math.ceil(rowCount / PAGE_ROWS);
  if (pages < 2) return null;
  const step = Math.ceil(pages / MOST_LISTED) * PAGE_ROWS;
  const spread = Array.from({ length: Math.ceil(rowCount / step) }, (_, index) => index * step);
  const starts = [...new Set([...spread, start, (pages - 1) * PAGE_ROWS])].sort((a, b) => a - b);
  const describe = (first: number) =>
    t('Rows {first} to {last}', { first: first + 1, last: Math.min(rowCount, first + PAGE_ROWS) });
  return (
    <div class="pager">
      <Select
        bare
        label={t('Page')}
        value={String(start)}
        options={starts.map((first) => [String(first), describe(first)])}
        onChange={(first) => onTurn(Number(first))}
      />
      <Button disabled={start === 0} onClick={() => onTurn(start - PAGE_ROWS)}>
        {t('Previous')}
      </Button>
      <Button disabled={start + PAGE_ROWS >= rowCount} onClick={() => onTurn(start + PAGE_ROWS)}>
        {t('Next')}
      </Button>
    </div>
  );
}
