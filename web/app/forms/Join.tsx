import type { Column } from 'dropreduce';
import { Button } from '../controls/Button.tsx';
import { NameSelect, named, Select } from '../controls/fields.tsx';
import { isNumeric, quoteName } from '../engine/quote.ts';
import { pick, type Table, tables } from '../engine/tables.ts';
import { choose } from '../intake/Choosers.tsx';
import { t } from '../language/translate.ts';
import { adjust, choice, setting } from '../state/link.ts';
import { columnOf, Form, Line } from './Form.tsx';

interface Side {
  table: Table;
  key: Column;
}

const sameName = (a: Column, b: Column) => a.name.toLowerCase() === b.name.toLowerCase();

function joinSql(left: Side, right: Side, kind: string) {
  // Ids may be numbers in one file and text in the other.
  const alike = left.key.type === right.key.type || (isNumeric(left.key.type) && isNumeric(right.key.type));
  const key = (alias: string, { key }: Side) =>
    alike ? `${alias}.${quoteName(key.name)}` : `CAST(${alias}.${quoteName(key.name)} AS STRING)`;
  const leftColumns = left.table.columns.map((column) =>
    column === left.key && kind === 'FULL'
      ? `coalesce(${key('a', left)}, ${key('b', right)}) AS ${quoteName(column.name)}`
      : `a.${quoteName(column.name)}`,
  );
  const rightColumns = right.table.columns
    .filter((column) => column !== right.key)
    .map((column) => {
      const clashes = left.table.columns.some((other) => sameName(column, other));
      return `b.${quoteName(column.name)}${clashes ? ` AS ${quoteName(`${right.table.name}_${column.name}`)}` : ''}`;
    });
  return `SELECT ${[...leftColumns, ...rightColumns].join(', ')}
FROM ${quoteName(left.table.name)} a
${kind} JOIN ${quoteName(right.table.name)} b ON ${key('a', left)} = ${key('b', right)}`;
}

export function JoinForm({ table: left }: { table: Table }) {
  const others = tables.value.filter(({ name }) => name !== left.name);
  const right = pick(others, setting('join.table'));
  const inRight = (column?: Column) => column && right?.columns.find((other) => sameName(column, other));
  const shared = left.columns.filter(inRight);
  const leftKey =
    columnOf(left, setting('join.left')) ?? shared.find(({ name }) => /id$/i.test(name)) ?? shared[0];
  const rightKey = right && (columnOf(right, setting('join.right')) ?? inRight(leftKey));
  const kind = choice('join.kind', ['INNER', 'LEFT', 'FULL']);
  const keyField = (label: string, table: Table, key: Column | undefined, name: string) => (
    <Select
      bare
      label={label}
      value={key?.name}
      options={[...(key ? [] : [['', t('Choose a column')] as const]), ...named(table.columns)]}
      onChange={(column) => adjust({ [name]: column })}
    />
  );

  return (
    <Form
      title={t('Join')}
      about={t('Pairs the rows of two tables that have the same key.')}
      name="joined"
      query={
        right && leftKey && rightKey
          ? { sql: joinSql({ table: left, key: leftKey }, { table: right, key: rightKey }, kind) }
          : t(right ? 'Choose the columns to match.' : 'Drop a second file here to join it.')
      }
    >
      <Line label={t('First table')}>
        <NameSelect
          label={t('First table')}
          value={left.name}
          among={tables.value}
          onChange={(table) => adjust({ table })}
        />
        {t('with the key')}
        {keyField(t('First key'), left, leftKey, 'join.left')}
      </Line>
      <Line label={t('Second table')}>
        {right && (
          <>
            <NameSelect
              label={t('Second table')}
              value={right.name}
              among={others}
              onChange={(table) => adjust({ 'join.table': table })}
            />
            {t('with the key')}
            {keyField(t('Second key'), right, rightKey, 'join.right')}
          </>
        )}
        <Button icon="add" kind={right ? 'quiet' : 'primary'} onClick={() => choose('files', 'add')}>
          {t('Add a table')}
        </Button>
      </Line>
      <Line label={t('Keep')}>
        <Select
          bare
          label={t('Keep')}
          value={kind}
          options={[
            ['INNER', t('Only rows that match')],
            ['LEFT', t('Every row of the first table')],
            ['FULL', t('Every row of both tables')],
          ]}
          onChange={(kind) => adjust({ 'join.kind': kind })}
        />
      </Line>
    </Form>
  );
}
