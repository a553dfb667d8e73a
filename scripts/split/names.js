const CUSTOM_SECTION = 0;
const CODE_SECTION = 10;
const FUNCTION_NAMES = 1;

/** The module without its names, and the name and size of each function that it defines. */
export function takeNames(wasm) {
  let at = 8;
  const number = () => {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 0x80) {
      byte = wasm[at++];
      value += (byte & 0x7f) * scale;
    }
    return value;
  };
  const text = () => {
    const length = number();
    at += length;
    return wasm.toString('utf8', at - length, at);
  };
  /** Moves into the first section or subsection that fits, and gives its bounds. */
  const enter = (fits) => {
    for (;;) {
      if (at >= wasm.length) throw new Error('The wasm has no function names.');
      const [start, id, end] = [at, number(), number() + at];
      if (fits(id)) return [start, end];
      at = end;
    }
  };
  enter((id) => id === CODE_SECTION);
  const functions = Array.from({ length: number() }, () => {
    const size = number();
    at += size;
    return { name: '', size };
  });
  const [start, end] = enter((id) => id === CUSTOM_SECTION && text() === 'name');
  enter((id) => id === FUNCTION_NAMES);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(
    ({ kind }) => kind === 'function',
  );
  for (let left = number(); left > 0; left--) {
    const [defined, name] = [functions[number() - imports.length], text()];
    // Rust puts a hash after each crate's name.
    if (defined) defined.name = name.replaceAll(/\[\w{8,}\]/g, '');
  }
  return { functions, nameless: Buffer.concat([wasm.subarray(0, start), wasm.subarray(end)]) };
}
