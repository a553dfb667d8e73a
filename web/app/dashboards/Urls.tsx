import type { TableInfo } from 'dropreduce';
import { Button } from '../controls/Button.tsx';
import { openDialog } from '../controls/Dialog.tsx';
import { TextField } from '../controls/fields.tsx';
import { LEAD, useAnswer } from '../engine/answer.ts';
import type { Query } from '../engine/query.ts';
import { filterConditions } from '../engine/quote.ts';
import { t } from '../language/translate.ts';
import { RankingPanel } from '../panels/Ranking.tsx';
import { RowsPanel, useRowsAnswer } from '../panels/RowsPanel.tsx';
import { Totals } from '../panels/Totals.tsx';
import { filtersOn } from '../state/filters.ts';
import { adjust, setting } from '../state/link.ts';
import { DownloadDialog } from '../transfer/DownloadDialog.tsx';
import { Board, TopLength, topLength } from './Board.tsx';
import { FilterBar } from './FilterBar.tsx';
import { narrow } from './scope.ts';

const FILTERABLE = ['domain', 'account', 'ip'];

export function UrlsDashboard({ source }: { source: TableInfo }) {
  const log: Query = { recipe: 'url-log', parameters: { table: source.name, match: setting('match') } };
  const lead = useRowsAnswer(log, LEAD);
  const filters = filtersOn(FILTERABLE);
  const conditions = filterConditions(
    filters,
    FILTERABLE.map((name) => ({ name, type: 'STRING' })),
  );
  const { from, needs } = narrow('_visits', conditions, [{ keep: '_visits', query: log }]);
  const select = (columns: string, rest = ''): Query => ({
    sql: `SELECT ${columns}\nFROM ${from}${rest}`,
    needs,
  });
  const ranking = (column: string) =>
    select(
      `${column}, count(*) AS visits`,
      `\nGROUP BY ${column}\nORDER BY visits DESC, ${column}\nLIMIT ${topLength()}`,
    );

  const totals = useAnswer(
    lead.error
      ? undefined
      : select('count(*) AS visits, count(DISTINCT account) AS accounts, count(DISTINCT domain) AS domains'),
    { priority: 1 },
  );
  const narrowed = useRowsAnswer(filters.length > 0 && !lead.error ? select('*') : undefined, -1);
  const forHive = () =>
    openDialog(
      <DownloadDialog
        name="url-log"
        query={filters.length > 0 ? select('*') : log}
        columns={lead.result?.columns}
        preset={{ format: 'hive', compress: 'bz2' }}
      />,
    );

  return (
    <>
      <FilterBar filters={filters} labels={{ domain: t('Domain'), account: t('Account'), ip: t('Address') }}>
        <TextField
          bare
          type="search"
          label={t('URLs that match')}
          placeholder={t('Match URLs: {example}', { example: 'baidu|sina|qq' })}
          value={setting('match')}
          onChange={(match) => adjust({ match })}
        />
        <TopLength />
        <Button icon="download" kind="primary" onClick={forHive}>
          {t('Download for Hive')}
        </Button>
      </FilterBar>
      <Board lead={lead}>
        <Totals
          answer={totals}
          figures={[
            ['visits', t('Visits')],
            ['accounts', t('Accounts')],
            ['domains', t('Domains')],
          ]}
        />
        <RankingPanel
          title={t('Top domains')}
          width="half"
          query={ranking('domain')}
          column="domain"
          label={t('Domain')}
          figures={[['visits', t('Visits')]]}
        />
        <RankingPanel
          title={t('Top accounts')}
          width="half"
          query={ranking('account')}
          column="account"
          label={t('Account')}
          figures={[['visits', t('Visits')]]}
        />
        <RowsPanel
          title={t('Visits')}
          name="url-log"
          answer={filters.length > 0 ? narrowed : lead}
          filterable={FILTERABLE}
        />
      </Board>
    </>
  );
}
