import { connection } from './api.js'

/**
 * Runs work at once, and again pause ms after each run has ended, until signal aborts. So a slow server is
 * asked less often. A hidden page waits hiddenPause, by default until it is shown. Returns a function that runs it now.
 */
export function every (signal, pause, work, hiddenPause = Infinity) {
  let timer
  let running = false
  let wantedAgain = false
  async function run () {
    clearTimeout(timer)
    if (signal.aborted) return
    if (running) { wantedAgain = true; return }
    running = true
    try {
      if (!document.hidden || hiddenPause < Infinity) await work()
    } finally {
      running = false
      const wait = wantedAgain ? 0 : document.hidden ? hiddenPause : connection.online ? pause : Math.max(pause, 2000)
      wantedAgain = false
      if (wait < Infinity) timer = setTimeout(run, wait)
    }
  }
  document.addEventListener('visibilitychange', () => document.hidden || run(), { signal })
  connection.addEventListener('change', () => connection.online && run(), { signal })
  run()
  return run
}

/** Returns a function that ends what was begun with its last signal, and gives a new one. */
export function turns (signal) {
  let current = new AbortController()
  signal.addEventListener('abort', () => current.abort())
  return () => {
    current.abort()
    current = new AbortController()
    if (signal.aborted) current.abort()
    return current.signal
  }
}
