import type { Column } from 'dropreduce';
import { InlineField, NameSelect, Segments, Select } from '../controls/fields.tsx';
import { asText, holds, isBlank, quoteName, quoteText, quoteValue, where } from '../engine/quote.ts';
import type { Table } from '../engine/tables.ts';
import { type Phrase, t } from '../language/translate.ts';
import { adjust, choice, type Fields, list } from '../state/link.ts';
import { ColumnTicks, columnOf, Form, Items, Line, TableField, tickedColumns } from './Form.tsx';

type Condition = (column: Column, value: string) => string;

const compare =
  (operator: string): Condition =>
  (column, value) =>
    `${quoteName(column.name)} ${operator} ${quoteValue(value, column.type)}`;

/** Unlike SQL's NOT, it keeps blanks, as someone who reads "is not" expects. */
const not =
  (condition: Condition): Condition =>
  (column, value) =>
    `NOT coalesce(${condition(column, value)}, false)`;

const TESTS = new Map<string, { label: Phrase; sql: Condition; bare?: boolean }>([
  ['is', { label: 'is', sql: compare('=') }],
  ['not', { label: 'is not', sql: not(compare('=')) }],
  ['has', { label: 'contains', sql: holds }],
  ['lacks', { label: 'does not contain', sql: not(holds) }],
  ['over', { label: 'is more than', sql: compare('>') }],
  ['least', { label: 'is at least', sql: compare('>=') }],
  ['under', { label: 'is less than', sql: compare('<') }],
  ['most', { label: 'is at most', sql: compare('<=') }],
  [
    'like',
    { label: 'matches the pattern', sql: (column, value) => `${asText(column)} RLIKE ${quoteText(value)}` },
  ],
  ['blank', { label: 'is blank', sql: isBlank, bare: true }],
  ['filled', { label: 'is not blank', sql: (column) => `NOT (${isBlank(column)})`, bare: true }],
]);

export function FilterForm({ table }: { table: Table }) {
  const usual = { column: table.columns[0]?.name, test: 'is' };
  const items: Fields[] = (list('filter.rules') ?? [usual]).map((item) =>
    columnOf(table, item.column) ? item : usual,
  );
  const joiner = choice('filter.match', ['AND', 'OR']);
  const conditions = items.flatMap(({ column, test = '', value = '' }) => {
    const [known, chosen] = [columnOf(table, column), TESTS.get(test)];
    return known && chosen && (value || chosen.bare) ? [chosen.sql(known, value)] : [];
  });
  const kept = tickedColumns('filter.without', table);
  const columns = kept.length === table.columns.length ? '*' : kept.map(quoteName).join(', ');

  return (
    <Form
      title={t('Filter')}
      about={t('Keeps the rows and columns that you choose.')}
      name="filtered"
      query={
        kept.length > 0
          ? { sql: `SELECT ${columns}\nFROM ${quoteName(table.name)}${where(conditions, joiner)}` }
          : t('Tick at least one column.')
      }
    >
      <TableField table={table} />
      <Line label={t('Keep rows where')}>
        <Items name="filter.rules" items={items} fresh={usual} addLabel={t('Add a condition')}>
          {({ column, test = '', value }, change) => (
            <>
              <NameSelect
                label={t('Column')}
                value={column}
                among={table.columns}
                onChange={(column) => change({ column })}
              />
              <Select
                bare
                label={t('Test')}
                value={test}
                options={[...TESTS].map(([name, { label }]) => [name, t(label)])}
                onChange={(test) => change({ test })}
              />
              {!TESTS.get(test)?.bare && (
                <InlineField label={t('Value')} value={value} onChange={(value) => change({ value })} />
              )}
            </>
          )}
        </Items>
      </Line>
      {items.length > 1 && (
        <Line label={t('Match')}>
          <Segments
            label={t('Match')}
            value={joiner}
            options={[
              ['AND', t('All conditions')],
              ['OR', t('Any condition')],
            ]}
            onChange={(match) => adjust({ 'filter.match': match })}
          />
        </Line>
      )}
      <Line label={t('Columns')}>
        <ColumnTicks name="filter.without" table={table} ticked={kept} />
      </Line>
    </Form>
  );
}
