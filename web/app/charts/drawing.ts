import type { Value } from 'dropreduce';

export type Formatter = (value?: Value) => string;

export interface Bars {
  kind: 'bars';
  /** Side by side, each under its title. */
  groups: { title?: string; bars: [label: string, value: number][] }[];
  upright?: boolean;
  format: Formatter;
}

export interface Timeline {
  kind: 'timeline';
  /** The milliseconds between periods. A period with no point is zero. */
  step: number;
  times: number[];
  series: { name: string; values: number[] }[];
  format: Formatter;
  /** For the axis, which has less room. */
  formatTick: Formatter;
}

export interface HeatMap {
  kind: 'heat';
  cells: [hour: string, value: number][];
  format: Formatter;
}

export interface Flow {
  kind: 'flow';
  links: { from: string; to: string; value: number }[];
  format: Formatter;
}

/** A chart as plain data, so that dashboards need not load the library that draws it. */
export type Drawing = Bars | Timeline | HeatMap | Flow;

export interface ChartEvents {
  /** A click on a heat map's hour, or on a flow's end. */
  onPick?: (name: string) => void;
  /** A drag over a timeline, from its first period's start to its last one's end. */
  onRange?: (from: number, to: number) => void;
}
