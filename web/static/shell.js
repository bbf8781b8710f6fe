// The frame around the screens: navigation, the connection's state, and news.
import { connection, post } from './lib/api.js'
import { fill, h } from './lib/dom.js'
import { refreshTimes } from './lib/format.js'
import { icon } from './lib/icons.js'
import { followNews, news } from './lib/news.js'
import { every } from './lib/poll.js'
import { toggleTheme } from './lib/theme.js'
import { button, confirm, notice, toast } from './lib/widgets.js'

/** Each is a module in screens/ that exports show(root, signal, argument). A phone keeps the first four at hand. */
const screens = ['Overview', 'Approvals', 'Console', 'Map', 'Activity', 'Bots', 'Backups', 'Connect']

const toneOfEvent = {
  crashed: 'bad', frozen: 'bad', disk_low: 'bad', backup_failed: 'bad', backup_alert: 'bad', backup_remote_failed: 'bad', schedule_failed: 'bad'
}

export async function showShell (signal) {
  const main = h('main#main', { tabIndex: -1 })
  const name = h('strong', 'mcsteward')
  const badge = h('span.count', { hidden: true })
  const offline = h('div.offline', { role: 'status' })
  const links = screens.map(title => h('a', { href: `#/${title.toLowerCase()}` }, icon(title.toLowerCase()), h('span', title), title === 'Approvals' && badge))
  const more = h('button.more', { ariaExpanded: 'false', onclick: () => expand(more.ariaExpanded === 'false') }, icon('more'), h('span', 'More'))
  const nav = h('nav', { ariaLabel: 'Screens' }, links.slice(0, 4), more, links.slice(4))
  const expand = open => { more.ariaExpanded = String(nav.classList.toggle('open', open)) }

  fill(document.body,
    h('header.side',
      h('button.skip', { onclick: () => main.focus() }, 'Skip to content'),
      h('div.brand', h('img', { src: 'icon.svg', alt: '', width: 28, height: 28 }), name),
      nav,
      h('div.tools', button([icon('theme'), h('span', 'Theme')], 'quiet', toggleTheme), button([icon('leave'), h('span', 'Sign out')], 'quiet', signOut)),
      offline),
    main)

  let title = ''
  let screen = new AbortController()
  const retitle = () => { document.title = `${news.Waiting ? `(${news.Waiting}) ` : ''}${title} · ${news.Name ?? 'mcsteward'}` }

  async function route (moved) {
    if (location.hash.startsWith('#key=')) return
    const [, wanted, argument] = location.hash.split('/')
    const index = Math.max(0, screens.findIndex(candidate => candidate.toLowerCase() === wanted))
    title = screens[index]
    screen.abort()
    const own = (screen = new AbortController()).signal
    links.forEach((link, i) => { link.ariaCurrent = i === index ? 'page' : null })
    more.classList.toggle('current', index >= 4)
    expand(false)
    retitle()
    const root = h(`div.screen.${title.toLowerCase()}`, h('header', h('h1', title)))
    fill(main, root)
    if (moved) main.focus({ preventScroll: true })
    scrollTo(0, 0)
    try {
      const { show } = await import(`./screens/${title.toLowerCase()}.js`)
      if (!own.aborted) await show(root, own, argument)
    } catch (error) {
      // A browser does not try again to fetch a module that it has failed to get.
      connection.addEventListener('change', () => connection.online && location.reload(), { signal: own })
      root.append(notice('bad', `This screen could not be loaded: ${error.message}`))
    }
  }

  addEventListener('hashchange', () => route(true), { signal })
  signal.addEventListener('abort', () => screen.abort())
  connection.addEventListener('change', () => {
    offline.textContent = connection.online ? '' : 'mcsteward does not answer. Trying again…'
  }, { signal })
  news.addEventListener('change', () => {
    name.textContent = name.title = news.Name
    badge.textContent = news.Waiting
    badge.hidden = !news.Waiting
    retitle()
  }, { signal })
  news.addEventListener('event', ({ detail: { Kind, Text } }) => {
    if (Kind === 'approval_wanted' && title !== 'Approvals') toast('warn', h('a', { href: '#/approvals' }, 'A request waits for your approval.'))
    else if (toneOfEvent[Kind]) toast(toneOfEvent[Kind], Text)
  }, { signal })
  every(signal, 1000, refreshTimes)
  followNews(signal)
  await route(false)
}

async function signOut () {
  if (!await confirm('Sign out?', 'To sign in again you need a new link from mcsteward web.', 'Sign out')) return
  const { Current } = await post('sessions')
  await post(`sessions/${Current}/revoke`)
}
