import { download, extensionOf, outputOptions } from './download.js';
import type { CallOptions } from './engine.js';
import { aborted, DropreduceError } from './error.js';
import type { Query } from './protocol.js';
import { toRows } from './rows.js';
import type { Run, Session } from './session.js';
import type { Column, Report, Result, Row, RunOptions } from './types.js';

/** Rows cross to the caller's thread this many at a time, so that it is never blocked for long. */
const ROWS_PER_MESSAGE = 10_000;
/** Running again costs a whole scan, so it keeps more than the page that was asked for. */
const LEAST_WINDOW_ROWS = 100_000;

const collected = new FinalizationRegistry<[WeakRef<Session>, number]>(([session, id]) =>
  session.deref()?.discard(id),
);

export function runQuery(session: Session, query: Query, options: RunOptions = {}): Promise<Result> {
  return session.enqueue(options, async (engine) => {
    const started = performance.now();
    const run = session.plan(query, options.strict);
    const { columns, kept, report } = await engine.send(
      'run',
      { result: run.id, query, keep: 'ifSmall' },
      options,
    );
    if (options.signal?.aborted || !report) {
      session.discard(run.id);
      throw aborted();
    }
    if (kept) run.keeper = engine;
    return createResult(session, run, columns, { ...report, elapsed: performance.now() - started });
  });
}

function createResult(session: Session, run: Run, columns: Column[], report: Report): Result {
  let released = false;
  const enqueue: Session['enqueue'] = (options, task) => {
    if (released) return Promise.reject(new DropreduceError('closed', 'This result has been released.'));
    return session.enqueue(options, task);
  };

  // The methods hold `run` and not the result, so a stream or a table may outlive the result's object.
  const result: Result = {
    columns,
    report,
    rowCount: report.rows,
    kept: Boolean(run.keeper),

    async rows(offset = 0, limit = Infinity, options = {}) {
      if (![offset, limit].every((count) => count >= 0 && Math.floor(count) === count)) {
        throw new DropreduceError('usage', `rows() takes whole numbers from 0, not ${offset} and ${limit}.`);
      }
      const end = Math.min(offset + limit, report.rows);
      return enqueue(options, async (engine) => {
        const rows: Row[] = [];
        const read = (offset: number) =>
          engine.send(
            'rows',
            { result: run.id, offset, limit: Math.min(end - offset, ROWS_PER_MESSAGE) },
            options,
          );
        while (offset + rows.length < end) {
          const from = offset + rows.length;
          let cells = await read(from);
          if (cells.length === 0) {
            const window = { offset: from, limit: Math.max(end - from, LEAST_WINDOW_ROWS) };
            await session.runAgain(run, { window }, options);
            cells = await read(from);
            if (cells.length === 0)
              throw new DropreduceError('input', 'The rows have changed since the job ran.');
          }
          rows.push(...toRows(columns, cells));
        }
        return rows;
      });
    },

    export(format, options = {}) {
      const output = outputOptions(format, options);
      return download(extensionOf(output), options, (call: CallOptions) =>
        enqueue(call, async (engine) => {
          const again = () =>
            engine.send('export', { query: run.query, options: output }, { ...call, strict: run.strict });
          const { signal, onProgress } = call;
          const { ddl, guarded } = await (run.keeper === engine
            ? engine.send('write', { result: run.id, options: output }, call)
            : session.asBefore(run, { signal, onProgress }, again));
          return { report, ddl, guarded };
        }),
      );
    },

    asTable: (name, options = {}) =>
      enqueue(options, async (engine) => {
        if (run.keeper !== engine) await session.runAgain(run, 'all', options);
        return session.record(await engine.send('asTable', { result: run.id, name }), { run });
      }),

    async release() {
      if (released) return;
      released = true;
      const free = async () => session.discard(run.id);
      await session.enqueue({}, free).catch(() => {});
    },
  };
  collected.register(enqueue, [new WeakRef(session), run.id]);
  return result;
}
