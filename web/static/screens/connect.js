import { post } from '../lib/api.js'
import { fill, h, sync } from '../lib/dom.js'
import { ago } from '../lib/format.js'
import { button, card, choice, code, confirm, live, notice, pill, toast } from '../lib/widgets.js'

const titles = {
  'claude-code': 'Claude Code', 'claude-desktop': 'Claude Desktop', cursor: 'Cursor', vscode: 'VS Code', gemini: 'Gemini CLI', codex: 'Codex', chatgpt: 'ChatGPT', grok: 'Grok'
}

export function show (root, signal) {
  root.append(h('div.columns', setupCard(signal), sessionsCard(signal)))
}

function setupCard (signal) {
  const [clients, steps] = [h('div'), h('div.stack')]
  const asked = { client: '', elsewhere: !['127.0.0.1', 'localhost'].includes(location.hostname) }
  const ask = change => { Object.assign(asked, change); refresh() }
  const refresh = live(signal, Infinity, async () => {
    if (!asked.client) {
      const names = await post('setup', {}, signal)
      asked.client = names[0]
      fill(clients, choice('Client', Object.fromEntries(names.map(name => [name, titles[name] ?? name])), asked.client, client => ask({ client })))
    }
    try {
      fill(steps, drawSetup(await post('setup', asked, signal)))
    } catch (error) {
      if (error.offline) throw error
      fill(steps, notice('warn', error.message)) // It says what to set up first.
    }
  })
  const where = choice('Where the client runs', { here: 'On the server’s machine', elsewhere: 'On another' }, asked.elsewhere ? 'elsewhere' : 'here', place => ask({ elsewhere: place === 'elsewhere' }))
  return card('Connect an AI client', h('div.stack', clients, where, refresh.slot, steps))
}

function drawSetup ({ Where, Paste }) {
  const profiles = [...new Set([...Paste.matchAll(/TOKEN_OF_([\w.-]+)/g)].map(match => match[1]))]
  return [
    h('p.lines', Where),
    code(Paste),
    profiles.length > 0 && h('p.muted', 'This page shows no token. ', profiles.map(name => ['Replace ', h('code', `TOKEN_OF_${name}`), ' with what ', h('code', `mcsteward token show ${name}`), ' prints. '])),
    h('div', button('Copy', 'primary', async () => {
      await navigator.clipboard.writeText(Paste)
      toast('good', 'Copied.')
    }))
  ]
}

function sessionsCard (signal) {
  const list = h('ul.rows')
  const refresh = live(signal, 10_000, async () => {
    const { Current, Sessions } = await post('sessions', {}, signal)
    const rows = Sessions.map(session => ({ ...session, own: session.id === Current, lastUsed: session.id === Current ? null : session.lastUsed }))
    sync(list, rows, ({ id, browser, origin, own, lastUsed }) => h('li',
      h('div.grow', h('div.line', h('strong', browser), own && pill('good', 'this one')), h('p.muted', origin, lastUsed && [' · used ', ago(lastUsed)])),
      !own && button('Sign out', 'small', async () => {
        if (!await confirm(`Sign out ${browser}?`, 'It loses the page at once.', 'Sign out')) return
        await post(`sessions/${id}/revoke`)
        refresh()
      })))
  })
  return card('Signed-in browsers', refresh.slot, list, h('p.muted', 'To add one, such as a phone, run ', h('code', 'mcsteward web'), ' on the server.'))
}
