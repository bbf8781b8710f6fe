import { h } from './dom.js'
import { dateAndTime } from './format.js'
import { colour } from './theme.js'

/** A chart of one figure over time. uPlot must be loaded. It needs no more height than least to show a calm figure. */
export function chart (signal, { title, format, least, steps }) {
  const reading = h('span.muted')
  const area = h('div.plot', { role: 'img' })
  const element = h('figure', h('figcaption', h('strong', title), reading), area)
  let summary = ''
  const axis = { stroke: () => colour('muted'), font: `11px ${getComputedStyle(document.body).fontFamily}`, ticks: { show: false } }
  const plot = new uPlot({
    width: 300,
    height: 130,
    padding: [8, 8, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, sync: { key: 'history' } },
    scales: { y: { range: (_, __, most) => [0, Math.max(most * 1.15, least)] } },
    axes: [
      { ...axis, grid: { show: false }, size: 24, space: 80, values: (_, times, __, ___, step) => times.map(time => timeLabel(time, step)) },
      { ...axis, grid: { stroke: () => colour('line'), width: 1 }, size: 58, space: 30, incrs: steps, values: (_, values) => values.map(format) }
    ],
    series: [{}, { stroke: () => colour('accent'), fill: () => `${colour('accent')}22`, width: 1.5, points: { show: true, size: 4, filter: lonePoints, fill: () => colour('accent') } }],
    hooks: {
      setCursor: [({ cursor: { idx }, data: [times, values] }) => {
        reading.textContent = values?.[idx] == null ? summary : `${format(values[idx])} · ${dateAndTime(times[idx] * 1000)}`
      }]
    }
  }, [[], []], area)
  const sizes = new ResizeObserver(() => area.clientWidth && plot.setSize({ width: area.clientWidth, height: 130 }))
  sizes.observe(area)
  addEventListener('theme', () => plot.redraw(true, true), { signal })
  signal.addEventListener('abort', () => { sizes.disconnect(); plot.destroy() })

  /** times are in seconds. A figure with no value is hidden. */
  function draw (times, values) {
    const known = values.filter(value => value != null)
    element.hidden = !known.length
    if (element.hidden) return
    reading.textContent = summary = `last ${format(known.at(-1))} · peak ${format(Math.max(...known))}`
    area.ariaLabel = `${title}: ${summary}`
    plot.setData([times, values])
  }
  element.hidden = true
  return { element, draw }
}

/** A value between two gaps has no line, so it gets a dot. */
const lonePoints = ({ data: [, values] }) => [...values.keys()].filter(i => values[i] != null && values[i - 1] == null && values[i + 1] == null)

function timeLabel (seconds, step) {
  const parts = step >= 86400 ? { month: 'short', day: 'numeric' } : { hour: '2-digit', minute: '2-digit', second: step < 60 ? '2-digit' : undefined, hourCycle: 'h23' }
  return new Date(seconds * 1000).toLocaleString([], parts)
}
