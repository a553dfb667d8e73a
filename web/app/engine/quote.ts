// The one place where names and values enter SQL, under Spark's rules.

import type { Column, ColumnType } from 'dropreduce';
import type { Filter } from '../state/filters.ts';

export const quoteName = (name: string) => `\`${name.replaceAll('`', '``')}\``;

export const quoteText = (text: string) => `'${text.replace(/[\\']/g, '\\$&')}'`;

export const isNumeric = (type: ColumnType) => type === 'BIGINT' || type === 'DOUBLE';
export const isTemporal = (type: ColumnType) => type === 'DATE' || type === 'TIMESTAMP';

/** Text as a value of a column's type. The engine explains any text that is no such value. */
export function quoteValue(text: string, type: ColumnType) {
  if (isNumeric(type) && /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text.trim())) return text.trim();
  const typed = isNumeric(type) || isTemporal(type) || type === 'BOOLEAN';
  return typed ? `CAST(${quoteText(text)} AS ${type})` : quoteText(text);
}

export const asText = ({ name, type }: Column) =>
  type === 'STRING' ? quoteName(name) : `CAST(${quoteName(name)} AS STRING)`;

/** Whether the column holds the text, in any letter case. */
export const holds = (column: Column, text: string) =>
  `contains(lower(${asText(column)}), lower(${quoteText(text)}))`;

export const isBlank = ({ name, type }: Column) =>
  type === 'STRING' ? `coalesce(trim(${quoteName(name)}), '') = ''` : `${quoteName(name)} IS NULL`;

export function filterConditions(filters: Filter[], columns: Column[]): string[] {
  return filters.flatMap(({ column: name, value, from, to }) => {
    const column = columns.find((known) => known.name === name);
    if (!column) return [];
    const compare = (operator: string, text?: string) =>
      text === undefined ? [] : [`${quoteName(name)} ${operator} ${quoteValue(text, column.type)}`];
    const conditions = [...compare('=', value), ...compare('>=', from), ...compare('<', to)];
    return conditions.length > 0 ? conditions : [isBlank(column)];
  });
}

/** Nothing if there are no conditions. Blank ones are left out. */
export function where(conditions: (string | undefined)[], joiner: 'AND' | 'OR' = 'AND') {
  const all = conditions.filter(Boolean).join(`\n  ${joiner} `);
  return all && `\nWHERE ${all}`;
}
