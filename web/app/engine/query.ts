import type { Analyzer, JobOptions, RecipeName, Request, Result } from 'dropreduce';
import { generation } from './tables.ts';
import { defineView } from './view.ts';

export type Parameters = Record<string, string | number | boolean | undefined>;

/** What a panel asks of the engine, with the steps that must come first. */
export type Query = ({ sql: string } | { recipe: RecipeName; parameters: Parameters }) & {
  needs?: Step[];
  /** Tells apart runs of the same text. */
  attempt?: number;
};

/** The page's own views and tables start with `_`, to stay clear of the user's. */
export type Step =
  | { view: string; sql: string }
  /** Makes a query's rows a table, so that several panels share one run. */
  | { keep: string; query: Query };

const nameOf = (step: Step) => ('view' in step ? step.view : step.keep);

export const keyOf = (subject: Query | Step) => `${generation.value} ${JSON.stringify(subject)}`;

/** Results that a panel still shows, by their query's key. */
export const shown = new Map<string, Result>();
/** The key of the step that last defined each table. */
const done = new Map<string, string>();

/** For when a table that a step may have used is replaced. */
export const forgetSteps = () => done.clear();

export function toRequest(query: Query): Request {
  return 'sql' in query
    ? { sql: query.sql }
    : ({ recipe: query.recipe, parameters: query.parameters } as Request);
}

/** Lends out a query's result: the one on show if there is one, else that of a new run. */
export async function withResult<T>(
  analyzer: Analyzer,
  query: Query,
  options: JobOptions,
  use: (result: Result) => Promise<T>,
) {
  const borrowed = shown.get(keyOf(query));
  const result = borrowed ?? (await run(analyzer, query, options));
  try {
    return await use(result);
  } finally {
    if (!borrowed) await result.release();
  }
}

function keep(analyzer: Analyzer, name: string, query: Query, options: JobOptions) {
  return withResult(analyzer, query, options, async (result) => {
    // Rows too many to keep are read again for each use. The user's own statements may not fit in a view.
    if (result.kept || query.attempt) return void (await result.asTable(name, options));
    await analyzer.remove(name);
    await defineView(analyzer, name, await ownSql(analyzer, query));
  });
}

export async function prepare(analyzer: Analyzer, query: Query, options: JobOptions) {
  for (const step of query.needs ?? []) {
    const name = nameOf(step);
    const key = keyOf(step);
    if (done.get(name) === key) continue;
    done.delete(name);
    if ('view' in step) await defineView(analyzer, name, step.sql);
    else await keep(analyzer, name, step.query, options);
    done.set(name, key);
  }
}

export async function run(analyzer: Analyzer, query: Query, options: JobOptions): Promise<Result> {
  await prepare(analyzer, query, options);
  return 'sql' in query
    ? analyzer.sql(query.sql, options)
    : analyzer.run(query.recipe, query.parameters as never, options);
}

async function ownSql(analyzer: Analyzer, query: Query) {
  const sql = 'sql' in query ? query.sql : await analyzer.recipeSql(query.recipe, query.parameters as never);
  return sql.trim().replace(/;$/, '');
}

/** The columns that a query would give, without running it. */
export async function columnsOf(analyzer: Analyzer, query: Query, options: JobOptions) {
  await prepare(analyzer, query, options);
  return analyzer.check(await ownSql(analyzer, query));
}

/** One query that gives the same rows with no help from the page: its steps become WITH clauses. */
export async function toSql(analyzer: Analyzer, query: Query): Promise<string> {
  const own = await ownSql(analyzer, query);
  const clauses: string[] = [];
  for (const step of query.needs ?? []) {
    if (!own.includes(nameOf(step))) continue;
    const body = 'view' in step ? step.sql : await toSql(analyzer, step.query);
    clauses.push(`${nameOf(step)} AS (\n${body}\n)`);
  }
  if (clauses.length === 0) return own;
  return `WITH ${clauses.join(',\n')}${/^with\s/i.test(own) ? `,\n${own.slice(5)}` : `\n${own}`}`;
}
