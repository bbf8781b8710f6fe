// Chooses between the sign-in and the page itself.
import { isSignedIn } from './lib/api.js'
import { applyTheme } from './lib/theme.js'
import { showShell } from './shell.js'

/** Takes a link's key out of the address, and so out of the history and of what is shared from here. */
function takeKey () {
  const key = /^#key=(\w+)/.exec(location.hash)?.[1]
  if (key) history.replaceState(null, '', location.pathname)
  return key
}

let view = new AbortController()

async function show (key) {
  view.abort()
  const { signal } = view = new AbortController()
  if (isSignedIn() && !key) {
    addEventListener('signedout', () => show(), { signal })
    return showShell(signal)
  }
  const { showSignIn } = await import('./signin.js')
  if (!signal.aborted) showSignIn(key, () => show())
}

addEventListener('hashchange', () => {
  const key = takeKey()
  if (key) show(key)
})
// Another tab has signed in or out, so one that waits on a request's link can go on.
addEventListener('storage', ({ key, oldValue, newValue }) => {
  if (key === 'theme') applyTheme()
  else if (!oldValue || !newValue) show()
})
applyTheme()
show(takeKey())
