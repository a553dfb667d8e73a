// The audience recipes run once for all channels and times. A filter on those only picks from their rows.

import type { Parameters, Query, Step } from '../engine/query.ts';
import { quoteText, quoteValue, where } from '../engine/quote.ts';
import type { Filter } from '../state/filters.ts';

export interface Audience {
  /** The table, and the parameters that define Viewing and ratings. */
  viewing: Parameters;
  rating: Parameters;
  channel?: string;
  programme?: string;
  /** Either a range of the clock or one day. */
  time?: Filter;
}

type Unit = 'day' | 'hour' | 'minute';

/** The filters as a recipe takes them. */
export const narrowing = ({ channel, programme, time }: Audience) => ({
  channel,
  programme,
  from: time?.value ?? time?.from,
  to: time?.value ?? time?.to,
});

/** The unfiltered rows have a name of their own, so that they outlast a filter that needs another run. */
const kept = (name: string, filtered: boolean, query: Query): Step & { keep: string } => ({
  keep: filtered ? `${name}_filtered` : name,
  query,
});

/** Whether the period that starts at `start` has any part in the time filter. */
function overlapping(start: string, unit: Unit, { value, from, to }: Partial<Filter> = {}) {
  return [
    value && `to_date(${start}) = ${quoteValue(value, 'DATE')}`,
    from && `${start} > ${quoteValue(from, 'TIMESTAMP')} - INTERVAL 1 ${unit.toUpperCase()}`,
    to && `${start} < ${quoteValue(to, 'TIMESTAMP')}`,
  ];
}

/** Makes queries over tv-ratings' rows under the filters. The time filter is widened to whole `unit`s. */
export function ratings(audience: Audience, by: 'channel' | 'programme', per: Unit, unit = per) {
  const other = by === 'channel' ? 'programme' : 'channel';
  const parameters = { ...audience.viewing, ...audience.rating, [other]: audience[other], by, per };
  const step = kept(`_${by}_${per}`, audience[other] !== undefined, { recipe: 'tv-ratings', parameters });
  const conditions = [
    audience[by] && `${by} = ${quoteText(audience[by])}`,
    ...overlapping(unit === per ? 'period' : `date_trunc('${unit}', period)`, unit, audience.time),
  ];
  return (columns: string, rest = '', condition?: string): Query => ({
    sql: `SELECT ${columns}\nFROM ${step.keep}${where([...conditions, condition])}${rest && `\n${rest}`}`,
    needs: [step],
  });
}

export function flows(audience: Audience): Query {
  const { channel, ...others } = narrowing(audience);
  const query: Query = { recipe: 'tv-flow', parameters: { ...audience.viewing, ...others } };
  const step = kept('_flow', Object.values(others).some(Boolean), query);
  const condition = channel && `${quoteText(channel)} IN (from_channel, to_channel)`;
  return { sql: `SELECT * FROM ${step.keep}${where([condition])}`, needs: [step] };
}
