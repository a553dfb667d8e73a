// The engine's times are on a wall clock, with no zone. Treating them as UTC keeps them as written.

import type { Value } from 'dropreduce';

export type TimeUnit = 'minute' | 'hour' | 'day' | 'month' | 'year';

export const MILLISECONDS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

export function toMilliseconds(time?: Value) {
  const [date, clock = '00:00:00'] = String(time).split(' ');
  return Date.parse(`${date}T${clock}Z`);
}

export const toTimestamp = (milliseconds: number) =>
  new Date(milliseconds).toISOString().slice(0, 19).replace('T', ' ');

/** The start of the period that follows the one starting at `time`. */
export function after(time: Value | undefined, unit: TimeUnit) {
  const date = new Date(toMilliseconds(time));
  if (unit === 'month' || unit === 'year') {
    return toTimestamp(date.setUTCMonth(date.getUTCMonth() + (unit === 'year' ? 12 : 1)));
  }
  return toTimestamp(date.getTime() + MILLISECONDS[unit]);
}

/** The finest unit that cuts the span into at most `periods`. */
export function unitFor(first: Value | undefined, last: Value | undefined, periods: number): TimeUnit {
  const step = (toMilliseconds(last) - toMilliseconds(first)) / periods;
  const fine = (['minute', 'hour', 'day'] as const).find((unit) => !(step > MILLISECONDS[unit]));
  return fine ?? (step <= 31 * MILLISECONDS.day ? 'month' : 'year');
}
