import type { TableInfo } from 'dropreduce';
import { useState } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { Select } from '../controls/fields.tsx';
import { type Answer, LEAD, useAnswer } from '../engine/answer.ts';
import type { Query } from '../engine/query.ts';
import { quoteName, quoteText, where } from '../engine/quote.ts';
import { formatPercent } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { Panel } from '../panels/Panel.tsx';
import { Ranking, toBars } from '../panels/Ranking.tsx';
import { QueryRows } from '../panels/RowsPanel.tsx';
import { type Figure, Totals } from '../panels/Totals.tsx';
import { filtersOn } from '../state/filters.ts';
import { adjust, choice } from '../state/link.ts';
import { Board, TopLength, topLength } from './Board.tsx';
import { FilterBar } from './FilterBar.tsx';

const LONGEST_RANKING = 100;
const USUAL_LENGTH = 20;
/** In more text than this, a click shows a word's first lines, and going through all of them is a click more. */
const QUICK_BYTES = 20e6;
const FIRST_LINES = 100;

const useCounts = (query: Query, priority: number) => useAnswer(query, { priority, limit: LONGEST_RANKING });

function linesWith(table: string, word: string, split: string) {
  const pattern = quoteText(split === 'space' ? '\\S+' : '[A-Za-z]+');
  const [text, words] =
    split === 'words' ? ['lower(line)', 'words(line)'] : ['line', `regexp_extract_all(line, ${pattern}, 0)`];
  // The first test spares most lines the second.
  const tests = [`contains(${text}, ${quoteText(word)})`, `array_contains(${words}, ${quoteText(word)})`];
  return `SELECT line FROM ${quoteName(table)}${where(tests)}`;
}

/** The commonest words of a count, and all of them in order. */
function Words({ counts, table }: { counts: Answer; table: string }) {
  const rows = counts.rows.slice(0, topLength(USUAL_LENGTH));
  const shape = { column: 'word', label: t('Word'), figures: [['count', t('Count')]] as [Figure] };
  const sorted = counts.query && {
    sql: `SELECT word, count FROM ${table} ORDER BY word`,
    needs: [{ keep: table, query: counts.query }],
  };
  return (
    <>
      <Panel
        title={t('Top words')}
        name="word-count"
        width="half"
        answer={counts}
        drawing={toBars([{ rows }], shape)}
      >
        <Ranking rows={rows} {...shape} />
      </Panel>
      <QueryRows
        title={t('Sorted words')}
        name="word-sort"
        width="half"
        query={sorted}
        filterable={['word']}
      />
    </>
  );
}

function AllLines({ lines, split }: { lines: string; split: string }) {
  const needs = [{ keep: '_lines', query: { sql: lines } }];
  const counts = useCounts(
    { recipe: 'word-count', parameters: { table: '_lines', column: 'line', split }, needs },
    0,
  );
  return (
    <>
      <QueryRows title={t('Lines')} name="lines" query={{ sql: 'SELECT * FROM _lines', needs }} />
      <Words counts={counts} table="_words_of_lines" />
    </>
  );
}

/** The lines that hold a word, and the words that they hold. */
function Lines({ source, word, split }: { source: TableInfo; word: string; split: string }) {
  const lines = linesWith(source.name, word, split);
  const [asked, setAsked] = useState<string>();
  if (source.bytes <= QUICK_BYTES || asked === lines) return <AllLines lines={lines} split={split} />;
  return (
    <>
      <QueryRows
        title={t('First lines')}
        name="first-lines"
        query={{ sql: `${lines}\nLIMIT ${FIRST_LINES}` }}
      />
      <div class="full">
        <Button onClick={() => setAsked(lines)}>{t('Show all its lines, and count their words')}</Button>
      </div>
    </>
  );
}

function totalsOf(word?: string): [sql: string, figures: Figure[]] {
  if (word === undefined) {
    return [
      'SELECT coalesce(sum(count), 0) AS words, count(*) AS distinct_words, count_if(count = 1) AS used_once FROM _words',
      [
        ['words', t('Words')],
        ['distinct_words', t('Different words')],
        ['used_once', t('Used once')],
      ],
    ];
  }
  const uses = `sum(IF(word = ${quoteText(word)}, count, 0))`;
  return [
    `SELECT ${uses} AS uses,\n  100 * ${uses} / sum(count) AS share\nFROM _words`,
    [
      ['uses', t('Times used')],
      ['share', t('Share of all words'), formatPercent],
    ],
  ];
}

export function TextDashboard({ source }: { source: TableInfo }) {
  const split = choice('split', ['words', 'space', 'letters']);
  const filters = filtersOn(['word']);
  const word = filters[0]?.value;
  const counting: Query = { recipe: 'word-count', parameters: { table: source.name, split } };
  const counts = useCounts(counting, LEAD);
  const [sql, figures] = totalsOf(word);
  const totals = useAnswer(counts.error ? undefined : { sql, needs: [{ keep: '_words', query: counting }] }, {
    priority: 1,
  });

  return (
    <>
      <FilterBar filters={filters} labels={{ word: t('Lines with') }}>
        <Select
          bare
          label={t('What counts as a word')}
          value={split}
          options={[
            ['words', t('Words, in any language')],
            ['space', t('Whatever is between spaces')],
            ['letters', t('Runs of A to Z')],
          ]}
          onChange={(split) => adjust({ split })}
        />
        <TopLength usual={USUAL_LENGTH} />
      </FilterBar>
      <Board lead={counts}>
        <Totals answer={totals} figures={figures} />
        {word === undefined ? (
          <Words counts={counts} table="_words" />
        ) : (
          <Lines source={source} word={word} split={split} />
        )}
      </Board>
    </>
  );
}
