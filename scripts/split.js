// Moves the code of rare features into a second wasm, which web/lib/worker/rare.ts loads when it is first called.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './programs.js';

/** By function name. A wrong entry costs a download, never a result. */
const RARE = [
  // Workbooks, Arrow files, zips, and the less usual compressions.
  /\b(rust_xlsxwriter|calamine|cfb|zopfli|zip|arrow_ipc|flatbuffers|lz4_flex|libbz2_rs_sys|ruzstd|deflate64)::/,
  /\bzlib_rs::deflate::|\bdropreduce::(format|output::document)::(xlsx|arrow)::/,
  // Regular expressions that are more than a literal, and user agents, which are read with them.
  /\b(regex|regex_automata|aho_corasick|woothee)::/,
  // Chinese words, whose dictionary is a download anyway.
  /\bjieba_rs::/,
  // Arrow's kernels for types and operations that the engine does not have.
  /\b(arrow_cmp|arrow_select::(interleave|dictionary)|arrow_data::equal)::/,
  /^<?arrow_.*\b(Int8|Int16|UInt8|UInt16|UInt64|Float16|Float32|Decimal|Interval|Duration|Time32|Time64|Date64|Run|Union|Map|Struct|FixedSize|GenericListView|GenericBinary|BinaryView)[A-Z\d]/,
  // Messages for programmers.
  / as core::fmt::Debug>::fmt$/,
  // SQL that is parsed only to be refused.
  /\bsqlparser::ast::(ddl|dml|dcl|trigger|helpers::stmt_\w+)::/,
  /^<sqlparser::ast::Statement as |^<(sqlparser|jiff)::.* as core::fmt::Display>/,
  /\bsqlparser::parser::.*::parse_\w*(alter|create_(?!view)|grant|revoke|insert|update|delete|merge|copy|declare|fetch|trigger|policy|role|procedure|hive_|constraint|column_(def|option)|match_recognize|xml|json_table|pivot|pipe)/,
];

/** The module without its names, and the name of each function that it defines. */
function takeNames(wasm) {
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
  const [start, end] = enter((id) => id === 0 && text() === 'name');
  enter((id) => id === 1);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(
    ({ kind }) => kind === 'function',
  );
  const names = Array.from({ length: number() }, () => [
    number() - imports.length,
    text().replaceAll(/\[\w{8,}\]/g, ''),
  ]);
  return { names, nameless: Buffer.concat([wasm.subarray(0, start), wasm.subarray(end)]) };
}

/** Writes dropreduce.wasm and rare.wasm into `folder`, with binaryen's programs in `tools`. */
export function split(whole, folder, tools) {
  const { names, nameless } = takeNames(readFileSync(whole));
  // Without names, binaryen calls a function by its number.
  const rare = names.filter(([number, name]) => number >= 0 && RARE.some((pattern) => pattern.test(name)));
  const at = (name) => join(folder, name);
  writeFileSync(at('rare.txt'), rare.map(([number]) => number).join('\n'));
  writeFileSync(at('whole.wasm'), nameless);
  const outputs = ['-o1', at('usual.wasm'), '-o2', at('rare.wasm')];
  run(join(tools, 'wasm-split'), [at('whole.wasm'), `--split-funcs=@${at('rare.txt')}`, ...outputs]);
  run(join(tools, 'wasm-opt'), ['-O2', '--strip-producers', at('usual.wasm'), '-o', at('dropreduce.wasm')]);
}
