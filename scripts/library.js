// Writes dist/lib: one module for the caller, one script for every worker, the wasm, the dictionary and types.

import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'rolldown';
import { root, runTool } from './programs.js';
import { crateFolder } from './wasm.js';

const PUBLIC_TYPES = ['index', 'types', 'recipe-types', 'error'];

const at = (...parts) => join(root, ...parts);

export async function buildLibrary({ usual, rare }, folder) {
  fs.rmSync(folder, { recursive: true, force: true });

  const glue = at('target/engine/dropreduce.js');
  const resolveId = (id) => {
    if (id === '#engine') return glue;
    if (id === '#host') return at('web/lib/worker/host.ts');
    if (/wasm-bindgen-rayon.*workerHelpers/.test(id)) return at('web/lib/worker/pool.ts');
  };
  const load = (id) => {
    if (id !== glue) return undefined;
    // wasm-bindgen has no way to add imports, and does not know those that the split has added.
    const code = fs
      .readFileSync(glue, 'utf8')
      .replaceAll('= __wbg_get_imports(memory)', '= withRare(__wbg_get_imports(memory), () => wasm)');
    return `import { withRare } from ${JSON.stringify(at('web/lib/worker/rare.ts'))};\n${code}`;
  };
  const [, pages] = fs.readFileSync(glue, 'utf8').match(/new WebAssembly\.Memory\(\{\s*initial:\s*(\d+)/);
  // Each is whole in itself, so an application's bundler has only to copy the worker, as it would an image.
  const bundle = (input, name) =>
    build({
      input: at(input),
      tsconfig: false,
      plugins: [{ name: 'engine', resolveId, load }],
      transform: { target: 'es2022', define: { INITIAL_PAGES: pages } },
      output: { file: join(folder, name), minify: name === 'worker.js' },
    });
  await bundle('web/lib/index.ts', 'index.js');
  await bundle('web/lib/worker/index.ts', 'worker.js');
  fs.copyFileSync(usual, join(folder, 'dropreduce.wasm'));
  // Bundlers insist on finding the file, even where nothing was split off.
  fs.writeFileSync(join(folder, 'rare.wasm'), rare ? fs.readFileSync(rare) : '');
  fs.writeFileSync(
    join(folder, 'dictionary.bin'),
    gzipSync(fs.readFileSync(join(crateFolder('jieba-rs'), 'src/data/dict.txt'))),
  );

  runTool('typescript', 'tsc', ['--project', 'web/lib']);
  for (const name of PUBLIC_TYPES)
    fs.copyFileSync(at(`target/types/${name}.d.ts`), join(folder, `${name}.d.ts`));
}
