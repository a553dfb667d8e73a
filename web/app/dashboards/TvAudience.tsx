import { useMemo } from 'preact/hooks';
import { Chart } from '../charts/Chart.tsx';
import type { Flow, HeatMap } from '../charts/drawing.ts';
import { Segments, Select } from '../controls/fields.tsx';
import { useAnswer } from '../engine/answer.ts';
import { after, MILLISECONDS, toMilliseconds } from '../engine/clock.ts';
import { quoteText, quoteValue } from '../engine/quote.ts';
import { formatDay, formatNumber, formatPercent } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { Panel } from '../panels/Panel.tsx';
import { Ranking, toBars } from '../panels/Ranking.tsx';
import { TimePanel } from '../panels/TimePanel.tsx';
import type { Figure } from '../panels/Totals.tsx';
import { setFilter, toggleFilter } from '../state/filters.ts';
import { adjust, choice, setting } from '../state/link.ts';
import { type Audience, flows, ratings } from './audience.ts';
import { topLength } from './Board.tsx';

const CURVES = 5;
const FLOWS = 12;
/** The priority of ratings by minute, which take longest. */
const BY_MINUTE = -2;

interface Props {
  audience: Audience;
}

export function Ratings({ audience }: Props) {
  const by = choice('ratings', ['channel', 'programme']);
  const { from, to } = audience.time ?? {};
  const per = toMilliseconds(to) - toMilliseconds(from) < MILLISECONDS.day ? 'hour' : 'day';
  const select = ratings(audience, by, per);
  const busiest = useAnswer(select('period', 'GROUP BY period\nORDER BY sum(seconds) DESC, period'));
  const periods = busiest.rows.map(({ period }) => String(period));
  const period = periods.find((period) => period === setting('day')) ?? periods[0];
  const answer = useAnswer(
    busiest.fresh && period
      ? select(
          '*',
          `ORDER BY seconds DESC, ${by}\nLIMIT ${topLength()}`,
          `period = ${quoteValue(period, 'TIMESTAMP')}`,
        )
      : undefined,
    { priority: 1, anchor: busiest.anchor },
  );
  const describe = (start: string) => (per === 'day' ? formatDay(start) : start.slice(0, 16));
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
      {period && (
        <Select
          bare
          label={t(per === 'day' ? 'Day' : 'Hour')}
          value={period}
          options={periods.toSorted().map((start) => [start, describe(start)])}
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
      answer={period ? answer : busiest}
      whole={select('*')}
      controls={controls}
      drawing={toBars([{ title: period && describe(period), rows: answer.rows }], shape)}
    >
      <Ranking rows={answer.rows} {...shape} />
    </Panel>
  );
}

export function MinuteCurves({ audience }: Props) {
  const select = ratings(audience, 'channel', 'minute');
  const leaders = useAnswer(
    select('channel', `GROUP BY channel\nORDER BY sum(seconds) DESC, channel\nLIMIT ${CURVES}`),
    { priority: BY_MINUTE },
  );
  const channels = leaders.rows.map(({ channel }) => String(channel));
  const columns = channels.map(
    (channel, index) => `sum(IF(channel = ${quoteText(channel)}, rating, 0)) AS rating_${index + 1}`,
  );
  const curves = select(
    ['period', ...columns].join(',\n  '),
    'GROUP BY period\nORDER BY period',
    `channel IN (${channels.map(quoteText).join(', ')})`,
  );
  const answer = useAnswer(leaders.fresh && channels.length > 0 ? curves : undefined, {
    anchor: leaders.anchor,
  });
  return (
    <TimePanel
      title={t('Rating by minute')}
      name="tv-ratings-by-minute"
      answer={channels.length > 0 ? answer : leaders}
      whole={select('*')}
      per="minute"
      series={channels.map((channel, index) => [`rating_${index + 1}`, channel])}
      format={formatPercent}
      formatTick={(value) => `${formatNumber(value)}%`}
    />
  );
}

export function HoursHeatMap({ audience }: Props) {
  const select = ratings(audience, 'channel', 'minute', 'hour');
  const answer = useAnswer(
    select("date_trunc('hour', period) AS period, sum(rating) / 60 AS rating", 'GROUP BY 1\nORDER BY 1'),
    { priority: BY_MINUTE },
  );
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

export function ChannelFlow({ audience }: Props) {
  const answer = useAnswer(flows(audience), { limit: FLOWS });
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
