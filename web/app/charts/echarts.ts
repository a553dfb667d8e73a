// The chart library, with only the parts in use. This module loads on demand.

import { BarChart, HeatmapChart, LineChart, SankeyChart } from 'echarts/charts';
import {
  BrushComponent,
  DataZoomSliderComponent,
  GridComponent,
  LegendScrollComponent,
  TitleComponent,
  ToolboxComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
} from 'echarts/components';
import { init, use } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';
import type { ChartEvents, Drawing } from './drawing.ts';
import { BAR_GROUPS_ACROSS, barGroupHeight, toOption } from './options.ts';
import { palette } from './style.ts';

use([
  BarChart,
  HeatmapChart,
  LineChart,
  SankeyChart,
  BrushComponent,
  DataZoomSliderComponent,
  GridComponent,
  LegendScrollComponent,
  TitleComponent,
  ToolboxComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
  CanvasRenderer,
]);

export function mount(element: HTMLElement) {
  const chart = init(element);
  // A view that is out of sight has no size.
  const sizes = new ResizeObserver(() => {
    const { clientWidth, clientHeight } = element;
    if (clientWidth > 0 && (clientWidth !== chart.getWidth() || clientHeight !== chart.getHeight()))
      chart.resize();
  });
  sizes.observe(element);

  function listenForDrags(step: number, onRange: NonNullable<ChartEvents['onRange']>) {
    // Taking up the brush lays the chart out again, so it waits for a mouse. A finger has to scroll the page.
    element.onpointermove = ({ pointerType }) => {
      if (pointerType !== 'mouse') return;
      element.onpointermove = null;
      chart.dispatchAction({ type: 'takeGlobalCursor', key: 'brush', brushOption: { brushType: 'lineX' } });
    };
    chart.on('brushEnd', (event) => {
      const [from, to] = (event as { areas: { coordRange: number[] }[] }).areas[0]?.coordRange ?? [];
      chart.dispatchAction({ type: 'brush', areas: [] });
      if (from !== undefined && to !== undefined && to > from) {
        onRange(Math.round(from / step) * step, (Math.round(to / step) + 1) * step);
      }
    });
  }

  return {
    draw(drawing: Drawing, { onPick, onRange }: ChartEvents) {
      chart.setOption(toOption(drawing), { notMerge: true });
      chart.off('click').off('brushEnd');
      chart.on('click', ({ name, dataType }) => void (dataType !== 'edge' && onPick?.(name)));
      if (drawing.kind === 'timeline' && onRange) listenForDrags(drawing.step, onRange);
    },
    dispose() {
      sizes.disconnect();
      chart.dispose();
    },
  };
}

export async function toImage(title: string, drawing: Drawing): Promise<Blob> {
  const [width, margin, heading, scale] = [1100, 24, 64, 2];
  const height =
    drawing.kind === 'bars'
      ? barGroupHeight(drawing) * Math.ceil(drawing.groups.length / BAR_GROUPS_ACROSS)
      : 480;
  const chart = init(document.createElement('div'), null, { width, height, devicePixelRatio: scale });
  chart.setOption({ ...toOption(drawing), dataZoom: [] });

  const image = new OffscreenCanvas((width + 2 * margin) * scale, (height + heading + margin) * scale);
  const context = image.getContext('2d') as OffscreenCanvasRenderingContext2D;
  const { surface, text, font } = palette();
  context.fillStyle = surface;
  context.fillRect(0, 0, image.width, image.height);
  context.scale(scale, scale);
  context.fillStyle = text;
  context.font = `600 18px ${font}`;
  context.fillText(title, margin, 40);
  context.drawImage(chart.renderToCanvas({ pixelRatio: scale }), margin, heading, width, height);
  chart.dispose();
  return image.convertToBlob();
}
