import { DropreduceError } from './error.js';
import { node } from './platform.js';

/** A module whose one function type returns a v128. */
const NEEDS_SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];

let compiled: Promise<WebAssembly.Module> | undefined;

/** The engine's code, which all analyzers share, along with the optimising that it has had. */
export function loadModule(): Promise<WebAssembly.Module> {
  if (!globalThis.WebAssembly?.validate(new Uint8Array(NEEDS_SIMD)) || !(node || globalThis.Worker)) {
    const message =
      'dropreduce needs workers and WebAssembly with SIMD. Use a current Chrome, Edge, Firefox or Safari, or Node 20.19 or later.';
    throw new DropreduceError('unsupported', message);
  }
  if (!compiled) {
    compiled = compile();
    compiled.catch(() => {
      compiled = undefined;
    });
  }
  return compiled;
}

async function compile() {
  const url = new URL('./dropreduce.wasm', import.meta.url);
  try {
    if (node) return await WebAssembly.compile(await node.fs.promises.readFile(url));
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // Streaming is quicker and lets the browser cache machine code, but insists on the right type.
    return response.headers.get('Content-Type') === 'application/wasm'
      ? await WebAssembly.compileStreaming(response)
      : await WebAssembly.compile(await response.arrayBuffer());
  } catch (error) {
    const message = `The engine could not be loaded from ${url} (${(error as Error).message}). Serve that file as it is in the package, and allow 'wasm-unsafe-eval' if there is a Content-Security-Policy.`;
    throw new DropreduceError('startup', message);
  }
}
