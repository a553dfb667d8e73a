import type { Row } from 'dropreduce';
import type { Bars } from '../charts/drawing.ts';
import { useAnswer } from '../engine/answer.ts';
import type { Query } from '../engine/query.ts';
import { formatCell, formatNumber } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { type Filter, isApplied, toggleFilter } from '../state/filters.ts';
import { Panel, type Width } from './Panel.tsx';
import type { Figure } from './Totals.tsx';

interface Shape {
  /** The column that names a row. */
  column: string;
  /** What a click filters on, if not that column. */
  filterOn?: string;
  label: string;
  /** The first of them is drawn as the bar. */
  figures: [Figure, ...Figure[]];
}

const nameOf = (row: Row, column: string) => formatCell(row[column]).trim() || t('(blank)');

export function toBars(groups: { title?: string; rows: Row[] }[], { column, figures }: Shape): Bars {
  const [measure, , format = formatNumber] = figures[0];
  return {
    kind: 'bars',
    format,
    groups: groups.map(({ title, rows }) => ({
      title,
      bars: rows.map((row) => [nameOf(row, column), Number(row[measure])]),
    })),
  };
}

/** A bar chart that is also a table. */
export function Ranking({ rows, column, filterOn = column, label, figures }: Shape & { rows: Row[] }) {
  const [measure] = figures[0];
  const highest = Math.max(...rows.map((row) => Number(row[measure])));
  return (
    <table class="ranking">
      <thead>
        <tr>
          <th>{label}</th>
          {figures.map(([name, heading]) => (
            <th key={name}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => {
          const name = nameOf(row, column);
          const filter: Filter = {
            column: filterOn,
            value: row[column] === null ? undefined : String(row[column]),
          };
          return (
            <tr key={filter.value ?? null}>
              <th scope="row">
                <button
                  type="button"
                  title={name}
                  aria-pressed={isApplied(filter)}
                  style={{ '--length': `${(100 * Number(row[measure])) / highest}%` }}
                  onClick={() => toggleFilter(filter)}
                >
                  {name}
                </button>
              </th>
              {figures.map(([figure, , format = formatNumber]) => (
                <td key={figure}>{format(row[figure])}</td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

export function RankingPanel({
  title,
  query,
  width,
  ...shape
}: Shape & { title: string; query?: Query; width: Width }) {
  const answer = useAnswer(query);
  return (
    <Panel
      title={title}
      name={`top-${shape.column}`}
      width={width}
      answer={answer}
      drawing={toBars([answer], shape)}
    >
      <Ranking rows={answer.rows} {...shape} />
    </Panel>
  );
}
