import type { EChartsOption } from 'echarts';
import { toTimestamp } from '../engine/clock.ts';
import { formatDay } from '../language/format.ts';
import { theme } from '../state/preferences.ts';
import type { Bars, Drawing, Flow, HeatMap, Timeline } from './drawing.ts';
import { axes, type Palette, palette, tooltip } from './style.ts';

export const BAR_GROUPS_ACROSS = 2;
export const barGroupHeight = ({ groups, upright }: Bars) =>
  upright ? 360 : 60 + 26 * Math.max(1, ...groups.map(({ bars }) => bars.length));

function bars(drawing: Bars, colors: Palette): EChartsOption {
  const { groups, upright, format } = drawing;
  const across = Math.min(groups.length, BAR_GROUPS_ACROSS);
  const height = barGroupHeight(drawing);
  const place = (index: number) => ({
    left: `${2 + ((index % across) * 100) / across}%`,
    top: Math.floor(index / across) * height,
  });
  const names = groups.map((group, gridIndex) => ({
    ...axes(colors),
    type: 'category' as const,
    gridIndex,
    inverse: !upright,
    data: group.bars.map(([label]) => label),
    axisLabel: { color: colors.text, width: 360 / across, overflow: 'truncate' as const },
  }));
  const values = groups.map((_, gridIndex) => ({
    ...axes(colors),
    type: 'value' as const,
    gridIndex,
    show: !!upright,
  }));
  return {
    title: groups.map(({ title }, index) => ({
      ...place(index),
      text: title,
      textStyle: { color: colors.muted, fontSize: 13 },
    })),
    grid: groups.map((_, index) => ({
      left: place(index).left,
      top: place(index).top + 28,
      width: `${100 / across - (upright ? 4 : 10)}%`,
      height: height - 44,
      outerBoundsMode: 'same',
    })),
    xAxis: upright ? names : values,
    yAxis: upright ? values : names,
    series: groups.map((group, index) => ({
      type: 'bar',
      xAxisIndex: index,
      yAxisIndex: index,
      color: colors.series[0],
      data: group.bars.map(([, value]) => value),
      label: {
        show: !upright,
        position: 'right',
        color: colors.muted,
        formatter: ({ value }) => format(value as number),
      },
    })),
  };
}

/** Times and values in turn, with zeros around each gap: a line across it would suggest activity. */
function toPoints(times: number[], values: number[], step: number) {
  const points: number[] = [];
  times.forEach((time, index) => {
    const next = times[index + 1] ?? time;
    points.push(time, values[index] ?? 0);
    if (next - time > step) points.push(time + step, 0);
    if (next - time > 2 * step) points.push(next - step, 0);
  });
  // The library takes this in far faster than pairs, though its types do not say that it can.
  return new Float64Array(points) as unknown as number[];
}

function timeline({ times, series, step, format, formatTick }: Timeline, colors: Palette): EChartsOption {
  const clock = '{HH}:{mm}';
  const day = '{MM}-{dd}';
  return {
    grid: { left: 4, right: 16, top: 36, bottom: 44, outerBoundsMode: 'same' },
    legend: {
      type: 'scroll',
      top: 0,
      left: 0,
      icon: 'roundRect',
      itemWidth: 12,
      itemHeight: 4,
      textStyle: { color: colors.text },
      pageTextStyle: { color: colors.muted },
    },
    tooltip: {
      trigger: 'axis',
      formatter: (hovered) => {
        // Each line is thinned out on its own, so only some of them have a point here.
        const [time = 0] = ([hovered].flat()[0]?.value ?? []) as number[];
        const at = times.indexOf(time);
        const lines = series.map(({ name, values }, index) => ({
          label: name,
          value: format(values[at] ?? 0),
          color: colors.series[index],
        }));
        return tooltip(toTimestamp(time).slice(0, 16), lines);
      },
    },
    xAxis: {
      ...axes(colors),
      type: 'time',
      minInterval: step,
      splitLine: { show: false },
      axisLabel: {
        ...axes(colors).axisLabel,
        formatter: { year: '{yyyy}', month: day, day, hour: clock, minute: clock, second: clock },
      },
    },
    yAxis: {
      ...axes(colors),
      type: 'value',
      splitNumber: 4,
      minInterval: series.every(({ values }) => values.every(Number.isInteger)) ? 1 : 0,
      axisLabel: { color: colors.muted, formatter: (value: number) => formatTick(value) },
    },
    dataZoom: {
      type: 'slider',
      height: 22,
      bottom: 8,
      left: 8,
      right: 16,
      brushSelect: false,
      showDetail: false,
      borderColor: colors.line,
      backgroundColor: 'transparent',
      fillerColor: `${colors.series[0]}18`,
    },
    brush: {
      xAxisIndex: 0,
      toolbox: [],
      brushStyle: { color: `${colors.series[0]}30`, borderWidth: 0 },
      outOfBrush: { colorAlpha: 1 },
    },
    toolbox: { show: false },
    series: series.map(({ name, values }, index) => ({
      type: 'line',
      name,
      dimensions: ['time', 'value'],
      data: toPoints(times, values, step),
      showSymbol: times.length < 3,
      symbol: 'circle',
      sampling: 'lttb',
      lineStyle: { width: times.length > 1000 ? 1.2 : 2 },
      areaStyle: index === 0 && series.length < 4 ? { opacity: 0.08 } : undefined,
      emphasis: { disabled: true },
    })),
  };
}

function heatMap({ cells, format }: HeatMap, colors: Palette): EChartsOption {
  const days = [...new Set(cells.map(([hour]) => hour.slice(0, 10)))];
  const hours = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, '0'));
  const category = {
    ...axes(colors),
    type: 'category' as const,
    axisLine: { show: false },
    splitLine: { show: false },
  };
  const highest = cells.reduce((most, [, value]) => Math.max(most, value), 0);
  return {
    // A day or two do not stretch to fill the chart.
    grid: {
      left: 4,
      right: 4,
      top: 4,
      ...(days.length < 5 ? { height: 24 + 52 * days.length } : { bottom: 36 }),
      outerBoundsMode: 'same',
    },
    tooltip: {
      formatter: (hovered) => {
        const [hour = '', value] = cells[[hovered].flat()[0]?.dataIndex ?? 0] ?? [];
        return tooltip(formatDay(hour), [{ label: hour.slice(11, 16), value: format(value) }]);
      },
    },
    xAxis: { ...category, data: hours },
    yAxis: { ...category, inverse: true, data: days.map((date) => formatDay(date).slice(5)) },
    visualMap: {
      min: 0,
      max: highest,
      orient: 'horizontal',
      right: 0,
      bottom: 0,
      itemWidth: 8,
      itemHeight: 120,
      hoverLink: false,
      text: [format(highest), '0'],
      textStyle: { color: colors.muted },
      inRange: { color: [colors.tint, colors.series[0] ?? ''] },
    },
    series: {
      type: 'heatmap',
      data: cells.map(([hour, value]) => ({
        name: hour,
        value: [Number(hour.slice(11, 13)), days.indexOf(hour.slice(0, 10)), value],
      })),
      itemStyle: { borderColor: colors.surface, borderWidth: 2, borderRadius: 4 },
    },
  };
}

function flow({ links, format }: Flow, colors: Palette): EChartsOption {
  const names = [...new Set(links.flatMap(({ from, to }) => [from, to]))];
  // A name stands on both sides, since the diagram cannot have cycles.
  const side = (end: 'from' | 'to') =>
    [...new Set(links.map((link) => link[end]))].map((name) => ({
      id: `${end} ${name}`,
      name,
      itemStyle: { color: colors.series[names.indexOf(name) % colors.series.length] },
      label: { position: end === 'from' ? ('right' as const) : ('left' as const) },
    }));
  return {
    tooltip: {
      formatter: (hovered) => {
        const { dataType, dataIndex = 0, name = '', value } = [hovered].flat()[0] ?? {};
        const link = dataType === 'edge' ? links[dataIndex] : undefined;
        return tooltip(link ? `${link.from} → ${link.to}` : name, [
          { label: '', value: format(value as number) },
        ]);
      },
    },
    series: {
      type: 'sankey',
      left: 0,
      right: 0,
      top: 8,
      bottom: 8,
      nodeWidth: 8,
      nodeGap: 10,
      draggable: false,
      data: [...side('from'), ...side('to')],
      links: links.map(({ from, to, value }) => ({ source: `from ${from}`, target: `to ${to}`, value })),
      label: { color: colors.text, width: 150, overflow: 'truncate', formatter: ({ name }) => name },
      lineStyle: { color: 'source', opacity: 0.22 },
      emphasis: { focus: 'adjacency' },
    },
  };
}

function particular(drawing: Drawing, colors: Palette) {
  switch (drawing.kind) {
    case 'bars':
      return bars(drawing, colors);
    case 'timeline':
      return timeline(drawing, colors);
    case 'heat':
      return heatMap(drawing, colors);
    case 'flow':
      return flow(drawing, colors);
  }
}

export function toOption(drawing: Drawing): EChartsOption {
  const colors = palette();
  const option = particular(drawing, colors);
  return {
    ...option,
    animation: false,
    useUTC: true,
    darkMode: theme.value === 'dark',
    color: colors.series,
    textStyle: { fontFamily: colors.font },
    tooltip: {
      ...option.tooltip,
      confine: true,
      className: 'tooltip',
      backgroundColor: colors.surface,
      borderColor: colors.line,
      textStyle: { color: colors.text, fontSize: 12 },
    },
  };
}
