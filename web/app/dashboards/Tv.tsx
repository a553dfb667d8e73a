import type { TableInfo } from 'dropreduce';
import { useState } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { Segments } from '../controls/fields.tsx';
import { type Answer, LEAD, useAnswer } from '../engine/answer.ts';
import type { Query } from '../engine/query.ts';
import { quoteText, quoteValue, where } from '../engine/quote.ts';
import { formatDay, formatDuration, formatNumber } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { Panel } from '../panels/Panel.tsx';
import { Ranking, toBars } from '../panels/Ranking.tsx';
import { RowsPanel, useRowsAnswer } from '../panels/RowsPanel.tsx';
import { type Figure, Totals } from '../panels/Totals.tsx';
import { filtersOn, toggleFilter } from '../state/filters.ts';
import { adjust, choice } from '../state/link.ts';
import { type Audience, narrowing } from './audience.ts';
import { Board, TopLength, topLength } from './Board.tsx';
import { FilterBar } from './FilterBar.tsx';
import { ChannelFlow, HoursHeatMap, MinuteCurves, Ratings } from './TvAudience.tsx';
import { hasSettings, rankingSettings, ratingSettings, TvSettings, viewingSettings } from './TvSettings.tsx';

const DAYS_AT_A_TIME = 8;

const measure = () => choice('by', ['avg_seconds', 'seconds', 'viewers']);

function DailyTop({ answer }: { answer: Answer }) {
  const [shown, setShown] = useState(DAYS_AT_A_TIME);
  const figures: Record<ReturnType<typeof measure>, Figure> = {
    avg_seconds: ['avg_seconds', t('Average time'), formatDuration],
    seconds: ['seconds', t('Total time'), formatDuration],
    viewers: ['viewers', t('Viewers')],
  };
  const shape = { column: 'programme', label: t('Programme'), figures: [figures[measure()]] as [Figure] };
  const allDays = [...Map.groupBy(answer.rows, ({ date }) => String(date))];
  const days = allDays.slice(0, shown).map(([date, rows]) => ({ date, rows, title: formatDay(date) }));
  return (
    <Panel
      title={t('Top programmes of each day')}
      name="tv-top"
      answer={answer}
      drawing={toBars(days, shape)}
      controls={
        <Segments
          label={t('Rank by')}
          value={measure()}
          options={Object.values(figures).map(([by, label]) => [by, label])}
          onChange={(by) => adjust({ by })}
        />
      }
    >
      <div class="days">
        {days.map(({ date, rows, title }) => (
          <div key={date}>
            <h3>
              <button
                type="button"
                class="link"
                onClick={() => toggleFilter({ column: 'time', value: date })}
              >
                {title}
              </button>
            </h3>
            <Ranking rows={rows} {...shape} />
          </div>
        ))}
      </div>
      {allDays.length > shown && (
        <Button kind="quiet" onClick={() => setShown(shown + 2 * DAYS_AT_A_TIME)}>
          {t('Show more days')}
        </Button>
      )}
    </Panel>
  );
}

function totalsSql({ channel, programme, time }: Audience) {
  const [start, end] = [time?.from, time?.to].map((bound) => bound && quoteValue(bound, 'TIMESTAMP'));
  const conditions = [
    channel && `channel = ${quoteText(channel)}`,
    programme && `programme = ${quoteText(programme)}`,
    time?.value && `date = ${quoteValue(time.value, 'DATE')}`,
    start && `end_time > ${start}`,
    end && `start_time < ${end}`,
  ];
  const seconds =
    start && end
      ? `unix_timestamp(least(end_time, ${end})) - unix_timestamp(greatest(start_time, ${start}))`
      : 'seconds';
  return `SELECT count(DISTINCT box) AS boxes,
  sum(${seconds}) / 3600 AS hours,
  count(*) AS views,
  count(DISTINCT channel) AS channels,
  count(DISTINCT programme) AS programmes,
  min(start_time) AS first,
  max(end_time) AS last
FROM viewing${where(conditions)}`;
}

export function TvDashboard({ source }: { source: TableInfo }) {
  const [settingsOpen, setSettingsOpen] = useState(hasSettings);
  const filters = filtersOn(['channel', 'programme', 'time']);
  const on = (name: string) => filters.find(({ column }) => column === name);
  const audience: Audience = {
    viewing: { table: source.name, ...viewingSettings() },
    rating: ratingSettings(),
    channel: on('channel')?.value,
    programme: on('programme')?.value,
    time: on('time'),
  };
  const shared = { ...audience.viewing, ...narrowing(audience) };

  const programmesQuery: Query = { recipe: 'tv-programmes', parameters: shared };
  const topQuery: Query = {
    recipe: 'tv-top',
    parameters: { ...shared, ...rankingSettings(), n: topLength(), by: measure() },
  };
  const top = useAnswer(topQuery, { priority: LEAD });
  const programmes = useRowsAnswer(top.error ? undefined : programmesQuery, -1);
  // `viewing` has the settings of the last TV recipe, so one with these settings runs first.
  const totals = useAnswer(
    top.error
      ? undefined
      : {
          sql: totalsSql(audience),
          needs: [{ keep: '_top', query: topQuery }],
        },
    { priority: 1 },
  );

  return (
    <>
      <FilterBar
        filters={filters}
        labels={{ channel: t('Channel'), programme: t('Programme'), time: t('Time') }}
        span={totals.rows[0] ?? {}}
      >
        <TopLength />
        <Button icon="settings" expanded={settingsOpen} onClick={() => setSettingsOpen(!settingsOpen)}>
          {t('Settings')}
        </Button>
      </FilterBar>
      {settingsOpen && <TvSettings />}
      <Board lead={top}>
        <Totals
          answer={totals}
          figures={[
            ['boxes', t('Boxes')],
            [
              'hours',
              t('Hours watched'),
              (hours) => formatNumber(Number(hours) < 100 ? (hours ?? 0) : Math.round(Number(hours))),
            ],
            ['views', t('Views')],
            ['channels', t('Channels')],
            ['programmes', t('Programmes')],
          ]}
        />
        <DailyTop answer={top} />
        <MinuteCurves audience={audience} />
        <Ratings audience={audience} />
        <HoursHeatMap audience={audience} />
        <ChannelFlow audience={audience} />
        <RowsPanel
          title={t('All programmes')}
          name="tv-programmes"
          width="half"
          answer={programmes}
          filterable={['programme']}
        />
      </Board>
    </>
  );
}
