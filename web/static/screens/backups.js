import { call, read } from '../lib/api.js'
import { h, sync, update } from '../lib/dom.js'
import { ago, bytes, clock, dateAndTime, unquoted, withDays, words } from '../lib/format.js'
import { onNews } from '../lib/news.js'
import { restoreDialog } from '../lib/restore.js'
import { button, card, dialog, empty, field, live, notice, pill, select, stat, toast } from '../lib/widgets.js'

export function show (root, signal) {
  const [stats, notices, list, remote, aside] = ['div', 'div.stack', 'ol.rows', 'div', 'div'].map(tag => h(tag))
  const body = h('div.stack', { hidden: true }, stats, notices, h('div.columns', h('div.card', list), h('div.stack', card('Copy off this machine', remote), aside)))
  let soon

  const refresh = live(signal, 15_000, async () => {
    const { Backups, LatestWhole, SetAside, Problems, Next, Remote, RemoteFailed, Latest } = await read('backup_list', {}, signal)
    const backups = Backups ?? []
    const largest = Math.max(1, ...backups.map(backup => backup.Added))
    update(stats, { Next, latest: backups.find(backup => backup.Name === LatestWhole), count: backups.length, size: backups.reduce((sum, backup) => sum + backup.Added, 0) }, drawStats)
    sync(notices, [...Problems ?? [], ...Latest && (!Latest.Done || Latest.Failed || Latest.Name === 'restore') ? [Latest] : []], drawNotice)
    sync(list, backups.length ? withDays(backups.map(backup => ({ ...backup, share: backup.Added / largest })), backup => backup.Time) : [null], drawBackup)
    update(remote, { Remote, RemoteFailed }, drawRemote)
    sync(aside, SetAside ? [SetAside] : [], drawSetAside)
    body.hidden = false
    clearTimeout(soon)
    if (Latest && !Latest.Done) soon = setTimeout(refresh, 500)
  })
  onNews(signal, ({ Latest, Audited }) => [Latest, Audited], refresh)
  root.firstChild.append(button('Back up now', 'primary', () => askForLabel(refresh)))
  root.append(refresh.slot, body)
}

function askForLabel (refresh) {
  const label = h('input', { maxLength: 100, placeholder: 'before the update' })
  const start = button('Back up', 'primary', async () => {
    element.close()
    setTimeout(refresh, 300)
    const { Job } = await call('backup_create', { label: label.value.trim() || undefined })
    if (!Job) toast('good', 'The backup is made.')
    refresh()
  })
  const element = dialog('Back up now', h('form', { onsubmit: event => { event.preventDefault(); start.click() } }, field('Label, if you want one', label)),
    h('p.muted', 'Players can stay online. A labelled backup is never pruned.'), h('div.actions', button('Cancel', '', () => element.close()), start))
}

function drawStats ({ Next, latest, count, size }) {
  return h('div.stats',
    stat('Last backup', latest ? ago(latest.Time) : 'None yet', latest && dateAndTime(latest.Time)),
    stat('Next', Next ? ago(Next) : 'None', Next ? 'if anything changed' : 'is scheduled'),
    stat('Kept', String(count), `${bytes(size)} added`),
    stat('The latest holds', latest?.Holds ? bytes(latest.Holds) : '–', 'of files and worlds'))
}

function drawNotice (item) {
  if (typeof item === 'string') return notice('bad', item)
  if (item.Failed) return notice('bad', h('strong', `The last ${item.Name} failed. `), unquoted(item.Text))
  if (item.Done) return notice('good', h('details', h('summary', `The last ${item.Name} is done`), unquoted(item.Text)))
  return notice('idle', h('strong', `A ${item.Name} is under way. `), item.Text, h('progress', { ariaLabel: 'Progress', ...item.Share && { value: item.Share } }))
}

function drawRemote ({ Remote, RemoteFailed }) {
  if (!Remote?.length && !RemoteFailed) return h('p.muted', 'There is none, so a lost disk takes the backups with it. Set ', h('code', 'backups.remote'), ' in config.yml for an encrypted copy on S3 or SFTP.')
  return h('div.stack', RemoteFailed && h('p', pill('bad', 'The last upload failed')), Remote?.map(fact => h('p', fact)))
}

function drawSetAside (names) {
  return card('Set aside by restores', h('ul.rows', names.toReversed().map(name =>
    h('li', h('code.grow', name), button('Put back', 'small', () => restoreDialog('Take back a restore', null, () => ({ name })))))))
}

function drawBackup (backup) {
  if (!backup) return h('li', empty('backups', 'No backup yet', 'Make one now, or wait for the schedule. Each stores only what has changed.'))
  if (backup.heading) return h('li.day', h('h2', backup.heading))
  const restore = button('Restore…', 'small', () => chooseWhat(backup))
  restore.ariaLabel = `Restore ${backup.Name}`
  return h('li.backup',
    h('div.grow',
      h('div.line', h('strong', clock(backup.Time)), h('span.muted', words(`${backup.Kind} ${backup.Reason}`.replaceAll('-', ' '))), backup.Label && pill('good', backup.Label), backup.Unreadable && pill('bad', 'cannot be read')),
      h('code.muted', backup.Name),
      backup.Warnings?.map(warning => h('p', pill('warn', 'Take care'), ' ', warning))),
    h('div.size', h('span.muted', `+${bytes(backup.Added)}`), h('meter', { value: backup.share, ariaHidden: 'true' })),
    !backup.Unreadable && restore)
}

function chooseWhat ({ Name, Time, Worlds }) {
  const value = h('input', { autocomplete: 'off', autocapitalize: 'off', spellcheck: false })
  const valueField = field('', value)
  const prompts = { path: 'Its path in the server’s folder', player: 'The player’s name' }
  const kinds = [['', 'All the worlds'], ...Worlds?.length > 1 ? Worlds.map(world => [`world:${world}`, `The world ${world}`]) : [], ['path', 'One file or folder'], ['player', 'One player']]
  const what = select('What to restore', kinds, kind => {
    valueField.hidden = !prompts[kind]
    valueField.firstChild.textContent = prompts[kind] ?? ''
  })
  valueField.hidden = true
  restoreDialog(`Restore from ${dateAndTime(Time)}`, [field('What to restore', what), valueField], () => {
    if (prompts[what.value]) return value.value.trim() && { name: Name, [what.value]: value.value.trim() }
    return { name: Name, world: what.value.slice('world:'.length) || undefined }
  })
}
