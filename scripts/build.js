// Writes dist/lib and dist/site. `--quick` skips the slow optimisations; `--lib` skips the site.

import './install.js';
import { runTool } from './programs.js';
import { buildWasm } from './wasm.js';

const wasm = buildWasm({ quick: process.argv.includes('--quick') });
// Imported late, because it needs what install.js installs.
const { buildLibrary } = await import('./library.js');
await buildLibrary(wasm);
if (!process.argv.includes('--lib')) runTool('vite', 'vite', ['build', '--config', 'web/app/vite.config.ts']);
