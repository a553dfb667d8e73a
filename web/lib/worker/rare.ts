// The functions that scripts/split has moved to rare.wasm are imports of the engine, named by their place
// in a table. The first call to one loads that file, which puts the real functions there.

import { dying, fetchNow, role } from './host.js';

export function withRare(
  imports: WebAssembly.Imports,
  engine: () => WebAssembly.Exports,
): WebAssembly.Imports {
  const standIn = (_: object, place: string) =>
    function loadAndCall(...given: unknown[]) {
      const primary = engine();
      const module = load();
      new WebAssembly.Instance(module, { primary });
      const [table] = WebAssembly.Module.imports(module).filter(({ kind }) => kind === 'table');
      return (primary[table?.name ?? ''] as WebAssembly.Table).get(Number(place))(...given);
    };
  return { ...imports, placeholder: new Proxy({}, { get: standIn }) };
}

function load() {
  try {
    return new WebAssembly.Module(fetchNow(role.assets.rare));
  } catch (error) {
    dying(
      'startup',
      `This job needs ${role.assets.rare}, which did not load (${error}). Check the connection.`,
    );
    throw error;
  }
}
