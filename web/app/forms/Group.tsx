import type { Column } from 'dropreduce';
import { Checkbox, NameSelect, type Options, Select, TextField } from '../controls/fields.tsx';
import { isNumeric, isTemporal, quoteName } from '../engine/quote.ts';
import type { Table } from '../engine/tables.ts';
import { type Phrase, t } from '../language/translate.ts';
import { adjust, choice, type Fields, list, setting, wholeNumber } from '../state/link.ts';
import { columnOf, Form, Items, Line, TableField } from './Form.tsx';

const UNITS = new Map<string, [Phrase, (column: string) => string]>([
  ['day', ['By day', (column) => `to_date(${column})`]],
  ['month', ['By month', (column) => `date_format(${column}, 'yyyy-MM')`]],
  ['year', ['By year', (column) => `year(${column})`]],
]);

const MEASURES = new Map<string, { label: Phrase; sql: (column: string) => string; numeric?: boolean }>([
  ['count', { label: 'Count of rows', sql: () => 'count(*)' }],
  ['sum', { label: 'Sum of', sql: (column) => `sum(${column})`, numeric: true }],
  ['avg', { label: 'Average of', sql: (column) => `avg(${column})`, numeric: true }],
  ['min', { label: 'Least of', sql: (column) => `min(${column})` }],
  ['max', { label: 'Greatest of', sql: (column) => `max(${column})` }],
  ['distinct', { label: 'Distinct values of', sql: (column) => `count(DISTINCT ${column})` }],
]);

interface Output {
  name: string;
  sql: string;
}

function keyOutput(column: Column, unit = 'day'): Output {
  const cut = isTemporal(column.type) && UNITS.get(unit)?.[1];
  return cut
    ? { name: `${column.name}_${unit}`, sql: cut(quoteName(column.name)) }
    : { name: column.name, sql: quoteName(column.name) };
}

const measurable = (table: Table, measure = '') =>
  table.columns.filter(({ type }) => !MEASURES.get(measure)?.numeric || isNumeric(type));

function measureOutput(table: Table, { measure = '', column }: Fields): Output[] {
  const candidates = measurable(table, measure);
  const { name } = candidates.find((candidate) => candidate.name === column) ?? candidates[0] ?? {};
  const sql = name !== undefined && MEASURES.get(measure)?.sql(quoteName(name));
  return sql ? [{ name: measure === 'count' ? 'row_count' : `${measure}_${name}`, sql }] : [];
}

interface Arrangement {
  order: 'largest' | 'smallest' | 'groups';
  top?: number;
  /** Takes the top rows for each value of the first key. */
  within: boolean;
}

function groupSql(table: Table, keys: Output[], measures: Output[], { order, top, within }: Arrangement) {
  const outputs = [...keys, ...measures].map(({ name, sql }) =>
    sql === quoteName(name) ? sql : `${sql} AS ${quoteName(name)}`,
  );
  const grouping = keys.length > 0 ? `\nGROUP BY ${keys.map((_, index) => index + 1).join(', ')}` : '';
  const grouped = `SELECT ${outputs.join(',\n  ')}\nFROM ${quoteName(table.name)}${grouping}`;
  if (keys.length === 0) return grouped;

  const names = keys.map(({ name }) => quoteName(name));
  const ranked = order !== 'groups' && measures[0];
  const sorting = [
    ...(ranked ? [`${quoteName(ranked.name)} ${order === 'largest' ? 'DESC' : 'NULLS LAST'}`] : []),
    ...names,
  ].join(', ');
  if (!top || !within) return `${grouped}\nORDER BY ${sorting}${top ? `\nLIMIT ${top}` : ''}`;
  return `WITH grouped AS (
  ${grouped}
), ranked AS (
  SELECT *, row_number() OVER (PARTITION BY ${names[0]} ORDER BY ${sorting}) AS group_rank FROM grouped
)
SELECT * FROM ranked WHERE group_rank <= ${top} ORDER BY ${names[0]}, group_rank`;
}

const unique = (outputs: Output[]) => [...new Map(outputs.map((output) => [output.name, output])).values()];

export function GroupForm({ table }: { table: Table }) {
  const usual = { column: (table.columns.find(({ type }) => type === 'STRING') ?? table.columns[0])?.name };
  const keys: Fields[] = (list('group.keys') ?? [usual]).map((key) =>
    columnOf(table, key.column) ? key : usual,
  );
  const measures = list('group.measures') ?? [{ measure: 'count' }];
  const keyOutputs = unique(
    keys.flatMap(({ column, unit }) => {
      const known = columnOf(table, column);
      return known ? [keyOutput(known, unit)] : [];
    }),
  );
  const measureOutputs = unique(measures.flatMap((measure) => measureOutput(table, measure)));
  const arrangement = {
    order: choice('group.order', ['largest', 'smallest', 'groups']),
    top: wholeNumber('group.top'),
    within: keyOutputs.length > 1 && Boolean(setting('group.within')),
  };
  const measureOptions: Options = [...MEASURES]
    .filter(([measure]) => measurable(table, measure).length > 0)
    .map(([measure, { label }]) => [measure, t(label)]);

  return (
    <Form
      title={t('Group and top-N')}
      about={t('Counts and totals for each group, or for the whole table.')}
      name="groups"
      query={
        keyOutputs.length + measureOutputs.length > 0
          ? { sql: groupSql(table, keyOutputs, measureOutputs, arrangement) }
          : t('Add a column or a figure.')
      }
    >
      <TableField table={table} />
      <Line label={t('Group by')}>
        <Items
          name="group.keys"
          items={keys}
          fresh={{
            column: table.columns.find(({ name }) => keys.every(({ column }) => column !== name))?.name,
          }}
          addLabel={t('Add a column')}
        >
          {(key, change) => (
            <>
              <NameSelect
                label={t('Column')}
                value={key.column}
                among={table.columns}
                onChange={(column) => change({ column })}
              />
              {isTemporal(columnOf(table, key.column)?.type ?? 'VOID') && (
                <Select
                  bare
                  label={t('Period')}
                  value={key.unit ?? 'day'}
                  options={[...UNITS].map(([unit, [label]]) => [unit, t(label)])}
                  onChange={(unit) => change({ unit })}
                />
              )}
            </>
          )}
        </Items>
      </Line>
      <Line label={t('Work out')}>
        <Items
          name="group.measures"
          items={measures}
          fresh={{ measure: measureOptions[1]?.[0] }}
          addLabel={t('Add a figure')}
        >
          {({ measure, column }, change) => (
            <>
              <Select
                bare
                label={t('Figure')}
                value={measure}
                options={measureOptions}
                onChange={(measure) => change({ measure })}
              />
              {measure !== 'count' && (
                <NameSelect
                  label={t('Column')}
                  value={column}
                  among={measurable(table, measure)}
                  onChange={(column) => change({ column })}
                />
              )}
            </>
          )}
        </Items>
      </Line>
      <Line label={t('Show')}>
        <Select
          bare
          label={t('Order')}
          value={arrangement.order}
          options={[
            ['largest', t('Largest first')],
            ['smallest', t('Smallest first')],
            ['groups', t('In order of the groups')],
          ]}
          onChange={(order) => adjust({ 'group.order': order })}
        />
        <TextField
          bare
          type="number"
          label={t('How many')}
          placeholder={t('Top N, or all')}
          value={setting('group.top')}
          onChange={(top) => adjust({ 'group.top': top })}
        />
        {keyOutputs.length > 1 && arrangement.top && (
          <Checkbox
            label={t('For each {name}', { name: keyOutputs[0]?.name ?? '' })}
            checked={arrangement.within}
            onChange={(on) => adjust({ 'group.within': on ? 'yes' : '' })}
          />
        )}
      </Line>
    </Form>
  );
}
