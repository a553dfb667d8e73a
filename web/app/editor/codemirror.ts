// The SQL editor. This module loads on demand.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionSource,
  closeBrackets,
  closeCompletion,
  ifNotIn,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { keywordCompletionSource, SQLDialect, schemaCompletionSource } from '@codemirror/lang-sql';
import { bracketMatching, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, linter } from '@codemirror/lint';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { DropreduceError, type SqlFunction } from 'dropreduce';
import { quoteName } from '../engine/quote.ts';
import type { Table } from '../engine/tables.ts';
import { tEngine } from '../language/translate.ts';

const spark = SQLDialect.define({
  keywords:
    `all and anti as asc between by cache case cast create cross current desc distinct div else end except
    exists false first following from full group having ilike in inner intersect is join last lateral left like limit
    not null nulls offset on or order outer over partition preceding range replace right rlike row rows select semi
    table temporary then true unbounded uncache union using view when where with`.replace(/\s+/g, ' '),
  types: 'array bigint boolean date decimal double int string timestamp',
  backslashEscapes: true,
  doubleQuotedStrings: true,
  identifierQuotes: '`',
  caseInsensitiveIdentifiers: true,
});

export interface EditorHost {
  label: string;
  functions: SqlFunction[];
  tables: () => Table[];
  check: (sql: string) => Promise<unknown>;
  onRun: () => void;
}

function completions({ tables, functions }: EditorHost) {
  const name = (label: string, type: string, detail?: string): Completion => ({
    label,
    type,
    detail,
    boost: 2,
    apply: /^[\p{L}_][\p{L}\p{N}_]*$/u.test(label) ? label : quoteName(label),
  });
  const calls = functions
    .filter(({ kind }) => kind !== 'operator')
    .map((call) => ({
      label: call.name,
      type: 'function',
      detail: call.signature,
      info: call.summary,
    }));
  const columns = (table: Table) => table.columns.map((column) => name(column.name, 'property', column.type));
  return [
    // After `table.` or an alias, this offers that table's columns.
    (context) =>
      schemaCompletionSource({
        dialect: spark,
        schema: Object.fromEntries(tables().map((table) => [table.name, columns(table)])),
      })(context),
    ifNotIn(
      ['String', 'LineComment', 'BlockComment', 'QuotedIdentifier', '.', 'CompositeIdentifier'],
      (context) => {
        const word = context.matchBefore(/[\p{L}\p{N}_]+/u);
        if (!word && !context.explicit) return null;
        return { from: word?.from ?? context.pos, options: [...tables().flatMap(columns), ...calls] };
      },
    ),
    keywordCompletionSource(spark, true),
  ] satisfies CompletionSource[];
}

async function faults(host: EditorHost, sql: string): Promise<Diagnostic[]> {
  try {
    if (sql.trim()) await host.check(sql);
    return [];
  } catch (error) {
    if (!(error instanceof DropreduceError) || !error.span) return [];
    const [from, to] = [Math.min(error.span.start, sql.length), Math.min(error.span.end, sql.length)];
    return [{ from, to, severity: 'error', message: tEngine(error.message) }];
  }
}

export function mountEditor(parent: HTMLElement, host: EditorHost) {
  const view = new EditorView({
    parent,
    extensions: [
      spark.language,
      lineNumbers(),
      history(),
      closeBrackets(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      autocompletion({ override: completions(host), icons: false }),
      linter(({ state }) => faults(host, state.doc.toString()), { delay: 400 }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': host.label, tabindex: '0' }),
      keymap.of([
        {
          key: 'Mod-Enter',
          run(view) {
            closeCompletion(view);
            host.onRun();
            return true;
          },
        },
        { key: 'Tab', run: acceptCompletion },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
    ],
  });
  return {
    text: () => view.state.doc.toString(),
    setText(insert: string) {
      if (insert !== this.text()) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
    destroy: () => view.destroy(),
  };
}

export type Editor = ReturnType<typeof mountEditor>;
