import type { TableInfo } from 'dropreduce';
import { useState } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { useAnswer } from '../engine/answer.ts';
import { filterConditions } from '../engine/quote.ts';
import { formatNumber } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { QueryRows } from '../panels/RowsPanel.tsx';
import { Totals } from '../panels/Totals.tsx';
import { filtersOn } from '../state/filters.ts';
import { Board, TopLength, topLength } from './Board.tsx';
import { ColumnPanel } from './ColumnPanel.tsx';
import { FilterBar } from './FilterBar.tsx';
import { narrow, useReading } from './scope.ts';

const COLUMNS_AT_A_TIME = 12;
const USUAL_LENGTH = 5;

export function ProfileDashboard({ source }: { source: TableInfo }) {
  const [shown, setShown] = useState(COLUMNS_AT_A_TIME);
  const plain = source.columns.filter(({ type }) => !type.startsWith('ARRAY'));
  const names = plain.map(({ name }) => name);
  const filters = filtersOn(names);
  const reading = useReading(source.name);
  const scope = narrow(source.name, filterConditions(filters, plain));
  const select = (columns: string) => ({ sql: `SELECT ${columns} FROM ${scope.from}`, needs: scope.needs });
  const totals = useAnswer(reading.error ? undefined : select('count(*) AS row_count'), { priority: 2 });

  return (
    <>
      <FilterBar filters={filters}>
        <TopLength usual={USUAL_LENGTH} />
      </FilterBar>
      <Board lead={reading}>
        <Totals
          answer={totals}
          figures={[
            ['row_count', t('Rows')],
            ['', t('Columns'), () => formatNumber(source.columns.length)],
          ]}
        />
        {plain.slice(0, shown).map((column) => (
          <ColumnPanel key={column.name} column={column} scope={scope} length={topLength(USUAL_LENGTH)} />
        ))}
        {plain.length > shown && (
          <div class="full">
            <Button onClick={() => setShown(shown + 2 * COLUMNS_AT_A_TIME)}>{t('Show more columns')}</Button>
          </div>
        )}
        <QueryRows title={t('Rows')} name={source.name} query={select('*')} filterable={names} />
      </Board>
    </>
  );
}
