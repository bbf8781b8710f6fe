import { post } from '../lib/api.js'
import { fill, h, sync } from '../lib/dom.js'
import { ago, capital, unquoted } from '../lib/format.js'
import { news, onNews } from '../lib/news.js'
import { button, diff, empty, live, loading, notice, pill } from '../lib/widgets.js'

/** A button that has only just appeared or moved may be under a finger that meant another. */
const settleMs = 600

/** With an id, as in a notification's link, it shows that request alone. */
export function show (root, signal, id) {
  const list = h('div.stack')
  // An answered request stays where it is, with its outcome, so that no other slides under the finger.
  const answered = new Map()
  let changedAt = 0
  let order = ''

  const refresh = live(signal, 10_000, async () => {
    const waiting = await post('approvals', {}, signal)
    const shown = [...new Map([...waiting.map(request => [request.ID, request]), ...answered]).values()]
      .filter(request => !id || String(request.ID) === id)
      .sort((a, b) => new Date(a.Created) - new Date(b.Created))
    const ids = shown.map(request => request.ID).join()
    if (!ids.startsWith(order)) changedAt = Date.now()
    order = ids
    sync(list, shown.length ? shown : [null], request => request ? draw(request) : drawNone(id), request => String(request?.ID))
  })

  function draw (request) {
    const [detail, foot] = [h('div', loading()), h('div', { tabIndex: -1 })]
    let shownAt
    const answer = (label, kind, verb, done) => button(label, kind, async () => {
      if (verb === 'approve' && Date.now() - Math.max(changedAt, shownAt) < settleMs) return
      answered.set(request.ID, request)
      try {
        const text = unquoted((await post(`approvals/${request.ID}/${verb}`)).Text)
        fill(foot, notice(verb === 'approve' ? 'good' : 'idle', h('strong', done), ' ', text))
      } catch (error) {
        if (error.offline) {
          answered.delete(request.ID)
          throw error
        }
        fill(foot, notice('bad', error.message))
      }
      changedAt = Date.now()
      foot.focus()
      news.refresh()
    })
    // Approve appears only with the whole of what it approves.
    const fetchDetail = () => post(`approvals/${request.ID}`, {}, signal).then(({ Detail }) => {
      shownAt = Date.now()
      // The requests below this one move down.
      if (list.lastChild?.contains(detail) === false) changedAt = shownAt
      fill(detail, diff(Detail ?? ''))
      fill(foot, h('div.spread', h('span.muted', 'Lapses ', ago(request.Lapses)),
        h('div.actions', answer('Deny', '', 'deny', 'Denied.'), answer('Approve', 'primary', 'approve', 'Approved.'))))
    }, error => fill(detail, notice('bad', error.message, ' ', button('Try again', '', fetchDetail))))
    fetchDetail()
    return h('article.card.stack.request',
      h('p.muted', pill('idle', request.Profile), ' asked ', ago(request.Created), ` · request ${request.ID}`),
      h('div', h('h2', capital(request.Action)), h('p.muted', `It needs your approval because ${request.Reason}.`)),
      detail, foot)
  }

  onNews(signal, ({ Latest, Waiting }) => [Latest, Waiting], refresh)
  if (id) root.firstChild.append(h('a', { href: '#/approvals' }, 'All requests'))
  root.append(refresh.slot, list)
}

function drawNone (id) {
  return h('div.card', id
    ? empty('approvals', 'This request waits no longer', 'It was answered or withdrawn, or it has lapsed. ', h('a', { href: '#/activity' }, 'Activity'), ' says which.')
    : empty('approvals', 'Nothing waits for you', 'When an AI wants to do something risky, such as making an operator or rewriting a plugin’s settings, the exact command or change appears here.'))
}
