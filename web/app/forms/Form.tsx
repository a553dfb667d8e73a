import type { ComponentChildren } from 'preact';
import { Button, IconButton } from '../controls/Button.tsx';
import { Checkbox, NameSelect } from '../controls/fields.tsx';
import type { Query } from '../engine/query.ts';
import { pick, savedTables, sources, type Table, tables } from '../engine/tables.ts';
import { t } from '../language/translate.ts';
import { Cautions, Report } from '../panels/Report.tsx';
import { RowsPanel, useRowsAnswer } from '../panels/RowsPanel.tsx';
import { adjust, type Fields, list, setting, view } from '../state/link.ts';

/** Recipes start from files or saved rows, not from what another recipe derives. */
const candidates = () =>
  view.value === 'recipes' || view.value === 'clean'
    ? [...sources.value, ...savedTables.value]
    : tables.value;

export const formTable = () => pick<Table>(candidates(), setting('table'));

export const columnOf = (table: Table, name?: string) => table.columns.find((column) => column.name === name);

export function TableField({ table }: { table: Table }) {
  if (candidates().length < 2) return null;
  return (
    <Line label={t('Table')}>
      <NameSelect
        label={t('Table')}
        value={table.name}
        among={candidates()}
        onChange={(table) => adjust({ table })}
      />
    </Line>
  );
}

export function Line({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <fieldset class="form-line">
      <legend>{label}</legend>
      <div>{children}</div>
    </fieldset>
  );
}

interface ItemsProps<T> {
  /** The setting that holds the list. */
  name: string;
  items: T[];
  /** What the Add button appends. */
  fresh: T;
  addLabel: string;
  children: (item: T, change: (changes: Partial<T>) => void) => ComponentChildren;
}

/** A list to which the user adds, and from which they remove. */
export function Items<T extends Fields>({ name, items, fresh, addLabel, children }: ItemsProps<T>) {
  const store = (next: T[]) => adjust({ [name]: JSON.stringify(next) });
  return (
    <>
      {items.map((item, index) => (
        <div key={index} class="item">
          {children(item, (changes) => store(items.with(index, { ...item, ...changes })))}
          <IconButton icon="close" label={t('Remove')} onClick={() => store(items.toSpliced(index, 1))} />
        </div>
      ))}
      <Button kind="quiet" icon="add" onClick={() => store([...items, fresh])}>
        {addLabel}
      </Button>
    </>
  );
}

interface TicksProps {
  /** The setting that holds the columns that are not ticked. */
  name: string;
  table: Table;
  ticked: string[];
}

export function ColumnTicks({ name, table, ticked }: TicksProps) {
  const names = table.columns.map((column) => column.name);
  const toggle = (toggled: string, on: boolean) => {
    const unticked = names.filter((column) => (column === toggled ? !on : !ticked.includes(column)));
    adjust({ [name]: JSON.stringify(unticked.map((column) => ({ column }))) });
  };
  return names.map((column) => (
    <Checkbox
      key={column}
      label={column}
      checked={ticked.includes(column)}
      onChange={(on) => toggle(column, on)}
    />
  ));
}

export function tickedColumns(name: string, table: Table) {
  const unticked = (list(name) ?? []).map(({ column }) => column);
  return table.columns.map((column) => column.name).filter((column) => !unticked.includes(column));
}

interface FormProps {
  title: string;
  about: string;
  name: string;
  /** Or, as text, what the form still lacks. */
  query: Query | string;
  children: ComponentChildren;
}

/** Controls, and under them the result, which follows every change. */
export function Form({ title, about, name, query, children }: FormProps) {
  const answer = useRowsAnswer(typeof query === 'string' ? undefined : query);
  return (
    <>
      <div class="view-head">
        <h1>{title}</h1>
        <p>{about}</p>
      </div>
      <div class="card form">{children}</div>
      {typeof query === 'string' ? (
        <p class="card empty">{query}</p>
      ) : (
        <>
          <Cautions answer={answer} />
          <RowsPanel title={t('Result')} name={name} answer={answer} labelled />
          <Report answer={answer} />
        </>
      )}
    </>
  );
}
