import type { Analyzer, JobOptions, RecipeName, Request, Result } from 'dropreduce';
import { quoteName } from './quote.ts';
import { generation, refreshColumns } from './tables.ts';

export type Parameters = Record<string, string | number | boolean | undefined>;

/** What a panel asks of the engine, with the steps that must come first. */
export type Query = ({ sql: string } | { recipe: RecipeName; parameters: Parameters }) & {
  needs?: Step[];
  /** Tells apart runs of the same text. */
  attempt?: number;
};

/** The page's own views and tables start with `_`, to stay clear of the user's. */
export type Step =
  /** Holds a table in memory, if it fits. */
  | { cache: string }
  | { view: string; sql: string }
  /** Makes a query's rows a table, so that several panels share one run. */
  | { keep: string; query: Query };

export const keyOf = (subject: Query | Step) => `${generation.value} ${JSON.stringify(subject)}`;

/** Results that a panel still shows, by their query's key. */
export const shown = new Map<string, Result>();
/** The key of the step that last cached or defined each table. */
const done = new Map<string, string>();

/** The user's own statements may redefine any view. */
export const forgetSteps = () => done.clear();

export function toRequest(query: Query): Request {
  return 'sql' in query
    ? { sql: query.sql }
    : ({ recipe: query.recipe, parameters: query.parameters } as Request);
}

const defineView = (name: string, sql: string) =>
  `CREATE OR REPLACE TEMPORARY VIEW ${quoteName(name)} AS\n${sql}`;

async function execute(analyzer: Analyzer, sql: string, options: JobOptions) {
  await (await analyzer.sql(sql, options)).release();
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
    if (result.kept || query.attempt) await result.asTable(name, options);
    else await execute(analyzer, defineView(name, await ownSql(analyzer, query)), options);
  });
}

export async function prepare(analyzer: Analyzer, query: Query, options: JobOptions) {
  for (const step of query.needs ?? []) {
    const name = 'cache' in step ? step.cache : 'view' in step ? step.view : step.keep;
    const key = keyOf(step);
    if (done.get(name) === key) continue;
    done.delete(name);
    if ('cache' in step) {
      await execute(analyzer, `CACHE TABLE ${quoteName(name)}`, options);
      await refreshColumns(analyzer);
    } else if ('view' in step) await execute(analyzer, defineView(name, step.sql), options);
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

async function definitions(analyzer: Analyzer, query: Query): Promise<string[]> {
  const statements: string[] = [];
  for (const step of query.needs ?? []) {
    if ('view' in step) statements.push(defineView(step.view, step.sql));
    if ('keep' in step) {
      statements.push(...(await definitions(analyzer, step.query)));
      statements.push(defineView(step.keep, await ownSql(analyzer, step.query)));
    }
  }
  return statements;
}

/** Statements that give the query's rows with no help from the page. */
export async function toSql(analyzer: Analyzer, query: Query) {
  return [...new Set(await definitions(analyzer, query)), await ownSql(analyzer, query)].join(';\n\n');
}
