// Finds or installs the tools that build the wasm. Threads need std rebuilt with atomics, and so its source.

import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cache } from './cache.js';
import { ask, find, root, run, stop } from './programs.js';

const RUST = '1.96.0';
const OLDEST_RUST_MINOR = 95;
/** web/lib/worker/rare.ts depends on how this version splits a module. */
const BINARYEN = 'binaryen=121';

/** Installs packages from conda-forge, or returns false if there is no conda. */
function fromConda(prefix, packages) {
  const conda = process.platform !== 'win32' && find('micromamba', 'mamba', 'conda');
  if (conda)
    run(conda, ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages]);
  return Boolean(conda);
}

function isFit(rustc) {
  const minor = Number(ask(rustc, '--version')?.split('.')[1]);
  const source = () => join(ask(rustc, '--print', 'sysroot'), 'lib/rustlib/src/rust/library');
  return minor >= OLDEST_RUST_MINOR && existsSync(source());
}

/** The folder that holds a fit cargo and rustc. */
function rustFolder() {
  const prefix = join(cache, `rust-${RUST}`);
  const cached = join(prefix, 'bin');
  if (isFit(join(cached, 'rustc'))) return cached;
  if (isFit('rustc')) return join(ask('rustc', '--print', 'sysroot'), 'bin');

  // Conda comes first because rustup hangs where it cannot reach its downloads.
  const parts = ['rust', 'rust-src', 'rust-std-wasm32-unknown-unknown'].map((name) => `${name}=${RUST}`);
  if (fromConda(prefix, [...parts, BINARYEN])) return cached;
  if (!find('rustup'))
    stop('Building dropreduce needs Rust. Install rustup (https://rustup.rs) or micromamba.');
  if (!existsSync(join(rustupRoot() ?? prefix, 'lib/rustlib/src'))) {
    const options = ['--profile=minimal', '-c', 'rust-src,clippy,rustfmt', '-t', 'wasm32-unknown-unknown'];
    run('rustup', ['toolchain', 'install', RUST, '--no-self-update', ...options]);
  }
  return join(rustupRoot(), 'bin');
}

const rustupRoot = () => ask('rustup', 'run', RUST, 'rustc', '--print', 'sysroot');

let environment;

/** The variables under which `cargo` is one that can build the wasm. */
export function wasmRust() {
  environment ??= { PATH: rustFolder() + delimiter + process.env.PATH };
  return environment;
}

/** The machine's own Rust where there is one, so that builds share their work with a plain `cargo`. */
export function nativeRust() {
  return Number(ask('rustc', '--version')?.split('.')[1]) >= OLDEST_RUST_MINOR ? {} : wasmRust();
}

/** wasm-bindgen's command line, which has to match the crate's version exactly. */
export function wasmBindgen() {
  const [, version] = readFileSync(join(root, 'Cargo.lock'), 'utf8').match(
    /"wasm-bindgen"\s+version = "(.+)"/,
  );
  const prefix = join(cache, `wasm-bindgen-${version}`);
  const program = join(prefix, 'bin', 'wasm-bindgen');
  const found = [program, 'wasm-bindgen'].find(
    (path) => ask(path, '--version') === `wasm-bindgen ${version}`,
  );
  if (found) return found;
  console.error(`Installing wasm-bindgen ${version} in ${prefix}, once.`);
  const what = [`wasm-bindgen-cli@${version}`, '--bin', 'wasm-bindgen'];
  // It runs for seconds and compiles for minutes.
  const quickly = { CARGO_PROFILE_RELEASE_OPT_LEVEL: '1', ...nativeRust() };
  run('cargo', ['install', '--quiet', '--locked', '--root', prefix, ...what], quickly);
  return program;
}

/** The folder of binaryen's programs, which shrink the wasm. A build without them is larger, and works. */
export function binaryen() {
  const prefix = join(cache, BINARYEN.replace('=', '-'));
  const folders = [join(cache, `rust-${RUST}`, 'bin'), join(prefix, 'bin')];
  const cached = folders.find((folder) => existsSync(join(folder, 'wasm-split')));
  if (cached) return cached;
  if (fromConda(prefix, [BINARYEN])) return join(prefix, 'bin');
  console.error(
    'The wasm will be half as large again, since binaryen comes from conda-forge. Install micromamba.',
  );
}
