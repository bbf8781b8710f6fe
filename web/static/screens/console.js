import { call, read } from '../lib/api.js'
import { fill, h } from '../lib/dom.js'
import { unquoted } from '../lib/format.js'
import { turns } from '../lib/poll.js'
import { button, choice, live } from '../lib/widgets.js'

/** These bound the work of one refresh and of the page, however fast the server writes. */
const linesPerRead = 400
const keptLines = 1500

const typed = JSON.parse(sessionStorage.getItem('typed') ?? '[]')

export function show (root, signal) {
  const lines = h('div')
  const log = h('div.log', { tabIndex: 0, role: 'log', ariaLive: 'off', ariaLabel: 'The server’s log', onscroll: noteScroll }, lines)
  const latest = button('Jump to the latest', 'primary.small.latest', () => follow(true))
  const search = h('input', { type: 'search', placeholder: 'Search the logs', ariaLabel: 'Search the logs', oninput: () => ask({ text: search.value }) })
  const nextQuery = turns(signal)
  let query = { text: '', level: '', signal: nextQuery() }
  let cursor
  let level = ''
  let following = true
  latest.hidden = true

  function ask (change) {
    query = { ...query, ...change, signal: nextQuery() }
    log.ariaBusy = 'true'
    cursor = undefined
    const asked = query
    setTimeout(() => asked === query && follow(true), 200)
  }

  function noteScroll () {
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40
    if (atEnd !== following) follow(atEnd)
  }

  function follow (wanted) {
    latest.hidden = following = wanted
    if (!wanted) return
    log.scrollTop = log.scrollHeight
    refresh()
  }

  function add (elements) {
    lines.querySelector('.none')?.remove()
    lines.append(...elements)
    for (let extra = lines.childElementCount - keptLines; extra > 0; extra--) lines.firstChild.remove()
    if (following) log.scrollTop = log.scrollHeight
  }

  function drawLine (line) {
    const [, head = '', found] = /^(\[[^\]]*\d:\d\d[^\]]*?(?:\] \[[^\]]*?)?[ /](INFO|WARN|ERROR|FATAL|DEBUG|TRACE)\]:?)/.exec(line) ?? []
    level = found?.toLowerCase() ?? level // A stack trace has the level of the line that began it.
    const [time, thread] = head.split(/(?<=\])(?= \[)/)
    return h(`div.${level}`, h('span.muted', time), thread && h('span.muted.thread', thread), marked(line.slice(head.length), query.text))
  }

  // While the owner reads further up, nothing moves. The cursor keeps the place.
  const refresh = live(signal, 400, async () => {
    const asked = query
    try {
      if (following) await readOn(asked)
    } catch (error) {
      if (asked.signal.aborted) return
      if (!error.offline) cursor = undefined
      throw error
    }
  })

  async function readOn (asked) {
    const args = { lines: linesPerRead, level: asked.level || undefined, pattern: asked.text ? `(?i)${escaped(asked.text)}` : undefined }
    let result = await read('server_logs', { ...args, cursor }, asked.signal)
    const skips = cursor && result.More
    if (skips) result = await read('server_logs', args, asked.signal)
    if (asked !== query || !following) return
    if (!cursor) fill(lines)
    const fresh = (result.Parts ?? []).flatMap(part => part.Lines).map(drawLine)
    if (skips) fresh.unshift(h('div.aside', 'The log grew faster than it can be shown, so this jumps to its end. A search finds every line.'))
    const filtered = asked.text || asked.level
    if (fresh.length) add(fresh)
    else if (!cursor) fill(lines, h('div.aside.none', filtered ? 'No line matches.' : 'The log is empty.'))
    if (!cursor && filtered) lines.prepend(...(result.Notes ?? []).map(note => h('div.aside', note)))
    cursor = result.Cursor
    log.ariaBusy = null
  }

  async function send (command) {
    follow(true)
    add([h('div.typed', `> ${command}`)])
    try {
      const { Text } = await call('server_command', { command })
      // The reply is in the log, unless a filter hides it.
      if (query.text || query.level) add([h('div', unquoted(Text))])
    } catch (error) {
      add([h('div.error', error.message)])
    }
    refresh()
  }

  root.firstChild.append(h('div.actions', search, choice('Level', { '': 'All', warn: 'Warnings', error: 'Errors' }, '', chosen => ask({ level: chosen }))))
  root.append(h('div.card.terminal', refresh.slot, h('div.pane', log, latest), commandLine(send)))
}

const escaped = text => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

const marked = (line, text) => text ? line.split(new RegExp(`(${escaped(text)})`, 'i')).map((part, i) => i % 2 ? h('mark', part) : part) : line

/** The arrow keys go through what this tab has sent. */
function commandLine (send) {
  let place = typed.length
  let draft = ''
  const input = h('input', {
    ariaLabel: 'Command', placeholder: 'Type a command', autocomplete: 'off', autocapitalize: 'off', spellcheck: false, enterKeyHint: 'send',
    onkeydown (event) {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key]
      if (!step) return
      event.preventDefault()
      if (place === typed.length) draft = input.value
      place = Math.min(Math.max(place + step, 0), typed.length)
      input.value = typed[place] ?? draft
    }
  })
  function onsubmit (event) {
    event.preventDefault()
    const command = input.value.trim()
    if (!command) return
    if (typed.at(-1) !== command) typed.push(command)
    sessionStorage.setItem('typed', JSON.stringify(typed.slice(-100)))
    place = typed.length
    input.value = ''
    send(command)
  }
  return h('form', { onsubmit }, input, h('button.button.primary', 'Send'))
}
