import { effect, signal } from '@preact/signals';
import type { ColumnType } from 'dropreduce';
import { language } from '../state/preferences.ts';
import { chinese } from './chinese.ts';
import { formatNumber } from './format.ts';

/** English text, with `{name}` for a value and `one|many` where it depends on `{n}`. */
export type Phrase = keyof typeof chinese;

export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  const [one = '', many = one] = (language.value === 'en' ? phrase : chinese[phrase]).split('|');
  return (values.n === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name] ?? '';
    return typeof value === 'number' ? formatNumber(value) : value;
  });
}

const sentences = signal<typeof import('./sentences.ts') | undefined>(undefined);
effect(() => {
  if (language.value === 'en') return;
  import('./sentences.ts').then(
    (loaded) => {
      sentences.value = loaded;
    },
    // The engine then speaks English.
    () => {},
  );
});

/** An error, a reject's reason, a note or a description, as the engine worded it. */
export const tEngine = (text: string) =>
  (language.value !== 'en' && sentences.value?.toChinese(text)) || text;

const TYPE_NAMES: Partial<Record<ColumnType, Phrase>> = {
  BIGINT: 'Whole number',
  DOUBLE: 'Decimal number',
  BOOLEAN: 'True or false',
  DATE: 'Date',
  TIMESTAMP: 'Date and time',
  STRING: 'Text',
};

export const typeName = (type: ColumnType) => (TYPE_NAMES[type] ? t(TYPE_NAMES[type]) : type);
