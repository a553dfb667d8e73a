import { signal } from '@preact/signals';

/** The query that the SQL view runs. The link's query is only shown until a click or a drop submits it. */
export const submitted = signal<{ sql: string; attempt: number } | undefined>(undefined);

let attempts = 0;

export function runQuery(sql: string | undefined) {
  submitted.value = sql?.trim() ? { sql, attempt: ++attempts } : undefined;
}
