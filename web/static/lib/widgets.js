// The parts that screens share. A tone is good, warn, bad or idle.
import { fill, h, update } from './dom.js'
import { unquoted } from './format.js'
import { icon } from './icons.js'
import { every } from './poll.js'

export const card = (title, ...content) => h('section.card', h('header', [title].flat().map((part, i) => i ? part : h('h2', part))), content)
export const pill = (tone, text) => h(`span.pill.${tone}`, text)
export const notice = (tone, ...content) => h(`div.notice.${tone}`, { role: tone === 'bad' ? 'alert' : null }, content)
export const empty = (iconName, title, ...text) => h('div.empty', icon(iconName), h('strong', title), h('p', text))
export const loading = () => h('div.loading', { role: 'status' }, 'Loading…')
export const field = (label, control) => h('label.field', h('span', label), control)
export const stat = (label, value, remark) => h('div.card.stat', h('span.muted', label), h('strong', value), h('span.muted', remark))

/** A block of text that the keyboard can scroll. */
export const code = (...content) => h('pre.code', { tabIndex: 0 }, content)

/** A tool's answer in sentences, which the keyboard can scroll. */
export const report = text => h('div.code.report', { tabIndex: 0 }, unquoted(text))

/** Colours a unified diff, and shows any other text as it is. */
export function diff (text) {
  if (!/^@@ /m.test(text)) return code(text)
  const kinds = { '+': 'added', '-': 'removed', '@': 'muted' }
  const lines = text.trimEnd().split('\n')
  const start = lines.findIndex(line => line.startsWith('@@ '))
  const element = code(lines.map((line, i) => h(`span.${i < start ? 'muted' : kinds[line[0]] ?? ''}`, line, '\n')))
  element.classList.add('diff')
  return element
}

/** A button that is busy while act runs, and shows its failure. It stays focusable meanwhile. */
export function button (label, kind, act) {
  const element = h(`button.button.${kind}`, {
    type: 'button',
    async onclick () {
      if (element.ariaDisabled) return
      element.ariaDisabled = 'true'
      try {
        await act()
      } catch (error) {
        if (!error.signedOut) toast('bad', error.message)
      }
      element.ariaDisabled = null
    }
  }, label)
  return element
}

/** A row of options, of which one is chosen. options maps values to labels. */
export function choice (label, options, chosen, choose) {
  const name = `choice-${Math.random()}`
  return h('div.choice', { role: 'radiogroup', ariaLabel: label }, Object.entries(options).map(([value, text]) =>
    h('label', h('input', { type: 'radio', name, value, checked: value === chosen, onchange: () => choose(value) }), h('span', text))))
}

/** options are pairs of a value and its label. */
export function select (label, options, choose) {
  return h('select', { ariaLabel: label, onchange: event => choose(event.target.value) }, options.map(([value, text]) => h('option', { value }, text)))
}

export function toast (tone, ...content) {
  // An open dialog would cover it.
  const parent = document.querySelector('dialog[open]') ?? document.body
  const shelf = parent.querySelector(':scope > .toasts') ?? parent.appendChild(h('div.toasts', { role: 'status' }))
  const close = h('button.button.quiet', { ariaLabel: 'Dismiss', onclick: () => item.remove() }, icon('bad'))
  const item = shelf.appendChild(h(`div.toast.${tone}`, h('div', content), close))
  if (shelf.children.length > 3) shelf.firstChild.remove()
  setTimeout(() => item.remove(), tone === 'bad' ? 20_000 : 6000)
}

/** Opens a modal dialog, which leaves the page when it closes. */
export function dialog (title, ...content) {
  const element = h('dialog', { ariaLabel: title, onclose: () => element.remove() }, h('div.stack', h('h2', title), content))
  addEventListener('hashchange', () => element.close(), { once: true })
  document.body.appendChild(element).showModal()
  return element
}

/** Resolves to whether the owner agrees. Cancel has the focus, so that a stray Enter does no harm. */
export function confirm (title, content, action) {
  return new Promise(resolve => {
    const cancel = button('Cancel', '', () => element.close())
    const element = dialog(title, h('div.stack', content), h('div.actions', cancel, button(action, 'danger', () => element.close('yes'))))
    element.addEventListener('close', () => resolve(element.returnValue === 'yes'))
    cancel.focus()
  })
}

/**
 * Runs refresh as every does, and returns that function with a slot that shows "Loading…" until the first
 * run has ended, and then any failure. While mcsteward is away the frame says so, and the last content stays.
 * refresh is given a function that empties the slot sooner.
 */
export function live (signal, pause, refresh) {
  const slot = h('div.slot', loading())
  const run = every(signal, pause, async () => {
    try {
      await refresh(() => fill(slot))
      fill(slot)
    } catch (error) {
      if (!error.offline && !signal.aborted) update(slot, error.message, message => notice('bad', message))
    }
  })
  return Object.assign(run, { slot })
}
