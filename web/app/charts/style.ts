/** The style sheet's colours, for the theme that is on. */
export function palette() {
  const style = getComputedStyle(document.documentElement);
  const color = (name: string) => style.getPropertyValue(`--${name}`).trim();
  return {
    surface: color('surface'),
    text: color('text'),
    muted: color('muted'),
    line: color('line'),
    tint: color('tint'),
    series: [1, 2, 3, 4, 5, 6].map((index) => color(`series-${index}`)),
    font: style.fontFamily,
  };
}
export type Palette = ReturnType<typeof palette>;

/** Built as elements: the library would take a string for HTML. */
export function tooltip(title: string, lines: { label: string; value: string; color?: string }[]) {
  const element = (tag: string, ...children: (Node | string)[]) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const rows = lines.map(({ label, value, color }) => {
    const swatch = element('i');
    swatch.style.background = color ?? '';
    return element('div', color ? swatch : '', element('span', label), element('b', value));
  });
  return element('div', element('p', title), ...rows);
}

export const axes = ({ muted, line }: Palette) => ({
  axisLabel: { color: muted, hideOverlap: true },
  axisLine: { lineStyle: { color: line } },
  axisTick: { show: false },
  splitLine: { lineStyle: { color: line } },
});
