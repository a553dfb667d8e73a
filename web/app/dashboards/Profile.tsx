import type { TableInfo } from 'dropreduce';
import { useState } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { filterConditions } from '../engine/quote.ts';
import { formatNumber } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { QueryRows } from '../panels/RowsPanel.tsx';
import { Totals } from '../panels/Totals.tsx';
import { filtersOn } from '../state/filters.ts';
import { Board, TopLength, topLength } from './Board.tsx';
import { ColumnPanel } from './ColumnPanel.tsx';
import { FilterBar } from './FilterBar.tsx';
import { narrow, useTotals } from './scope.ts';

const COLUMNS_AT_A_TIME = 12;
const USUAL_LENGTH = 5;

export function ProfileDashboard({ source }: { source: TableInfo }) {
  const [shown, setShown] = useState(COLUMNS_AT_A_TIME);
  const plain = source.columns.filter(({ type }) => !type.startsWith('ARRAY'));
  const names = plain.map(({ name }) => name);
  const filters = filtersOn(names);
  const scope = narrow(source.name, filterConditions(filters, plain));
  const { whole, totals } = useTotals(source, scope, 'count(*) AS row_count');
  const rows = { sql: `SELECT * FROM ${scope.from}`, needs: scope.needs };

  return (
    <>
      <FilterBar filters={filters}>
        <TopLength usual={USUAL_LENGTH} />
      </FilterBar>
      <Board lead={whole}>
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
        <QueryRows title={t('Rows')} name={source.name} query={rows} filterable={names} />
      </Board>
    </>
  );
}
