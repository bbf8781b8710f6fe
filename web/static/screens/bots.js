import { call, read } from '../lib/api.js'
import { h, sync, update } from '../lib/dom.js'
import { eyes } from '../lib/eyes.js'
import { clock, place, unquoted, words } from '../lib/format.js'
import { turns } from '../lib/poll.js'
import { button, card, code, empty, live, notice, toast } from '../lib/widgets.js'

export function show (root, signal, wanted) {
  const [tabs, body] = [h('div.tabs'), h('div')]
  const nextBot = turns(signal)
  const refresh = live(signal, 1000, async () => {
    const bots = await read('list_bots', {}, signal)
    const bot = bots.find(({ name }) => name === wanted) ?? bots[0]
    sync(tabs, bots.map(({ name, job, position }) => [name, job ? 'warn' : position ? 'good' : 'idle', name === bot.name]), ([name, tone, current]) =>
      h('a.button', { href: `#/bots/${name}`, ariaCurrent: current ? 'true' : null }, h(`span.dot.${tone}`), name))
    // A bot that is not in the world is left alone, since asking after it would make it join, and wake a sleeping server.
    update(body, { name: bot?.name, offline: bot?.offline }, ({ name, offline }) => {
      const own = nextBot()
      if (!name) return h('div.card', empty('bots', 'No bot has joined', 'One joins when an AI first asks for it. ', h('a', { href: '#/connect' }, 'Connect a client'), ' to begin.'))
      return offline ? notice('warn', h('strong', `${name} is not in the world. `), offline) : drawBot(own, name)
    })
  })
  root.firstChild.append(tabs)
  root.append(refresh.slot, body)
}

function drawBot (signal, bot) {
  const [facts, job, items] = [h('div.facts'), h('div'), h('ul.items')]
  const chat = h('ul.chat', { tabIndex: 0, ariaLabel: 'Chat' })
  const refresh = live(signal, 1000, async () => {
    const [seen, work, heard] = await Promise.all([read('observe', { bot }, signal), call('script_status', { bot }, signal), read('read_chat', { bot, count: 50 }, signal)])
    sync(facts, factsOf(seen), ([label, value, share]) => h('div', h('span.muted', label), h('strong', value), share != null && h('meter', { value: share, low: 0.3, optimum: 1, ariaLabel: label })))
    update(job, unquoted(work.Text), text => {
      const [heading, ...rest] = text.replace('\nLog:\n', '\n').split('\n')
      return h('div.stack', h('p', heading), rest.length > 0 && code(rest.join('\n')))
    })
    const stacks = Object.entries(seen.inventory ?? {}).map(([name, count]) => ({ name, count, held: name === seen.held }))
    sync(items, stacks.length ? stacks : [null], stack => stack ? h(stack.held ? 'li.held' : 'li', { title: stack.held ? 'In its hand' : '' }, words(stack.name), h('strong', stack.count)) : h('li.none.muted', 'It carries nothing.'))
    const atEnd = chat.scrollHeight - chat.scrollTop - chat.clientHeight < 30
    sync(chat, heard.messages.length ? heard.messages : [null], drawMessage)
    if (atEnd) chat.scrollTop = chat.scrollHeight
  })
  const stop = button('Stop', 'danger.small', async () => {
    toast('good', (await call('stop', { bot })).Text.split('\n')[0])
    refresh()
  })
  return h('div.columns',
    h('div.card.view', eyes(signal, bot, 125), refresh.slot, facts),
    h('div.stack', card(['Job', stop], job), card('Inventory', items), card('Chat', chat)))
}

function factsOf (seen) {
  return [
    ['Health', `${Math.ceil(seen.health)} of 20`, seen.health / 20],
    ['Food', `${seen.food} of 20`, seen.food / 20],
    [`${words(seen.dimension)}, ${seen.facing}`, place(seen)],
    [[seen.night ? 'Night' : 'Day', seen.weather, seen.gameMode, ...seen.conditions].join(', '), words(seen.biome || 'unknown land')]
  ]
}

function drawMessage (message) {
  if (!message) return h('li.muted', 'It has heard nothing yet.')
  const sender = message.sender && h('strong', message.sender, message.kind === 'whisper' && ' whispers', ' ')
  return h('li', h('span.muted', clock(message.time), ' '), sender, h(sender ? 'span' : 'em', message.text))
}
