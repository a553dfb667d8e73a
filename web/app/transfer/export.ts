import type { ExportOptions, OutputFormat } from 'dropreduce';
import { engine, enqueue } from '../engine/jobs.ts';
import { keyOf, prepare, type Query, shown, toRequest } from '../engine/query.ts';
import { sources } from '../engine/tables.ts';
import { chooseFile, saveStream } from './file.ts';

const HUGE_INPUT_BYTES = 1e9;

/** Whether the file is worth a question, to spare the disk a second copy of it. */
function mayBeHuge(query: Query) {
  const result = shown.get(keyOf(query));
  return result ? !result.kept : sources.peek().some(({ bytes }) => bytes > HUGE_INPUT_BYTES);
}

/** Writes a query's rows to a file: those on show if they are all in memory, else those of a new run. */
export async function exportRows(
  query: Query,
  name: string,
  format: OutputFormat,
  choices: ExportOptions,
  controller: AbortController,
) {
  // An export that is never read does nothing.
  const { extension } = (await engine()).export(toRequest(query), format, choices);
  const chosen = mayBeHuge(query) ? await chooseFile(name, extension) : undefined;
  return enqueue(async (analyzer, job) => {
    const options = { ...choices, ...job };
    const result = shown.get(keyOf(query));
    if (!result?.kept) await prepare(analyzer, query, job);
    const download = result?.kept
      ? result.export(format, options)
      : analyzer.export(toRequest(query), format, options);
    return { size: await saveStream(download, name, chosen), written: download.written };
  }, controller);
}
