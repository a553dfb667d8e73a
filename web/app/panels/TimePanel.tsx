import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { Chart } from '../charts/Chart.tsx';
import type { Formatter, Timeline } from '../charts/drawing.ts';
import type { Answer } from '../engine/answer.ts';
import { MILLISECONDS, toMilliseconds, toTimestamp } from '../engine/clock.ts';
import type { Query } from '../engine/query.ts';
import { formatCompact, formatNumber } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { setFilter } from '../state/filters.ts';
import { Panel } from './Panel.tsx';

interface Props {
  title: string;
  name: string;
  /** Rows in order of their `period`. */
  answer: Answer;
  per: keyof typeof MILLISECONDS;
  series: [column: string, label: string][];
  format?: Formatter;
  formatTick?: Formatter;
  controls?: ComponentChildren;
  whole?: Query;
}

/** Lines over time. A drag narrows the dashboard's `time`. */
export function TimePanel({
  per,
  series,
  format = formatNumber,
  formatTick = formatCompact,
  ...panel
}: Props) {
  const { rows, fresh } = panel.answer;
  // Old rows keep their old drawing: the new period and series are not theirs.
  const current = useMemo(() => ({}) as { drawing?: Timeline; key?: string }, [rows]);
  if (!current.drawing || (fresh && current.key !== JSON.stringify(series))) {
    current.key = JSON.stringify(series);
    current.drawing = {
      kind: 'timeline',
      step: MILLISECONDS[per],
      times: rows.map((row) => toMilliseconds(row.period)),
      series: series.map(([column, name]) => ({ name, values: rows.map((row) => Number(row[column] ?? 0)) })),
      format,
      formatTick,
    };
  }
  return (
    <Panel
      {...panel}
      note={t('Drag across the chart to filter, or move the handles to zoom')}
      drawing={current.drawing}
    >
      <Chart
        label={panel.title}
        drawing={current.drawing}
        onRange={(from, to) => setFilter({ column: 'time', from: toTimestamp(from), to: toTimestamp(to) })}
      />
    </Panel>
  );
}
