import type { Value } from 'dropreduce';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { closeDialog, Dialog, openDialog } from '../controls/Dialog.tsx';
import { TextField } from '../controls/fields.tsx';
import { Icon } from '../controls/Icon.tsx';
import { after } from '../engine/clock.ts';
import { t } from '../language/translate.ts';
import { clearFilters, type Filter, removeFilter, setFilter } from '../state/filters.ts';

export interface Span {
  first?: Value;
  last?: Value;
}

function describeFilter({ value, from, to }: Filter) {
  const short = (bound = '…') => bound.replace(/( \d\d:\d\d):00$/, '$1');
  if (from === undefined && to === undefined) return value?.trim() || t('(blank)');
  return `${short(from)} – ${short(to)}`;
}

/** Does by keyboard or touch what a drag over a chart does. */
function TimeDialog({ first, last }: Span) {
  const toField = (time?: Value) => (time ? String(time).slice(0, 16).replace(' ', 'T') : '');
  const [from, setFrom] = useState(toField(first));
  const [to, setTo] = useState(toField(last));
  return (
    <Dialog title={t('Time range')}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          setFilter({
            column: 'time',
            from: `${from.replace('T', ' ')}:00`,
            to: `${to.replace('T', ' ')}:00`,
          });
          closeDialog();
        }}
      >
        <div class="fields">
          <TextField type="datetime-local" label={t('From')} value={from} eager required onChange={setFrom} />
          <TextField type="datetime-local" label={t('Until')} value={to} eager required onChange={setTo} />
        </div>
        <div class="buttons">
          <Button onClick={closeDialog}>{t('Cancel')}</Button>
          <Button kind="primary" disabled={from >= to}>
            {t('Apply')}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

interface Props {
  filters: Filter[];
  /** What to call a column, where its name will not do. */
  labels?: Record<string, string>;
  /** The data's first and last moments, on a dashboard that can narrow by time. */
  span?: Span;
  children?: ComponentChildren;
}

export function FilterBar({ filters, labels = {}, span, children }: Props) {
  const time = filters.find(({ column }) => column === 'time');
  const pickTime = () =>
    openDialog(
      <TimeDialog
        first={time?.from ?? span?.first}
        last={time?.to ?? (span?.last && after(span.last, 'minute'))}
      />,
    );
  return (
    <div class="filter-bar">
      <div class="chips">
        {filters.length === 0 && <span class="hint">{t('Click a bar or a row to filter every panel')}</span>}
        {filters.map((filter) => (
          <button
            key={filter.column}
            type="button"
            class="chip"
            title={t('Remove this filter')}
            onClick={() => removeFilter(filter.column)}
          >
            <span>{Object.hasOwn(labels, filter.column) ? labels[filter.column] : filter.column}</span>
            <b>{describeFilter(filter)}</b>
            <Icon name="close" />
          </button>
        ))}
        {filters.length > 1 && (
          <Button kind="quiet" onClick={clearFilters}>
            {t('Clear all')}
          </Button>
        )}
      </div>
      <div class="tools">
        {span && (
          <Button icon="clock" onClick={pickTime}>
            {t('Time range')}
          </Button>
        )}
        {children}
      </div>
    </div>
  );
}
