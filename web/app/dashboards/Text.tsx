import type { TableInfo } from 'dropreduce';
import { Select } from '../controls/fields.tsx';
import { useAnswer } from '../engine/answer.ts';
import type { Query } from '../engine/query.ts';
import { quoteName, quoteText } from '../engine/quote.ts';
import { t } from '../language/translate.ts';
import { Panel } from '../panels/Panel.tsx';
import { Ranking, toBars } from '../panels/Ranking.tsx';
import { QueryRows } from '../panels/RowsPanel.tsx';
import { type Figure, Totals } from '../panels/Totals.tsx';
import { filtersOn } from '../state/filters.ts';
import { adjust, choice } from '../state/link.ts';
import { Board, LEAD, TopLength, topLength } from './Board.tsx';
import { FilterBar } from './FilterBar.tsx';

const LONGEST_RANKING = 100;

function linesWith(table: string, word: string, split: string) {
  const pattern = quoteText(split === 'space' ? '\\S+' : '[A-Za-z]+');
  const words = split === 'words' ? 'words(line)' : `regexp_extract_all(line, ${pattern}, 0)`;
  return `SELECT line FROM ${quoteName(table)}\nWHERE array_contains(${words}, ${quoteText(word)})`;
}

export function TextDashboard({ source }: { source: TableInfo }) {
  const split = choice('split', ['words', 'space', 'letters']);
  const filters = filtersOn(['word']);
  const word = filters[0]?.value;
  const lines = word && linesWith(source.name, word, split);
  const counting: Query = lines
    ? {
        recipe: 'word-count',
        parameters: { table: '_lines', column: 'line', split },
        needs: [{ keep: '_lines', query: { sql: lines } }],
      }
    : { recipe: 'word-count', parameters: { table: source.name, split } };
  const needs = [{ keep: '_words', query: counting }];

  const counts = useAnswer(counting, { priority: LEAD, limit: LONGEST_RANKING });
  const totals = useAnswer(
    counts.error
      ? undefined
      : {
          sql: 'SELECT sum(count) AS words, count(*) AS distinct_words, count_if(count = 1) AS used_once FROM _words',
          needs,
        },
    { priority: 1 },
  );
  const rows = counts.rows.slice(0, topLength(20));
  const shape = { column: 'word', label: t('Word'), figures: [['count', t('Count')]] as [Figure] };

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
        <TopLength usual={20} />
      </FilterBar>
      <Board lead={counts} table={source.name}>
        <Totals
          answer={totals}
          figures={[
            ['words', t('Words')],
            ['distinct_words', t('Different words')],
            ['used_once', t('Used once')],
          ]}
        />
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
          query={{ sql: 'SELECT word, count FROM _words ORDER BY word', needs }}
          filterable={['word']}
        />
        {lines && (
          <QueryRows
            title={t('Lines')}
            name="lines"
            query={{ sql: 'SELECT * FROM _lines', needs: counting.needs }}
          />
        )}
      </Board>
    </>
  );
}
