import { toHostFiles, toPairs, toQuery } from './arguments.js';
import { download, extensionOf, outputOptions } from './download.js';
import type { CallOptions, Engine } from './engine.js';
import { DropreduceError } from './error.js';
import type { Commands } from './protocol.js';
import { runQuery } from './result.js';
import { toRows } from './rows.js';
import { savedTables } from './saved.js';
import type { Session } from './session.js';
import { lookUpSizes } from './sizes.js';
import type { Analyzer, Report, Written } from './types.js';

const selectAll = (table: string) => ({ sql: `select * from \`${table.replaceAll('`', '``')}\`` });

export function createAnalyzer(session: Session, threads: number): Analyzer {
  const ask = <Name extends keyof Commands>(name: Name, given: Commands[Name][0]) =>
    session.enqueue({}, (engine) => engine.send(name, given));

  const timed = (call: CallOptions, write: (engine: Engine) => Promise<Commands['export'][1]>) =>
    session.enqueue(call, async (engine): Promise<Written> => {
      const started = performance.now();
      const { report, ddl, guarded } = await write(engine);
      return { report: { ...report, elapsed: performance.now() - started } as Report, ddl, guarded };
    });

  const add: Analyzer['add'] = async (name, inputs, options = {}, job = {}) => {
    const origin = { files: toHostFiles(inputs), options: toPairs(options) };
    return session.enqueue(job, async (engine) => {
      await lookUpSizes(origin.files);
      return session.record(await engine.send('add', { name, ...origin }, job), origin, { ...options });
    });
  };

  return {
    threads,
    saved: savedTables((name, file) => add(name, { path: name, file }, { format: 'arrow' })),
    add,

    async addDrop(inputs, job = {}) {
      const files = toHostFiles(inputs);
      return session.enqueue(job, async (engine) => {
        await lookUpSizes(files);
        const { tables, warnings } = await engine.send('drop', { files }, job);
        return {
          tables: tables.map(([pick, table]) => session.record(table, { files, options: [], pick })),
          warnings,
        };
      });
    },

    configure: (name, chosen, job = {}) =>
      session.enqueue(job, async (engine) => {
        const { origin, info } = session.entry(name);
        if ('run' in origin)
          throw new DropreduceError('usage', `${name} is a result, and has no reading options.`);
        const options = toPairs(chosen);
        const table = await engine.send('configure', { name: info.name, options }, job);
        return session.record(table, { ...origin, options }, { ...chosen });
      }),

    inspect: (name = 'input', { rows = 20, ...job } = {}) =>
      session.enqueue(job, async (engine) => {
        const { info } = session.entry(name);
        const [table, cells] = await engine.send('inspect', { name: info.name, rows }, job);
        return { ...info, ...table, rows: toRows(table.columns, cells) };
      }),

    tables: () =>
      session.enqueue({}, async (engine) => {
        for (const entry of session.tables.values()) {
          if (!('files' in entry.origin)) continue;
          // Reading a whole table can widen a column's type, or find another column.
          entry.info = { ...entry.info, columns: await engine.send('check', selectAll(entry.info.name)) };
        }
        return Array.from(session.tables.values(), ({ info }) => info);
      }),

    remove: (name) =>
      session.enqueue({}, async (engine) => {
        if (session.tables.delete(name.toLowerCase())) await engine.send('remove', { name });
      }),

    rejects: (subject = 'input', job = {}) =>
      download('jsonl', job, (call) =>
        timed(call, (engine) => {
          const query =
            typeof subject === 'string' ? selectAll(session.entry(subject).info.name) : toQuery(subject);
          return engine.send('rejects', { query }, call);
        }),
      ),

    run: async (recipe, parameters, options) =>
      runQuery(session, { recipe: [recipe, toPairs(parameters)] }, options),
    sql: (sql, options) => runQuery(session, { sql }, options),

    export(request, format, options = {}) {
      const given = { query: toQuery(request), options: outputOptions(format, options) };
      return download(extensionOf(given.options), options, (call) =>
        timed(call, (engine) => engine.send('export', given, call)),
      );
    },

    check: (sql) => ask('check', { sql }),
    recipes: () => ask('recipes', {}),
    recipeSql: (recipe, parameters) => ask('recipeSql', { recipe, parameters: toPairs(parameters) }),
    functions: () => ask('functions', {}),
    memory: () => ask('memory', {}),
    close: () => session.close(),
  };
}
