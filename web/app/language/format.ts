import type { Value } from 'dropreduce';
import { language } from '../state/preferences.ts';

const formats = new Map<string, Intl.NumberFormat>();

function format(value: Value | undefined, options: Intl.NumberFormatOptions) {
  if (typeof value !== 'number' && typeof value !== 'bigint') return '–';
  const key = language.value + JSON.stringify(options);
  const known = formats.get(key) ?? new Intl.NumberFormat(language.value, options);
  formats.set(key, known);
  return known.format(value);
}

export const formatNumber = (value?: Value) =>
  format(value, Math.abs(Number(value)) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });

export const formatCompact = (value?: Value) =>
  format(value, { notation: 'compact', maximumSignificantDigits: 3 });

/** Takes a figure that is already out of 100. */
export const formatPercent = (value?: Value) =>
  `${format(value, { minimumFractionDigits: 2, maximumFractionDigits: 2 })}%`;

export function formatBytes(value?: Value) {
  const bytes = Number(value ?? 0);
  const power = Math.min(5, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const amount = format(bytes / 1000 ** power, { maximumSignificantDigits: 3 });
  return `${amount} ${['B', 'kB', 'MB', 'GB', 'TB', 'PB'][power]}`;
}

/** Seconds as `h:mm:ss`. */
export function formatDuration(value?: Value) {
  const seconds = Math.round(Number(value ?? 0));
  const pad = (part: number) => String(Math.floor(part) % 60).padStart(2, '0');
  return `${formatNumber(Math.floor(seconds / 3600))}:${pad(seconds / 60)}:${pad(seconds)}`;
}

/** A date with its weekday. */
export function formatDay(date: string) {
  const day = date.slice(0, 10);
  return `${day} ${new Date(day).toLocaleDateString(language.value, { weekday: 'short', timeZone: 'UTC' })}`;
}

/** A value as data: no grouping of digits, and a double to 15 significant digits. */
export function formatCell(value?: Value): string {
  if (Array.isArray(value)) return `[${value.map((item) => formatCell(item ?? 'NULL')).join(', ')}]`;
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return String(Number(value.toPrecision(15)));
  return String(value ?? '');
}
