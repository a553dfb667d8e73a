// Writes dist/lib: one module for the caller, one script for every worker, the wasm, the dictionary and types.

import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'rolldown';
import { root, runTool } from './programs.js';
import { crateFolder } from './wasm.js';

const PUBLIC_TYPES = ['index', 'types', 'recipe-types', 'error'];

const at = (...parts) => join(root, ...parts);

export async function buildLibrary(wasm) {
  const folder = at('dist/lib');
  fs.rmSync(folder, { recursive: true, force: true });

  const glue = at('target/engine/dropreduce.js');
  const resolveId = (id) => {
    if (id === '#engine') return glue;
    if (id === '#host') return at('web/lib/worker/host.ts');
    if (/wasm-bindgen-rayon.*workerHelpers/.test(id)) return at('web/lib/worker/pool.ts');
  };
  const [, pages] = fs.readFileSync(glue, 'utf8').match(/new WebAssembly\.Memory\(\{\s*initial:\s*(\d+)/);
  // Each is whole in itself, so an application's bundler has only to copy the worker, as it would an image.
  const bundle = (input, name) =>
    build({
      input: at(input),
      tsconfig: false,
      plugins: [{ name: 'engine', resolveId }],
      transform: { target: 'es2022', define: { INITIAL_PAGES: pages } },
      output: { file: join(folder, name), minify: name === 'worker.js' },
    });
  await bundle('web/lib/index.ts', 'index.js');
  await bundle('web/lib/worker/index.ts', 'worker.js');
  fs.copyFileSync(wasm, join(folder, 'dropreduce.wasm'));
  fs.writeFileSync(
    join(folder, 'dictionary.bin'),
    gzipSync(fs.readFileSync(join(crateFolder('jieba-rs'), 'src/data/dict.txt'))),
  );

  runTool('typescript', 'tsc', ['--project', 'web/lib']);
  for (const name of PUBLIC_TYPES)
    fs.copyFileSync(at(`target/types/${name}.d.ts`), join(folder, `${name}.d.ts`));
}
