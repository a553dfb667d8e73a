import { Checkbox } from '../controls/fields.tsx';
import type { Table } from '../engine/tables.ts';
import { t } from '../language/translate.ts';
import { adjust, setting } from '../state/link.ts';
import { ColumnTicks, Form, Line, TableField, tickedColumns } from './Form.tsx';

export function CleanForm({ table }: { table: Table }) {
  const required = tickedColumns('clean.optional', table);
  const distinct = Boolean(setting('clean.distinct'));
  const require = required.length === table.columns.length ? undefined : required.join(',');
  return (
    <Form
      title={t('Clean')}
      about={t('Drops incomplete and repeated rows. Stray commas stay in the last column.')}
      name="clean"
      query={
        required.length > 0
          ? { recipe: 'clean', parameters: { table: table.name, require, distinct } }
          : t('Tick at least one column.')
      }
    >
      <TableField table={table} />
      <Line label={t('May not be blank')}>
        <ColumnTicks name="clean.optional" table={table} ticked={required} />
      </Line>
      <Line label={t('Repeats')}>
        <Checkbox
          label={t('Keep one of each identical row')}
          checked={distinct}
          onChange={(on) => adjust({ 'clean.distinct': on ? 'yes' : '' })}
        />
      </Line>
    </Form>
  );
}
