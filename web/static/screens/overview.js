import { call, read } from '../lib/api.js'
import { fill, h, sync, update } from '../lib/dom.js'
import { ago, bytes, capital, since, tickOf, words } from '../lib/format.js'
import { icon } from '../lib/icons.js'
import { news, onNews } from '../lib/news.js'
import { turns } from '../lib/poll.js'
import { button, card, code, confirm, live, pill, stat } from '../lib/widgets.js'

export function show (root, signal) {
  const [verdict, controls, problems, findings, stats, players, view] = ['div', 'div.actions', 'div', 'div.stack', 'div.stats', 'ul.rows', 'div'].map(tag => h(tag))
  const columns = h('div.columns')
  const body = h('div.stack', { hidden: true },
    h('section.card.verdict', h('div.spread', verdict, controls), problems, findings),
    stats, columns)
  const nextView = turns(signal)
  let diagnosed, past

  const refresh = live(signal, 2000, async loaded => {
    const [status, bots] = await Promise.all([read('server_status', {}, signal), read('list_bots', {}, signal)])
    const { State, Level, Asleep, Detail, Software, Started, NextStart, Problems, LastExit, LastLines, StartLines, WhitelistEmpty } = status
    const isDown = !['running', 'starting', 'stopping'].includes(State)
    update(verdict, { State, Level, Asleep, Detail, Software, Started, NextStart }, drawVerdict)
    update(problems, { Problems, WhitelistEmpty, LastExit: isDown && Level !== 'unhealthy' && LastExit, lines: StartLines || (isDown && LastLines) }, drawProblems)
    sync(controls, news.CanControl ? actionsFor(status) : [], action => control(action, refresh))
    sync(stats, statsOf(status), ([label, value, remark]) => stat(label, timed(value), timed(remark)))
    const people = (status.Online.Players ?? []).map(player => ({ ...player, bot: bots.some(bot => bot.position && bot.name === player.Name) }))
    sync(players, people.length ? people : [null], drawPlayer)
    if (body.hidden) loaded()
    body.hidden = false

    // The charts and the bot's view are fetched only now, so that the verdict does not wait for them.
    const [{ historyCards }, { eyes }] = await Promise.all([import('./history.js'), import('../lib/eyes.js')])
    signal.throwIfAborted()
    if (!past) {
      past = historyCards(signal)
      fill(columns, past.charts, h('div.stack', view, card('Players', players), past.incidents))
    }
    const watched = bots.find(bot => bot.position)?.name
    if (!watched) nextView()
    sync(view, watched ? [watched] : [], name => h('a.card.preview', { href: `#/bots/${name}` }, eyes(nextView(), name, 1000), h('span', `What ${name} sees`)))
    past.note(status)

    // A diagnosis reads the whole log, so it is made only when the trouble is new.
    const trouble = Level === 'healthy' ? '' : JSON.stringify([State, Started, Problems.map(problem => problem.Condition)])
    if (trouble === diagnosed) return
    fill(findings, trouble && (await read('server_diagnose', {}, signal)).slice(0, 3).map(drawFinding))
    diagnosed = trouble
  })
  onNews(signal, ({ Latest }) => Latest, refresh)
  root.append(refresh.slot, body)
}

function drawVerdict ({ State, Level, Asleep, Detail, Software, Started, NextStart }) {
  const running = State === 'running'
  const tone = { unhealthy: 'bad', degraded: 'warn' }[Level] ?? (running ? 'good' : 'idle')
  const title = Asleep ? 'Asleep' : !running ? capital(State) : { healthy: 'Running well', degraded: 'Needs attention', unhealthy: 'Not responding' }[Level]
  const facts = [Software, running && Started && ['up ', since(Started)], Detail, NextStart && ['next start ', ago(NextStart)]].filter(Boolean)
  return h('div.headline', h(`span.disc.${tone}`, icon(tone)), h('div', h('h2', title), h('p.muted', facts.map((fact, i) => [i > 0 && ' · ', fact]))))
}

function drawProblems ({ Problems, WhitelistEmpty, LastExit, lines }) {
  return h('div.stack',
    Problems?.map(problem => h('p', pill('warn', words(problem.Condition)), ' ', problem.Text)),
    WhitelistEmpty && h('p', pill('warn', 'Whitelist'), ' It is on and empty, so every player is turned away. In the console, “whitelist add NAME” lets one in.'),
    LastExit && h('p', `Last exit: ${LastExit}.`),
    lines && h('details', h('summary', 'What it last printed'), code(lines)))
}

const drawFinding = ({ Cause, Next, Evidence }) => h('div.finding', h('p', h('strong', 'Cause: '), Cause), h('p', h('strong', 'Next step: '), Next), Evidence && code(Evidence))

function actionsFor ({ State, Level, Asleep, NextStart }) {
  if (State === 'stopping') return ['kill']
  if (State === 'starting') return ['stop']
  if (State === 'running') return Level === 'unhealthy' ? ['restart', 'stop', 'kill'] : ['restart', 'stop']
  return Asleep || NextStart ? ['start', 'stop'] : ['start']
}

function control (action, refresh) {
  const warning = action === 'kill' ? 'Nothing is saved: what has happened since the last save is lost.' : 'The world is saved, and the players are disconnected.'
  return button(capital(action), action === 'start' ? 'primary' : '', async () => {
    if (action !== 'start' && !await confirm(`${capital(action)} the server?`, warning, capital(action))) return
    setTimeout(refresh, 200)
    await call('server_control', { action })
    refresh()
  })
}

/** A figure is text, or {before, time} for one that counts on by itself. */
const timed = figure => figure?.time ? [figure.before, ago(figure.time)] : figure

function statsOf (status) {
  const { State, Online, Ticks, Heap, Usage, LastBackup, NextBackup } = status
  const [running, tick] = [State === 'running', tickOf(status)]
  return [
    ['Players', running ? String(Online.Count) : '–', Online.Max ? `of ${Online.Max}` : 'online'],
    ['Tick time', tick == null ? '–' : `${tick.toFixed(1)} ms`, `of ${Ticks?.Budget ?? 50} ms allowed`],
    Heap ? ['Heap', bytes(Heap.Used), `of ${bytes(Heap.Max)}`] : ['Memory', Usage ? bytes(Usage.Memory) : '–', 'resident'],
    ['Last backup', LastBackup ? { time: LastBackup } : 'None yet', NextBackup ? { before: 'next ', time: NextBackup } : 'none is scheduled']
  ]
}

function drawPlayer (player) {
  if (!player) return h('li.muted', 'Nobody is online.')
  const joined = !player.Joined.startsWith('0001') && since(player.Joined)
  return h('li', h('span.avatar', { ariaHidden: 'true' }, [...player.Name][0]), h('span.grow', player.Name, ' ', player.bot && pill('idle', 'bot')), h('span.muted', joined))
}
