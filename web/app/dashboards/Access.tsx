import type { TableInfo } from 'dropreduce';
import { Button } from '../controls/Button.tsx';
import { openDialog } from '../controls/Dialog.tsx';
import { Segments, Select } from '../controls/fields.tsx';
import { type Answer, useAnswer } from '../engine/answer.ts';
import { unitFor } from '../engine/clock.ts';
import type { Query } from '../engine/query.ts';
import { filterConditions, quoteName, where } from '../engine/quote.ts';
import { formatBytes, formatCompact, formatNumber } from '../language/format.ts';
import { type Phrase, t } from '../language/translate.ts';
import { binsToBars, Histogram } from '../panels/Histogram.tsx';
import { Panel } from '../panels/Panel.tsx';
import { RankingPanel } from '../panels/Ranking.tsx';
import { QueryRows } from '../panels/RowsPanel.tsx';
import { TimePanel } from '../panels/TimePanel.tsx';
import { Totals } from '../panels/Totals.tsx';
import { filtersOn } from '../state/filters.ts';
import { adjust, choice } from '../state/link.ts';
import { DownloadDialog } from '../transfer/DownloadDialog.tsx';
import { Board, TopLength, topLength } from './Board.tsx';
import { FilterBar } from './FilterBar.tsx';
import { narrow, type Scope, useTotals } from './scope.ts';

const RANKINGS: [column: string, title: Phrase, label: Phrase, condition?: string][] = [
  ['ip', 'Top addresses', 'Address'],
  ['status', 'Statuses', 'Status'],
  ['browser', 'Browsers', 'Browser', 'NOT bot'],
  ['os', 'Systems', 'System'],
  ['browser', 'Robots', 'Robot', 'bot'],
  ['province', 'Provinces', 'Province'],
];

/** The fields that only some logs have. */
const OPTIONAL = ['referer', 'browser', 'os', 'province', 'age'];

const TOTALS = `count(*) AS hits,
  count(DISTINCT ip) AS visitors,
  sum(bytes) AS bytes,
  count_if(status >= 400) AS errors,
  min(time) AS first,
  max(time) AS last,
  ${OPTIONAL.map((column) => `count(${column}) AS with_${column}`).join(',\n  ')}`;

function Traffic({ totals, scope: { table, needs } }: { totals: Answer; scope: Scope }) {
  const [{ first, last } = {}] = totals.rows;
  const unit = unitFor(first, last, 600);
  const per =
    choice('per', ['', 'minute', 'hour', 'day']) || (unit === 'minute' || unit === 'hour' ? unit : 'day');
  const bytes = choice('traffic', ['hits', 'bytes']) === 'bytes';
  const query: Query = { recipe: 'access-traffic', parameters: { table, per }, needs };
  const answer = useAnswer(totals.fresh ? query : undefined, { priority: 1 });
  return (
    <TimePanel
      title={t('Traffic')}
      name="access-traffic"
      answer={answer}
      per={per}
      series={
        bytes
          ? [['bytes', t('Bytes')]]
          : [
              ['hits', t('Hits')],
              ['visitors', t('Visitors')],
              ['errors', t('Errors')],
            ]
      }
      format={bytes ? formatBytes : formatNumber}
      formatTick={bytes ? formatBytes : formatCompact}
      controls={
        <>
          <Segments
            label={t('Show')}
            value={bytes ? 'bytes' : 'hits'}
            options={[
              ['hits', t('Hits')],
              ['bytes', t('Bytes')],
            ]}
            onChange={(traffic) => adjust({ traffic })}
          />
          <Select
            bare
            label={t('Period')}
            value={per}
            options={[
              ['minute', t('By minute')],
              ['hour', t('By hour')],
              ['day', t('By day')],
            ]}
            onChange={(per) => adjust({ per })}
          />
        </>
      }
    />
  );
}

function Ages({ scope: { from, needs } }: { scope: Scope }) {
  const sql = `SELECT age DIV 5 * 5 AS age, count(*) AS hits\nFROM ${from}\nWHERE age IS NOT NULL\nGROUP BY 1\nORDER BY 1\nLIMIT 40`;
  const answer = useAnswer({ sql, needs });
  const bins = answer.rows.map(({ age, hits }) => ({
    label: `${age} – ${Number(age) + 4}`,
    count: Number(hits),
    filter: { column: 'age', from: String(age), to: String(Number(age) + 5) },
  }));
  return (
    <Panel title={t('Ages')} name="ages" width="third" answer={answer} drawing={binsToBars(bins)}>
      <Histogram bins={bins} />
    </Panel>
  );
}

export function AccessDashboard({ source }: { source: TableInfo }) {
  const filters = filtersOn(source.columns.map(({ name }) => name));
  const conditions = filterConditions(filters, source.columns);
  const scope = narrow(source.name, conditions);
  const { table, from, needs } = scope;
  const { whole, totals } = useTotals(source, scope, TOTALS);

  /** Whether the log has this field, as far as is known yet. */
  const has = (column: string) => !OPTIONAL.includes(column) || Number(whole.rows[0]?.[`with_${column}`]) > 0;
  const hitsBy = (column: string, condition?: string): Query => ({
    sql: `SELECT ${column}, count(*) AS hits\nFROM ${from}\nWHERE ${column} IS NOT NULL${condition ? ` AND ${condition}` : ''}\nGROUP BY ${column}\nORDER BY hits DESC, ${column}\nLIMIT ${topLength()}`,
    needs,
  });
  const labels = {
    ...Object.fromEntries(RANKINGS.map(([column, , label]) => [column, t(label)])),
    browser: t('Browser'),
    url: 'URL',
    referer: t('Referrer'),
    age: t('Age'),
    time: t('Time'),
  };
  // The recipe needs columns that `*` leaves out.
  const toClean = {
    view: '_to_clean',
    sql: `SELECT *, _located, _file, _line FROM ${quoteName(source.name)}${where(conditions)}`,
  };
  const clean: Query =
    conditions.length > 0
      ? { recipe: 'access-clean', parameters: { table: toClean.view }, needs: [toClean] }
      : { recipe: 'access-clean', parameters: { table } };

  return (
    <>
      <FilterBar filters={filters} labels={labels} span={totals.rows[0] ?? {}}>
        <TopLength />
        <Button
          icon="clean"
          kind="primary"
          onClick={() => openDialog(<DownloadDialog name="access-clean" query={clean} />)}
        >
          {t('Clean and download')}
        </Button>
      </FilterBar>
      <Board lead={whole}>
        <Totals
          answer={totals}
          figures={[
            ['hits', t('Hits')],
            ['visitors', t('Visitors')],
            ['bytes', t('Bytes sent'), formatBytes],
            ['errors', t('Errors')],
          ]}
        />
        <Traffic totals={totals} scope={scope} />
        <RankingPanel
          title={t('Top URLs')}
          width="half"
          query={{
            recipe: 'access-top',
            parameters: { table, by: 'url', n: topLength() },
            needs,
          }}
          column="url"
          label="URL"
          figures={[
            ['hits', t('Hits')],
            ['visitors', t('Visitors')],
            ['bytes', t('Bytes'), formatBytes],
          ]}
        />
        {has('referer') && (
          <RankingPanel
            title={t('Top referrers')}
            width="half"
            query={hitsBy('referer')}
            column="referer"
            label={t('Referrer')}
            figures={[['hits', t('Hits')]]}
          />
        )}
        {RANKINGS.filter(([column]) => has(column)).map(([column, title, label, condition]) => (
          <RankingPanel
            key={title}
            title={t(title)}
            width="third"
            query={hitsBy(column, condition)}
            column={column}
            label={t(label)}
            figures={[['hits', t('Hits')]]}
          />
        ))}
        {has('age') && <Ages scope={scope} />}
        <QueryRows
          title={t('Requests')}
          name="requests"
          query={{ sql: `SELECT * FROM ${from}`, needs }}
          filterable={['ip', 'method', 'url', 'path', 'status']}
        />
      </Board>
    </>
  );
}
