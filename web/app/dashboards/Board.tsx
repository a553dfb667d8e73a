import type { ComponentChildren } from 'preact';
import { Button } from '../controls/Button.tsx';
import { Select } from '../controls/fields.tsx';
import { Failure } from '../controls/Notice.tsx';
import type { Answer } from '../engine/answer.ts';
import { t } from '../language/translate.ts';
import { Cautions, Report } from '../panels/Report.tsx';
import { adjust, openView, wholeNumber } from '../state/link.ts';

const LENGTHS = [5, 10, 20, 50, 100];

/** How many rows each ranking shows. */
export const topLength = (usual = 10) => LENGTHS.find((length) => length === wholeNumber('top')) ?? usual;

export function TopLength({ usual }: { usual?: number }) {
  return (
    <Select
      bare
      label={t('Rows in each ranking')}
      value={String(topLength(usual))}
      options={LENGTHS.map((n) => [String(n), t('Top {n}', { n })])}
      onChange={(top) => adjust({ top })}
    />
  );
}

/** A dashboard's panels. If the answer that reads the files fails, so would they all, and they are not asked. */
export function Board({ lead, children }: { lead: Answer; children: ComponentChildren }) {
  if (lead.error) {
    return (
      <>
        <Failure error={lead.error} />
        <div>
          <Button icon="sources" onClick={() => openView('sources')}>
            {t('Check how the files are read')}
          </Button>
        </div>
      </>
    );
  }
  return (
    <>
      <Cautions answer={lead} />
      <div class="board">
        {children}
        <Report answer={lead} />
      </div>
    </>
  );
}
