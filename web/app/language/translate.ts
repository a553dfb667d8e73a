import type { ColumnType } from 'dropreduce';
import { language } from '../state/preferences.ts';
import { chinese } from './chinese.ts';
import { engineChinese } from './engine-chinese.ts';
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

const WORDINGS = Object.entries(engineChinese).map(
  ([english, translation]) =>
    [new RegExp(`^${english.replace(/[.()]/g, '\\$&').replaceAll('…', '(.*)')}$`, 's'), translation] as const,
);

/** The engine's own wording, which stays English where there is no translation. */
export function tEngine(text: string) {
  const wording = language.value === 'en' ? undefined : WORDINGS.find(([pattern]) => pattern.test(text));
  return wording ? text.replace(wording[0], wording[1]) : text;
}

const TYPE_NAMES: Partial<Record<ColumnType, Phrase>> = {
  BIGINT: 'Whole number',
  DOUBLE: 'Decimal number',
  BOOLEAN: 'True or false',
  DATE: 'Date',
  TIMESTAMP: 'Date and time',
  STRING: 'Text',
};

export const typeName = (type: ColumnType) => (TYPE_NAMES[type] ? t(TYPE_NAMES[type]) : type);
