import { isSignedIn, post, signIn } from './lib/api.js'
import { fill, h } from './lib/dom.js'
import { button, notice } from './lib/widgets.js'

/** Shows how to sign in or, given a link's key, the button that spends it. A link's preview presses no button. */
export function showSignIn (key, done) {
  const content = h('div.stack')
  const howTo = () => [
    h('p', 'On the server, run this and open the link that it prints:'),
    h('pre.code', 'mcsteward web'),
    h('p.muted', 'An AI client’s token does not sign in here, so no AI can approve its own requests.')
  ]
  document.title = 'Sign in · mcsteward'
  fill(document.body, h('main.signin', h('div.card.stack', h('img', { src: 'icon.svg', alt: '', width: 56, height: 56 }), h('h1', 'mcsteward'), content)))
  if (!isSecureContext) return fill(content, notice('bad', 'From another machine the page needs HTTPS.'), howTo())
  if (!key) return fill(content, howTo())

  const enter = button('Sign in', 'primary', async () => {
    try {
      // A browser that is signed in already leaves no unused session behind.
      const former = isSignedIn() && await post('sessions').catch(() => null)
      await signIn(key)
      if (former) await post(`sessions/${former.Current}/revoke`).catch(() => {})
      done()
    } catch (error) {
      if (error.offline) throw error
      if (isSignedIn()) return done()
      fill(content, notice('bad', error.message), howTo())
    }
  })
  fill(content, h('p', 'This link signs this browser in as the server’s owner. It works once.'), enter)
  enter.focus()
}
