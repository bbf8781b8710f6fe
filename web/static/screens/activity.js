import { call, read } from '../lib/api.js'
import { h, sync } from '../lib/dom.js'
import { clock, unquoted, withDays } from '../lib/format.js'
import { onNews } from '../lib/news.js'
import { button, choice, confirm, diff, empty, live, pill, select, toast } from '../lib/widgets.js'

const toneOfResult = { ok: 'good', approved: 'good', waiting: 'warn', error: 'bad', refused: 'bad' }
const mostEntries = 2000

export function show (root, signal) {
  let [entries, limit, profile, shown] = [[], 200, '', 'all']
  const list = h('ol.timeline')
  const profiles = select('Profile', [], chosen => { profile = chosen; draw() })
  const older = button('Show older', '', () => { limit = Math.min(limit * 3, mostEntries); refresh() })
  older.hidden = true

  function draw () {
    const names = [...new Set([profile, ...entries.map(entry => entry.profile)])].filter(Boolean).sort()
    sync(profiles, ['', ...names], name => h('option', { value: name }, name || 'Every profile'))
    const wanted = entries.filter(entry => (!profile || entry.profile === profile) && (shown === 'all' || !entry.reads || entry.result !== 'ok')).reverse()
    sync(list, wanted.length ? withDays(wanted, entry => entry.time) : [null], entry => {
      if (entry) return entry.heading ? h('li.day', h('h2', entry.heading)) : drawEntry(entry, refresh)
      return h('li', empty('activity', 'Nothing to show yet', 'Every call that an AI, the schedule or you make appears here as it happens.'))
    })
  }

  const refresh = live(signal, Infinity, async () => {
    const log = await read('audit_log', { limit }, signal)
    entries = markUndoable(log.Entries)
    older.hidden = !log.Cut || limit === mostEntries
    draw()
  })
  onNews(signal, ({ Audited }) => Audited, refresh)
  root.firstChild.append(h('div.actions', profiles, choice('Kinds', { all: 'Everything', changes: 'Changes' }, shown, chosen => { shown = chosen; draw() })))
  root.append(h('div.card', refresh.slot, list), older)
}

/** Undo takes back a file's latest change, so only that one offers it. */
function markUndoable (entries) {
  const edits = new Map()
  for (const entry of entries.filter(entry => entry.result === 'ok' && entry.change)) {
    // The diff has the file's one true name, however the call spelt it.
    const path = /^(?:---|\+\+\+) (?!\/dev\/null$)(.*)/m.exec(entry.change)?.[1] ?? entry.args?.path
    if (!edits.has(path)) edits.set(path, [])
    if (['fs_edit', 'fs_write'].includes(entry.tool)) edits.get(path).push(entry)
    else if (entry.tool === 'fs_undo') Object.assign(edits.get(path).pop() ?? {}, { undone: true })
  }
  for (const stack of edits.values()) Object.assign(stack.at(-1) ?? {}, { undoable: true })
  return entries
}

function titleOf (entry) {
  if (entry.event === 'login') return `A wrong token from ${entry.from}`
  if (entry.event === 'grant') return `OAuth grant to “${entry.client}” at ${entry.redirectHost}`
  if (entry.event === 'approval') return `Request ${entry.request} for ${entry.tool}`
  return entry.tool
}

/** The log keeps only the size of a file's text, which says nothing beside its diff or request. */
const argumentsOf = ({ tool, args }) => Object.entries(args ?? {}).filter(([, value]) => !tool.startsWith('fs_') || !/^<\d+ bytes>$/.test(value))

function drawEntry (entry, refresh) {
  const tone = toneOfResult[entry.result] ?? 'idle'
  const undo = async () => {
    if (!await confirm(`Undo the latest change to ${entry.args.path}?`, diff(entry.change), 'Undo')) return
    // The tool takes back whichever change is the latest, and an AI may have made another while the question stood.
    const latest = markUndoable((await read('audit_log', { limit: mostEntries })).Entries)
    if (!latest.some(({ undoable, time, change }) => undoable && time === entry.time && change === entry.change)) {
      throw new Error('Nothing was undone, since the file has been changed again meanwhile.')
    }
    toast('good', unquoted((await call('fs_undo', { path: entry.args.path })).Text).split('\n')[0])
    refresh()
  }
  return h('li.entry',
    h('time.muted', { dateTime: entry.time }, clock(entry.time, 'medium')),
    h(`span.dot.${tone}`),
    h('div.grow',
      h('div.line',
        entry.profile && pill('idle', entry.profile),
        h('strong', titleOf(entry)),
        entry.result !== 'ok' && pill(tone, entry.result === 'waiting' ? 'asked you' : entry.result),
        ['script', 'approved call'].includes(entry.event) && h('span.muted', entry.event),
        entry.undone && pill('idle', 'undone'),
        entry.result === 'waiting' && h('a', { href: `#/approvals/${entry.request}` }, `request ${entry.request}`),
        argumentsOf(entry).map(([name, value]) => h('code', h('span.muted', `${name}=`), value))),
      entry.reason && h('p.muted', entry.reason.split('\n')[0]),
      entry.change && h('details', { open: entry.change.length < 1000 }, h('summary', 'The change'), diff(entry.change)),
      entry.undoable && button('Undo', 'small', undo)))
}
