import type { Column } from 'dropreduce';
import { useMemo } from 'preact/hooks';
import { useAnswer } from '../engine/answer.ts';
import type { Query } from '../engine/query.ts';
import { isBlank, isNumeric, isTemporal, quoteName } from '../engine/quote.ts';
import { formatCell, formatNumber } from '../language/format.ts';
import { t, typeName } from '../language/translate.ts';
import { binsToBars, Histogram } from '../panels/Histogram.tsx';
import { Panel } from '../panels/Panel.tsx';
import { Ranking, toBars } from '../panels/Ranking.tsx';
import type { Figure } from '../panels/Totals.tsx';
import { toggleFilter } from '../state/filters.ts';
import { binningFor } from './bins.ts';
import type { Scope } from './scope.ts';

/** The SQL for a column's figures, over a table of its values. */
function profileOf(column: Column, { from, needs }: Scope) {
  const value = `${quoteName(column.name)} AS value`;
  const blank = isBlank({ ...column, name: 'value' });
  // Text and dates repeat, so each is counted once for both queries. Numbers and times may all differ.
  const counted = !isNumeric(column.type) && column.type !== 'TIMESTAMP';
  const count = counted ? 'sum(count)' : 'count(*)';
  const figures = [
    ...(counted
      ? [`sum(IF(${blank}, count, 0)) AS blanks`, `count_if(NOT (${blank})) AS distinct_values`]
      : ['count(*) - count(value) AS blanks', 'count(DISTINCT value) AS distinct_values']),
    ...(isNumeric(column.type) || isTemporal(column.type)
      ? ['min(value) AS least', 'max(value) AS most']
      : []),
    ...(isNumeric(column.type) ? ['avg(value) AS mean'] : []),
  ];
  const steps = counted
    ? [
        {
          keep: '_values',
          query: { sql: `SELECT ${value}, count(*) AS count FROM ${from} GROUP BY 1`, needs },
        },
      ]
    : needs;
  const values = counted ? '_values' : `(SELECT ${value} FROM ${from})`;
  return {
    facts: { sql: `SELECT ${figures.join(', ')} FROM ${values}`, needs: steps },
    countsBy: (key: string, order: string): Query => ({
      sql: `SELECT ${key}, ${count} AS count\nFROM ${values}\nWHERE NOT (${blank})\nGROUP BY 1\nORDER BY ${order}`,
      needs: steps,
    }),
  };
}

interface Props {
  column: Column;
  scope: Scope;
  /** How many of the commonest values to show. */
  length: number;
}

export function ColumnPanel({ column, scope, length }: Props) {
  const profile = profileOf(column, scope);
  // Telling decimals apart takes longest, so their panels do not hold up the others.
  const facts = useAnswer(profile.facts, { priority: column.type === 'DOUBLE' ? -2 : 0 });
  const [{ blanks, distinct_values, least, most, mean } = {}] = facts.rows;
  const binning = binningFor(column, least, most);
  const query = binning
    ? profile.countsBy(`${binning.expression} AS bin`, '1')
    : profile.countsBy('value', `2 DESC, 1\nLIMIT ${length}`);
  const answer = useAnswer(facts.fresh && !facts.error ? query : undefined, {
    priority: 1,
    anchor: facts.anchor,
  });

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
  const showBlanks = (
    <button type="button" class="link" onClick={() => toggleFilter({ column: column.name })}>
      {formatNumber(blanks)}
    </button>
  );
  const lines = [
    [t('Blank'), Number(blanks) > 0 ? showBlanks : '0'],
    [t('Distinct'), formatNumber(distinct_values)],
    [t('Min'), formatCell(least)],
    [t('Max'), formatCell(most)],
    [t('Mean'), mean == null ? '' : formatNumber(mean)],
  ] as const;
  const intro = facts.result && (
    <dl class="facts">
      {lines.map(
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
      answer={facts.error ? facts : answer}
      intro={intro}
      empty={t('No values')}
      drawing={bins ? binsToBars(bins) : toBars([answer], shape)}
    >
      {bins ? <Histogram bins={bins} /> : <Ranking rows={answer.rows} {...shape} />}
    </Panel>
  );
}
