// tsc reads the types that wasm-bindgen writes, so this follows a build.

import './install.js';
import { run, runTool } from './programs.js';
import { nativeRust } from './toolchain.js';
import { wasmCargo } from './wasm.js';

runTool('@biomejs/biome', 'biome', ['ci', '--error-on-warnings']);
runTool('typescript', 'tsc', []);
run('cargo', ['fmt', '--all', '--check'], nativeRust());
run('cargo', ['clippy', '--locked', '--all-targets', '--', '-D', 'warnings'], nativeRust());
wasmCargo('clippy', '--', '-D', 'warnings');
