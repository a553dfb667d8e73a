import { useMemo } from 'preact/hooks';
import { Chart } from '../charts/Chart.tsx';
import type { Flow, HeatMap } from '../charts/drawing.ts';
import { Segments, Select } from '../controls/fields.tsx';
import { useAnswer } from '../engine/answer.ts';
import { after } from '../engine/clock.ts';
import type { Parameters, Query } from '../engine/query.ts';
import { quoteText, quoteValue } from '../engine/quote.ts';
import { formatDay, formatNumber, formatPercent } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { Panel } from '../panels/Panel.tsx';
import { Ranking, toBars } from '../panels/Ranking.tsx';
import { TimePanel } from '../panels/TimePanel.tsx';
import type { Figure } from '../panels/Totals.tsx';
import { setFilter, toggleFilter } from '../state/filters.ts';
import { adjust, choice, setting } from '../state/link.ts';
import { topLength } from './Board.tsx';
import { ratingSettings } from './TvSettings.tsx';

const CURVES = 5;
const FLOWS = 12;

interface Props {
  /** The parameters that all of the dashboard's recipes share. */
  shared: Parameters;
}

function ratings(shared: Parameters, by: string, per: string) {
  const query: Query = { recipe: 'tv-ratings', parameters: { ...shared, ...ratingSettings(), by, per } };
  return { keep: `_${by}_${per}`, query };
}

export function Ratings({ shared }: Props) {
  const by = choice('ratings', ['channel', 'programme']);
  const daily = ratings(shared, by, 'day');
  const days = useAnswer({
    sql: `SELECT period FROM ${daily.keep} GROUP BY period ORDER BY sum(seconds) DESC, period`,
    needs: [daily],
  });
  const periods = days.rows.map(({ period }) => String(period));
  const day = periods.find((period) => period === setting('day')) ?? periods[0];
  const answer = useAnswer(
    days.fresh && day
      ? {
          sql: `SELECT * FROM ${daily.keep}\nWHERE period = ${quoteValue(day, 'TIMESTAMP')}\nORDER BY seconds DESC, ${by}\nLIMIT ${topLength()}`,
          needs: [daily],
        }
      : undefined,
    { priority: 1 },
  );
  const column = answer.result?.columns[1]?.name ?? by;
  const figures: [Figure, ...Figure[]] = [
    ['rating', t('Rating'), formatPercent],
    ['reach_pct', t('Reach'), formatPercent],
    ['share', t('Share'), formatPercent],
  ];
  const shape = { column, label: t(column === 'channel' ? 'Channel' : 'Programme'), figures };
  const controls = (
    <>
      <Segments
        label={t('Ratings of')}
        value={by}
        options={[
          ['channel', t('Channels')],
          ['programme', t('Programmes')],
        ]}
        onChange={(ratings) => adjust({ ratings })}
      />
      {day && (
        <Select
          bare
          label={t('Day')}
          value={day}
          options={periods.toSorted().map((period) => [period, formatDay(period)])}
          onChange={(day) => adjust({ day })}
        />
      )}
    </>
  );
  return (
    <Panel
      title={t('Ratings')}
      name="tv-ratings"
      width="half"
      answer={day ? answer : days}
      whole={daily.query}
      controls={controls}
      drawing={toBars([{ title: day && formatDay(day), rows: answer.rows }], shape)}
    >
      <Ranking rows={answer.rows} {...shape} />
    </Panel>
  );
}

export function MinuteCurves({ shared }: Props) {
  const leaders = useAnswer({
    sql: `SELECT channel FROM _channel_day GROUP BY channel ORDER BY sum(seconds) DESC, channel LIMIT ${CURVES}`,
    needs: [ratings(shared, 'channel', 'day')],
  });
  const channels = leaders.rows.map(({ channel }) => String(channel));
  const columns = channels.map(
    (channel, index) =>
      `sum(CASE WHEN channel = ${quoteText(channel)} THEN rating ELSE 0 END) AS rating_${index + 1}`,
  );
  const minutes = ratings({ ...shared, channel: channels.join('\n') }, 'channel', 'minute');
  const answer = useAnswer(
    leaders.fresh && channels.length > 0
      ? {
          sql: `SELECT period,\n  ${columns.join(',\n  ')}\nFROM ${minutes.keep}\nGROUP BY period\nORDER BY period`,
          needs: [minutes],
        }
      : undefined,
    { priority: -2 },
  );
  return (
    <TimePanel
      title={t('Rating by minute')}
      name="tv-ratings-by-minute"
      answer={channels.length > 0 ? answer : leaders}
      whole={ratings(shared, 'channel', 'minute').query}
      per="minute"
      series={channels.map((channel, index) => [`rating_${index + 1}`, channel])}
      format={formatPercent}
      formatTick={(value) => `${formatNumber(value)}%`}
    />
  );
}

export function HoursHeatMap({ shared }: Props) {
  const answer = useAnswer({
    sql: 'SELECT period, sum(rating) AS rating FROM _channel_hour GROUP BY period ORDER BY period',
    needs: [ratings(shared, 'channel', 'hour')],
  });
  const drawing = useMemo<HeatMap>(
    () => ({
      kind: 'heat',
      cells: answer.rows.map(({ period, rating }) => [String(period), Number(rating)]),
      format: formatPercent,
    }),
    [answer.rows],
  );
  const title = t('Rating by day and hour');
  return (
    <Panel title={title} name="tv-hours" width="half" answer={answer} drawing={drawing}>
      <Chart
        label={title}
        drawing={drawing}
        onPick={(from) => setFilter({ column: 'time', from, to: after(from, 'hour') })}
      />
    </Panel>
  );
}

export function ChannelFlow({ shared }: Props) {
  const answer = useAnswer({ recipe: 'tv-flow', parameters: shared }, { limit: FLOWS });
  const drawing = useMemo<Flow>(
    () => ({
      kind: 'flow',
      links: answer.rows.map((row) => ({
        from: String(row.from_channel),
        to: String(row.to_channel),
        value: Number(row.switches),
      })),
      format: (value) => t('{n} switch|{n} switches', { n: Number(value) }),
    }),
    [answer.rows],
  );
  const title = t('Channel flow');
  return (
    <Panel
      title={title}
      note={t('The commonest switches, from left to right')}
      name="tv-flow"
      width="half"
      answer={answer}
      drawing={drawing}
    >
      <Chart label={title} drawing={drawing} onPick={(value) => toggleFilter({ column: 'channel', value })} />
    </Panel>
  );
}
