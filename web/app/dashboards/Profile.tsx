import type { Column, TableInfo } from 'dropreduce';
import { useMemo, useState } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { type Answer, useAnswer } from '../engine/answer.ts';
import type { Step } from '../engine/query.ts';
import { filterConditions, isBlank, isNumeric, isTemporal, quoteName, where } from '../engine/quote.ts';
import { formatCell, formatNumber } from '../language/format.ts';
import { t, typeName } from '../language/translate.ts';
import { binsToBars, Histogram } from '../panels/Histogram.tsx';
import { Panel } from '../panels/Panel.tsx';
import { Ranking, toBars } from '../panels/Ranking.tsx';
import { QueryRows } from '../panels/RowsPanel.tsx';
import { type Figure, Totals } from '../panels/Totals.tsx';
import { filtersOn, toggleFilter } from '../state/filters.ts';
import { Board, LEAD, TopLength, topLength } from './Board.tsx';
import { binningFor } from './bins.ts';
import { FilterBar } from './FilterBar.tsx';

const COLUMNS_AT_A_TIME = 12;
const USUAL_LENGTH = 5;

/** Figures are named by the column's position, since its name can be anything. */
function summarySql(columns: Column[]) {
  const figures = columns.flatMap((column, index) => {
    const name = quoteName(column.name);
    const ranged = isNumeric(column.type) || isTemporal(column.type);
    return [
      `count_if(${isBlank(column)}) AS blanks_${index + 1}`,
      ...(ranged ? [`min(${name}) AS min_${index + 1}`, `max(${name}) AS max_${index + 1}`] : []),
      ...(isNumeric(column.type) ? [`avg(${name}) AS avg_${index + 1}`] : []),
    ];
  });
  return `SELECT ${['count(*) AS row_count', ...figures].join(',\n  ')}\nFROM _filtered`;
}

interface ColumnProps {
  column: Column;
  position: number;
  summary: Answer;
  needs: Step[];
}

function ColumnPanel({ column, position, summary, needs }: ColumnProps) {
  const figure = (name: string) => summary.rows[0]?.[`${name}_${position}`];
  const binning = binningFor(column, figure('min'), figure('max'));
  const counts = `WITH counts AS (
  SELECT ${quoteName(column.name)} AS value, count(*) AS count
  FROM _filtered
  GROUP BY 1
)`;
  const filled = `FROM counts\nWHERE NOT (${isBlank({ ...column, name: 'value' })})`;
  const sql = binning
    ? `${counts}
SELECT ${binning.expression} AS bin, sum(count) AS count, sum(count(*)) OVER () AS distinct_values
${filled}
GROUP BY 1
ORDER BY 1`
    : `${counts}
SELECT value, count, count(*) OVER () AS distinct_values
${filled}
ORDER BY count DESC, value
LIMIT ${topLength(USUAL_LENGTH)}`;
  const answer = useAnswer(summary.fresh ? { sql, needs } : undefined);

  // Rows are drawn with the bins that they were counted in, also while new ones are on their way.
  const bins = useMemo(
    () => (answer.rows[0]?.bin === undefined ? undefined : binning?.toBins(answer.rows)),
    [answer.rows],
  );
  const shape = {
    column: 'value',
    filterOn: column.name,
    label: t('Value'),
    figures: [['count', t('Rows')]] as [Figure],
  };
  const facts: [string, string | undefined][] = [
    [t('Distinct'), answer.result && formatNumber(answer.rows[0]?.distinct_values ?? 0)],
    [t('Min'), formatCell(figure('min'))],
    [t('Max'), formatCell(figure('max'))],
    [t('Mean'), figure('avg') == null ? undefined : formatNumber(figure('avg'))],
  ];
  const blanks = Number(figure('blanks') ?? 0);
  const intro = summary.result && (
    <dl class="facts">
      <div>
        <dt>{t('Blank')}</dt>
        <dd>
          {blanks > 0 ? (
            <button type="button" class="link" onClick={() => toggleFilter({ column: column.name })}>
              {formatNumber(blanks)}
            </button>
          ) : (
            0
          )}
        </dd>
      </div>
      {facts.map(
        ([label, value]) =>
          value && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
  return (
    <Panel
      title={column.name}
      note={typeName(column.type)}
      name={column.name}
      width="third"
      answer={answer}
      intro={intro}
      drawing={bins ? binsToBars(bins) : toBars([answer], shape)}
    >
      {bins ? <Histogram bins={bins} /> : <Ranking rows={answer.rows} {...shape} />}
    </Panel>
  );
}

export function ProfileDashboard({ source }: { source: TableInfo }) {
  const [shown, setShown] = useState(COLUMNS_AT_A_TIME);
  const plain = source.columns.filter(({ type }) => !type.startsWith('ARRAY'));
  const names = plain.map(({ name }) => name);
  const filters = filtersOn(names);
  const filtered = `SELECT * FROM ${quoteName(source.name)}${where(filterConditions(filters, plain))}`;
  const needs: Step[] = [{ cache: source.name }, { view: '_filtered', sql: filtered }];
  const columns = plain.slice(0, shown);
  const summary = useAnswer({ sql: summarySql(columns), needs }, { priority: LEAD });

  return (
    <>
      <FilterBar filters={filters}>
        <TopLength usual={USUAL_LENGTH} />
      </FilterBar>
      <Board lead={summary} table={source.name}>
        <Totals
          answer={summary}
          figures={[
            ['row_count', t('Rows')],
            ['', t('Columns'), () => formatNumber(source.columns.length)],
          ]}
        />
        {columns.map((column, index) => (
          <ColumnPanel
            key={column.name}
            column={column}
            position={index + 1}
            summary={summary}
            needs={needs}
          />
        ))}
        {plain.length > shown && (
          <div class="full">
            <Button onClick={() => setShown(shown + 2 * COLUMNS_AT_A_TIME)}>{t('Show more columns')}</Button>
          </div>
        )}
        <QueryRows
          title={t('Rows')}
          name={source.name}
          query={summary.fresh ? { sql: 'SELECT * FROM _filtered', needs } : undefined}
          filterable={names}
        />
      </Board>
    </>
  );
}
