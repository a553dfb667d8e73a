// Compiles the engine to target/engine: the wasm, and wasm-bindgen's JavaScript and types for it.

import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { root, run } from './programs.js';
import { wasmBindgen, wasmRust } from './toolchain.js';

const TARGET = 'wasm32-unknown-unknown';
const LINKER_FLAGS = [
  '--shared-memory',
  '--import-memory',
  '--max-memory=4294967296',
  '-zstack-size=4194304',
  ...['__wasm_init_tls', '__tls_size', '__tls_align', '__tls_base'].map((name) => `--export=${name}`),
];
const RUST_FLAGS = [
  '-Ctarget-feature=+atomics,+bulk-memory,+simd128',
  ...LINKER_FLAGS.map((flag) => `-Clink-arg=${flag}`),
  // Panic messages hold source paths, which should not name whoever built the package.
  `--remap-path-prefix=${homedir()}=~`,
];

/** Runs a cargo command on the wasm target. */
export function wasmCargo(command, ...words) {
  const where = ['-p', 'dropreduce', '--lib', '--target', TARGET, '--target-dir', 'target/web'];
  run('cargo', [command, ...where, '-Zbuild-std=panic_abort,std', ...words], {
    ...wasmRust(),
    RUSTC_BOOTSTRAP: '1',
    CARGO_ENCODED_RUSTFLAGS: RUST_FLAGS.join('\x1f'),
  });
}

/** Gives the wasm's path. It still has its functions' names, which profilers show. */
export function buildWasm({ quick }) {
  const profile = quick ? 'wasm-quick' : 'wasm';
  wasmCargo('rustc', '--profile', profile, '--crate-type', 'cdylib');
  const compiled = join(root, 'target/web', TARGET, profile, 'dropreduce.wasm');
  const folder = join(root, 'target/engine');
  run(wasmBindgen(), [compiled, '--target=web', '--omit-default-module-path', '--out-dir', folder]);
  return join(folder, 'dropreduce_bg.wasm');
}

/** Where cargo keeps a dependency's source. */
export function crateFolder(name) {
  const options = { cwd: root, env: { ...process.env, ...wasmRust() }, maxBuffer: Infinity };
  const metadata = execFileSync(
    'cargo',
    ['metadata', '--format-version=1', '--filter-platform', TARGET],
    options,
  );
  return dirname(JSON.parse(metadata).packages.find((crate) => crate.name === name).manifest_path);
}
