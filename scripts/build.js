// Writes dist/lib and dist/site. `--quick` skips the slow optimisations; `--lib` skips the site.

import './install.js';
import { join } from 'node:path';
import { root, runTool } from './programs.js';
import { binaryen } from './toolchain.js';
import { buildWasm } from './wasm.js';

const quick = process.argv.includes('--quick');
const wasm = buildWasm({ quick });
// Imported late, because they need what install.js installs.
const { buildLibrary } = await import('./library.js');
const { split } = await import('./split/index.js');
const tools = !quick && binaryen();
await buildLibrary(tools ? await split(wasm, tools) : { usual: wasm }, join(root, 'dist/lib'));
if (!process.argv.includes('--lib')) runTool('vite', 'vite', ['build', '--config', 'web/app/vite.config.ts']);
