// Builds elements. Strings always become text, and the content policy refuses any other way.

const nodesOf = children => children.flat(Infinity).filter(child => child || child === 0)

/** h('a.wide#top', {href}, ...children) makes an element. Properties are optional, and empty children are left out. */
export function h (selector, ...children) {
  const [name, id] = selector.split('#')
  const [tag, ...classes] = name.split('.').filter(Boolean)
  const element = document.createElement(tag)
  if (classes.length) element.className = classes.join(' ')
  if (id) element.id = id
  if (children[0]?.constructor === Object) Object.assign(element, children.shift())
  element.append(...nodesOf(children))
  return element
}

/** Replaces an element's children. */
export function fill (element, ...children) {
  element.replaceChildren(...nodesOf(children))
  return element
}

const drawnFrom = new WeakMap()

/** Makes parent show items. One that has not changed keeps its element, and with it the focus and any selection. */
export function sync (parent, items, draw, keyOf = JSON.stringify) {
  const former = new Map([...parent.children].map(child => [drawnFrom.get(child), child]))
  const wanted = items.map(item => {
    const key = keyOf(item)
    const element = former.get(key) ?? draw(item)
    former.delete(key)
    drawnFrom.set(element, key)
    return element
  })
  const kept = new Set(wanted)
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove()
  wanted.forEach((element, i) => parent.children[i] === element || parent.insertBefore(element, parent.children[i] ?? null))
}

/** Draws one value into parent, unless it shows that already. */
export const update = (parent, value, draw) => sync(parent, [value], draw)
