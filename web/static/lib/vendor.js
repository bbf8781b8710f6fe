import { h } from './dom.js'

// Leaflet tests for SVG, and clears its icons, by assigning these as markup. Anything else is refused.
window.trustedTypes?.createPolicy('default', {
  createHTML: text => ['', '<svg/>'].includes(text) ? text : null,
  createScriptURL: url => /^vendor\/\w+\.js$/.test(url) ? url : null
})

const loaded = {}

const append = element => new Promise((resolve, reject) => {
  element.onload = resolve
  element.onerror = () => reject(new Error('a file of the page did not arrive'))
  // A library's styles go before ours, which adjust them.
  document.head.prepend(element)
})

/** Loads a library of the vendor folder with its styles, once. */
export function load (name) {
  loaded[name] ??= Promise.all([append(h('script', { src: `vendor/${name}.js` })), append(h('link', { rel: 'stylesheet', href: `vendor/${name}.css` }))])
  return loaded[name]
}
