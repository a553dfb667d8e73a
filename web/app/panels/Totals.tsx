import type { Formatter } from '../charts/drawing.ts';
import { Failure } from '../controls/Notice.tsx';
import type { Answer } from '../engine/answer.ts';
import { formatNumber } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { Actions } from './Actions.tsx';

export type Figure = [column: string, label: string, format?: Formatter];

export function Totals({ answer, figures }: { answer: Answer; figures: Figure[] }) {
  const [row] = answer.rows;
  if (answer.error)
    return (
      <div class="full">
        <Failure error={answer.error} />
      </div>
    );
  return (
    <section
      ref={answer.anchor}
      class="card full totals"
      data-panel={t('Totals')}
      aria-label={t('Totals')}
      aria-busy={!answer.fresh}
    >
      <dl class="card-body">
        {figures.map(([column, label, format = formatNumber]) => (
          <div key={column}>
            <dt>{label}</dt>
            <dd>{row ? format(row[column]) : <span class="skeleton" />}</dd>
          </div>
        ))}
      </dl>
      <Actions name="totals" query={answer.query} />
    </section>
  );
}
