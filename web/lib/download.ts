import type { CallOptions } from './engine.js';
import type { Download, ExportOptions, JobOptions, OutputFormat, Written } from './types.js';

/** Only an engine that cannot wait gets this far ahead. Browsers move large blobs to disk. */
const MOST_PIECES_IN_MEMORY = 64;

/** The options as crate/src/output takes them. */
export function outputOptions(format: OutputFormat, options: ExportOptions) {
  const { exact = false, compress, partitionBy = [], table = '', location = '' } = options;
  return { format, exact, compress, partitionBy: [partitionBy].flat(), table, location };
}

export function extensionOf({ format, compress, partitionBy }: ReturnType<typeof outputOptions>) {
  if (partitionBy.length > 0) return 'zip';
  return (format === 'hive' ? 'txt' : format) + (compress ? `.${compress}` : '');
}

/** A stream of the bytes that `write` produces. It starts at the first read, and stops if cancelled. */
export function download(
  extension: string,
  options: JobOptions,
  write: (options: CallOptions) => Promise<Written>,
): Download {
  const cancelled = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, cancelled.signal]) : cancelled.signal;
  const waiting: { piece: Uint8Array<ArrayBuffer> | Blob; taken: () => void }[] = [];
  let started = false;
  let written: Written | undefined;
  let wake = () => {};

  const onPiece: CallOptions['onPiece'] = (bytes, taken) => {
    waiting.push({ piece: waiting.length < MOST_PIECES_IN_MEMORY ? bytes : new Blob([bytes]), taken });
    wake();
  };

  async function start(controller: ReadableStreamDefaultController<Uint8Array>) {
    started = true;
    try {
      written = await write({ ...options, signal, onPiece });
    } catch (error) {
      waiting.length = 0;
      controller.error(error);
    }
    wake();
  }

  async function pull(controller: ReadableStreamDefaultController<Uint8Array>) {
    if (!started) start(controller);
    if (waiting.length === 0 && !written) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    const next = waiting.shift();
    if (next) {
      next.taken();
      controller.enqueue(
        next.piece instanceof Blob ? new Uint8Array(await next.piece.arrayBuffer()) : next.piece,
      );
    } else if (written) {
      stream.written = written;
      controller.close();
    }
  }

  const bytes = new ReadableStream({ pull, cancel: () => cancelled.abort() }, { highWaterMark: 0 });
  const stream = Object.assign(bytes, { extension, written: undefined as Written | undefined });
  return stream;
}
