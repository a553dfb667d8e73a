import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { useLoaded } from '../controls/loaded.ts';
import { Failure, Notice } from '../controls/Notice.tsx';
import type { Editor } from '../editor/codemirror.ts';
import { engine } from '../engine/jobs.ts';
import { quoteName } from '../engine/quote.ts';
import { tables } from '../engine/tables.ts';
import { t } from '../language/translate.ts';
import { Cautions, Report } from '../panels/Report.tsx';
import { RowsPanel, useRowsAnswer } from '../panels/RowsPanel.tsx';
import { adjust, setting } from '../state/link.ts';
import { runQuery, submitted } from '../state/submitted.ts';

async function loadEditor() {
  const [{ mountEditor }, analyzer] = await Promise.all([import('../editor/codemirror.ts'), engine()]);
  return { mountEditor, analyzer, functions: await analyzer.functions() };
}

function Schema() {
  return (
    <div class="schema">
      {tables.value.map(({ name, columns }, index) => (
        <details key={name} open={index === 0}>
          <summary>{name}</summary>
          <dl>
            {columns.map((column) => (
              <div key={column.name}>
                <dt>{column.name}</dt>
                <dd>{column.type}</dd>
              </div>
            ))}
          </dl>
        </details>
      ))}
    </div>
  );
}

export function SqlView() {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor | undefined>(undefined);
  const { value: loaded, error } = useLoaded(loadEditor);
  const text = setting('sql') ?? `SELECT *\nFROM ${quoteName(tables.value[0]?.name ?? 'input')}\nLIMIT 100`;
  const answer = useRowsAnswer(submitted.value);

  function run() {
    const sql = editor.current?.text();
    adjust({ sql });
    runQuery(sql);
  }

  useLayoutEffect(() => {
    if (!loaded || !parent.current) return;
    const { mountEditor, analyzer, functions } = loaded;
    editor.current = mountEditor(parent.current, {
      label: 'SQL',
      functions,
      tables: () => tables.peek(),
      check: (sql) => analyzer.check(sql),
      onRun: run,
    });
    return editor.current.destroy;
  }, [loaded]);
  useLayoutEffect(() => editor.current?.setText(text), [loaded, text]);

  return (
    <>
      <div class="view-head">
        <h1>SQL</h1>
        <p>{t('Spark SQL, as in Hive. Separate statements with semicolons.')}</p>
      </div>
      {error && <Failure error={error} />}
      <div class="card workbench">
        <div>
          <div ref={parent} class="editor" />
          <div class="run">
            <Button kind="primary" icon="run" disabled={!loaded} onClick={run}>
              {t('Run')}
            </Button>
            <kbd>{navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl'} + Enter</kbd>
          </div>
        </div>
        <Schema />
      </div>
      {submitted.value &&
        (answer.result?.columns.length === 0 ? (
          <Notice kind="done">{t('Done.')}</Notice>
        ) : (
          <>
            <Cautions answer={answer} />
            <RowsPanel title={t('Result')} name="result" answer={answer} labelled withoutSql />
            <Report answer={answer} />
          </>
        ))}
    </>
  );
}
