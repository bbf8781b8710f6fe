import { call } from './api.js'
import { h } from './dom.js'
import { paint } from './picture.js'
import { every } from './poll.js'

/** Shows what a bot sees. A frame is asked for only while the picture is on the screen, and only after the one before. */
export function eyes (signal, bot, pause) {
  const [width, height] = [640, 360]
  const canvas = h('canvas.eyes', { width, height, role: 'img', ariaLabel: `What ${bot} sees` })
  let inView = false
  const next = every(signal, pause, async () => {
    if (!inView || !canvas.isConnected) return
    try {
      await paint(canvas, await call('look', { bot, width }, signal))
    } catch {
      // The list of bots says why one has left. Until then the last frame stays.
      await new Promise(resolve => setTimeout(resolve, 1000))
    }
  })
  const watcher = new IntersectionObserver(entries => {
    inView = entries.at(-1).isIntersecting
    next()
  })
  watcher.observe(canvas)
  signal.addEventListener('abort', () => watcher.disconnect())
  return canvas
}
