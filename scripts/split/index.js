// Moves library code that usual jobs never call into a second wasm, which web/lib/worker/rare.ts loads when it
// is first needed. A function on the wrong side costs a download, never a result.

import * as fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildLibrary } from '../library.js';
import { run } from '../programs.js';
import { takeNames } from './names.js';
import { runUsualJobs } from './usual-jobs.js';

const RARE_FEATURES = new RegExp(
  `\\b(${[
    'rust_xlsxwriter|calamine|cfb|xlsx',
    'arrow_ipc|flatbuffers|lz4_flex|(format|document)::arrow',
    '(?<!::)zip|zopfli|zlib_rs::deflate|deflate64|bzip2|libbz2_rs_sys|ruzstd|input::zstd|output::tree',
    'jieba_rs|plan::explain|jiff::(error|fmt::strtime)|encoding_rs::variant::decode_to_utf16\\w*',
  ].join('|')})\\b`,
);
/** The engine uses a small part of each. */
const LARGE_LIBRARIES =
  /\b(sqlparser|minijinja|arrow_\w+|regex_automata|aho_corasick)::| as core::fmt::Debug>/;
/** Moving a function costs an import and a stub. */
const LEAST_BYTES = 160;

const mayMove = (name) =>
  RARE_FEATURES.test(name) || (LARGE_LIBRARIES.test(name) && !name.includes('dropreduce::'));

/** For each function, whether the usual jobs call it. */
async function trace(instrumented, count, folder) {
  await buildLibrary({ usual: instrumented }, folder);
  // Each function sets the byte at its number, which is at the far end of the coordinator's stack.
  const flags = join(folder, 'called');
  const spy = `WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct(Memory, given) {
    const memory = new Memory(...given);
    const save = () => process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(flags)}, new Uint8Array(memory.buffer, 0, ${count}));
    process.getBuiltinModule('worker_threads').parentPort.on('message', ({ name }) => name === 'memory' && save());
    return memory;
  } });`;
  fs.writeFileSync(join(folder, 'worker.js'), spy + fs.readFileSync(join(folder, 'worker.js')));
  const { open } = await import(pathToFileURL(join(folder, 'index.js')));
  const analyzer = await open({ threads: 2, timezone: 'Asia/Shanghai' });
  await runUsualJobs(analyzer);
  await analyzer.memory();
  await analyzer.close();
  return fs.readFileSync(flags);
}

/** Gives the paths of the two parts. `tools` is the folder of binaryen's programs. */
export async function split(whole, tools) {
  const at = (name) => join(whole, '../split', name);
  const binaryen = (program, ...words) => run(join(tools, program), words);
  const { functions, nameless } = takeNames(fs.readFileSync(whole));
  fs.mkdirSync(at(''), { recursive: true });
  fs.writeFileSync(at('whole.wasm'), nameless);

  binaryen('wasm-split', at('whole.wasm'), '--instrument', '--in-memory', '-o', at('traced.wasm'));
  const called = await trace(at('traced.wasm'), functions.length, at('traced'));
  // Without names, binaryen calls a function by its number.
  const rare = functions.flatMap(({ name, size }, number) =>
    !called[number] && size >= LEAST_BYTES && mayMove(name) ? number : [],
  );
  fs.writeFileSync(at('rare.txt'), rare.join('\n'));
  binaryen(
    'wasm-split',
    at('whole.wasm'),
    `--split-funcs=@${at('rare.txt')}`,
    '-o1',
    at('usual.wasm'),
    '-o2',
    at('rare.wasm'),
  );
  // No wasm-opt: after its -O2, an export failed now and then while memory grew, and the gzipped file was no smaller.
  return { usual: at('usual.wasm'), rare: at('rare.wasm') };
}
