// The charts and incidents of the overview.
import { read } from '../lib/api.js'
import { chart } from '../lib/chart.js'
import { fill, h, sync } from '../lib/dom.js'
import { ago, bytes, now, tickOf } from '../lib/format.js'
import { onNews } from '../lib/news.js'
import { load } from '../lib/vendor.js'
import { card, choice, live } from '../lib/widgets.js'

const powersOfTwo = Array.from({ length: 30 }, (_, i) => 2 ** (i + 16))
const figures = {
  tick: { title: 'Tick time', format: ms => `${+ms.toFixed(1)} ms`, least: 10 },
  players: { title: 'Players', format: String, least: 4, steps: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000] },
  cpu: { title: 'CPU, of one core', format: cores => `${Math.round(cores * 100)}%`, least: 0.2 },
  heap: { title: 'Heap', format: bytes, least: 1, steps: powersOfTwo },
  memory: { title: 'Memory', format: bytes, least: 1, steps: powersOfTwo },
  disk: { title: 'Free disk', format: bytes, least: 1, steps: powersOfTwo }
}
const periods = { live: 'Live', '1h': '1 h', '24h': '24 h', '7d': '7 d', '30d': '30 d' }
const toneOfIncident = { crash: 'bad', freeze: 'bad', 'failed backup': 'bad', 'lag spike': 'warn', start: 'good' }

/** What this page has seen of the last minutes, which the history knows only by the minute. */
const recent = []
const recentSeconds = 300
let period

export function historyCards (signal) {
  const [plots, chooser, incidents, nothing] = [h('div.plots'), h('div'), h('ul.rows'), h('p.muted', { hidden: true }, 'Nothing is recorded for this period yet.')]
  let charts

  function draw (times, valuesOf) {
    for (const [name, one] of charts) one.draw(times, valuesOf(name) ?? [])
    nothing.hidden = charts.some(([, one]) => !one.element.hidden)
  }

  function drawRecent () {
    if (period !== 'live' || !charts || !recent.length) return
    // The chart is a minute wide from the start, so that it fills and does not stretch.
    const samples = [...recent, { time: Math.max(recent[0].time + 60, recent.at(-1).time + 1) }]
    draw(samples.map(sample => sample.time), name => samples.map(sample => sample[name] ?? null))
  }

  const refresh = live(signal, 60_000, async () => {
    const since = !period || period === 'live' ? '24h' : period
    const [past] = await Promise.all([read('server_history', { since }, signal), load('uplot')])
    signal.throwIfAborted()
    if (!charts) {
      period ??= past.Figures.disk.filter(value => value != null).length > 15 ? '24h' : 'live'
      charts = Object.entries(figures).map(([name, figure]) => [name, chart(signal, figure)])
      fill(plots, charts.map(([, one]) => one.element))
      fill(chooser, choice('Period', periods, period, chosen => { period = chosen; refresh() }))
    }
    if (period === 'live') drawRecent()
    else draw(past.Times, name => past.Figures[name])
    sync(incidents, past.Incidents?.length ? past.Incidents.slice(-6).reverse() : [null], drawIncident)
  })
  onNews(signal, ({ Latest }) => Latest, refresh)

  function note (status) {
    const time = now() / 1000
    if (time - recent.at(-1)?.time > 10) recent.push({ time: time - 1 }) // A gap, for the time in which nobody looked.
    recent.push({
      time, tick: tickOf(status), players: status.State === 'running' ? status.Online.Count : null,
      cpu: status.Usage?.CPU, heap: status.Heap?.Used, memory: status.Heap ? null : status.Usage?.Memory
    })
    while (recent[0].time < time - recentSeconds) recent.shift()
    drawRecent()
  }

  return { charts: card(['History', chooser], refresh.slot, nothing, plots), incidents: card('Lately', incidents), note }
}

function drawIncident (incident) {
  if (!incident) return h('li.muted', 'No starts, crashes, backups or lag spikes.')
  return h('li.top', h(`span.dot.${toneOfIncident[incident.kind] ?? 'idle'}`), h('span.grow', incident.text), h('span.muted.nowrap', ago(incident.time)))
}
