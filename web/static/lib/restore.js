import { call, finish, read } from './api.js'
import { fill, h } from './dom.js'
import { unquoted } from './format.js'
import { news } from './news.js'
import { pictureOf } from './picture.js'
import { button, dialog, loading, notice, report } from './widgets.js'

const isDown = state => ['stopped', 'crashed', 'failed'].includes(state)

/**
 * Leads through a restore: its preview, a stop if it needs one, the restore, and a start.
 * argumentsOf returns those of backup_restore, or nothing while form is incomplete. Only what was previewed is restored.
 */
export function restoreDialog (title, form, argumentsOf) {
  const outcome = h('div.stack', { ariaLive: 'polite' })
  const next = h('span')
  const fields = h('fieldset', { oninput: () => { invalidate(); timer = setTimeout(preview, 400) } }, form)
  const element = dialog(title, fields, outcome, h('div.actions', button('Close', '', () => element.close()), next))
  let turn = 0
  let timer
  let stoppedHere = false

  function invalidate () {
    clearTimeout(timer)
    fill(next)
    return ++turn
  }

  function offer (label, kind, act) {
    const hadFocus = next.contains(document.activeElement)
    fill(next, button(label, kind, act))
    // The focus goes to Close, so that a second Enter does not take the next step unread.
    if (hadFocus) next.previousSibling.focus()
  }

  async function preview () {
    const own = invalidate()
    const args = argumentsOf()
    if (!args) return fill(outcome)
    fill(outcome, loading())
    try {
      const [plan, status] = await Promise.all([call('backup_restore', { ...args, dryRun: true }), read('server_status')])
      if (own !== turn) return
      const mustStop = plan.NeedsStop && !isDown(status.State)
      fill(outcome, report(plan.Text), pictureOf(plan, 'A map of what would change'),
        args.from && !isDown(status.State) && notice('warn', 'This restarts the server. Any players are warned for 30 seconds, and then disconnected.'),
        mustStop && notice('warn', 'The server must be stopped for this, which disconnects its players.', !news.CanControl && ' Stop it where it was started, and come back.'))
      if (!mustStop) offer('Restore', 'danger', () => restore(args))
      else if (news.CanControl) offer('Stop the server', 'danger', stop)
    } catch (error) {
      if (own === turn) fill(outcome, notice('bad', error.message))
    }
  }

  async function stop () {
    await call('server_control', { action: 'stop' })
    stoppedHere = true
    await preview()
    next.previousSibling.focus()
  }

  async function restore (args) {
    fields.disabled = true
    try {
      fill(outcome, notice('idle', 'The restore is under way, and goes on if you close this.', args.from && ' Any players are warned for 30 seconds first.', h('progress', { ariaLabel: 'Progress' })))
      fill(outcome, notice('good', unquoted((await finish('backup_restore', args)).Text)))
    } catch (error) {
      fill(outcome, notice('bad', error.message))
      fields.disabled = false
    }
    if (!stoppedHere) return fill(next)
    offer('Start the server', 'primary', async () => {
      await call('server_control', { action: 'start' })
      element.close()
    })
  }

  preview()
  return element
}
