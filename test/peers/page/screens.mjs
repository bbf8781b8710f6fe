// Uses every screen of the owner's page, at a desk and on a phone. Any error in the browser's console fails it,
// and so does a serious finding of axe-core. With PAGE_SHOTS set, it saves a picture of each check in that folder.
// Usage: screens.mjs CHROMIUM MCSTEWARD DIR LINK
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { appendFileSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import axe from 'axe-core'
import { dir, launch, mcsteward, newLink, signIn } from './browser.mjs'

const link = process.argv[5]
const markup = '<img src=x onerror=alert(1)>'
const settings = 'plugins/Greeter/config.yml'
const file = name => readFileSync(`${dir}/${name}`, 'utf8')
const call = (profile, ...args) => mcsteward('call', '--profile', profile, ...args)

const browser = await launch()
const errors = []
const patience = 180_000
// A loaded machine makes the server lag, which the verdict rightly says.
const running = /^(Running well|Needs attention)$/
let expectOutage = false
let page

async function newPage (options) {
  const context = await browser.newContext({ locale: 'en-GB', reducedMotion: 'reduce', ...options })
  context.setDefaultTimeout(patience)
  const opened = await context.newPage()
  opened.on('console', message => message.type() === 'error' && !(expectOutage && message.text().includes('net::ERR_')) && errors.push(message.text()))
  opened.on('pageerror', error => errors.push(error.stack))
  return opened
}

const press = (name, within = page) => within.getByRole('button', { name, exact: true }).first().click()
const see = (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor()
const dialog = () => page.getByRole('dialog')

/** A toast can come and go while a slow machine finishes the press, so the page itself watches for it. */
async function pressForToast (name, text, within) {
  await page.evaluate(text => {
    window.toasted = false
    new MutationObserver((_, watcher) => {
      window.toasted = [...document.querySelectorAll('.toast')].some(toast => toast.textContent.includes(text))
      if (window.toasted) watcher.disconnect()
    }).observe(document.body, { childList: true, subtree: true })
  }, text)
  await press(name, within)
  await until(() => page.evaluate(() => window.toasted))
}

async function until (holds) {
  for (const end = Date.now() + patience; !await holds(); await sleep(100)) assert.ok(Date.now() < end, `waited in vain for ${holds}`)
}

async function go (screen) {
  const entry = page.getByRole('navigation').getByRole('link', { name: screen })
  if (!await entry.isVisible()) await press('More')
  await entry.click()
  await page.getByRole('heading', { name: screen, level: 1 }).waitFor()
}

/** Judges what is on the screen. */
async function check (name) {
  if (!await page.evaluate(() => 'axe' in window)) await page.evaluate(`${axe.source}; 0`)
  const { violations } = await page.evaluate(() => axe.run({ preload: false, resultTypes: ['violations'] }))
  if (process.env.PAGE_SHOTS) await page.screenshot({ path: `${process.env.PAGE_SHOTS}/${name}.png` })
  const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))
  assert.deepEqual(serious.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}: ${nodes[0].failureSummary}`), [])
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= screen.width), `${name} is wider than the screen`)
  assert.equal(await page.locator('img[src=x]').count(), 0)
  console.log('checked', name)
}

async function step (name, run) {
  await run()
  assert.deepEqual(errors, [])
  console.log('passed', name, `at ${Math.round(performance.now() / 1000)} s`)
}

async function ask (...args) {
  return /mcsteward approve (\d+)/.exec(await call('admin', ...args))[1]
}

async function approve () {
  // The page ignores a press just after the list has moved.
  const approved = page.waitForRequest(/\/approve$/).then(() => true)
  await page.getByRole('button', { name: 'Approve' }).first().focus()
  await until(async () => {
    await page.keyboard.press('Enter')
    return Promise.race([approved, sleep(200)])
  })
  await see('Approved.')
}

try {
  const desk = page = await newPage({ viewport: { width: 1280, height: 800 }, permissions: ['clipboard-read', 'clipboard-write'] })

  await step('sign-in', async () => {
    await page.goto(link) // As a link's preview does, which must not spend it.
    await see('It works once')
    assert.ok(!page.url().includes('key='))
    await check('sign-in')
    await page.reload()
    await see('mcsteward web')
    await page.goto(link)
    await see('It works once')
    await page.keyboard.press('Enter')
    await page.getByRole('navigation').waitFor()
  })

  await step('overview', async () => {
    await see(running)
    await see('What Steward sees')
    await page.locator('figure:not([hidden]) canvas').first().waitFor()
    await check('overview')
    await page.getByLabel('30 d').check()
    await press('Restart')
    await page.keyboard.press('Enter') // Cancel has the focus.
    await dialog().waitFor({ state: 'detached' })
    assert.doesNotMatch(file('.mcsteward/audit.jsonl'), /server_control/)
  })

  await step('approvals', async () => {
    await go('Approvals')
    await see('Nothing waits for you')
    const id = await ask('fs_edit', `path=${settings}`, 'old=hello', `new=${markup}`)
    await ask('server_command', 'command=op Mallory')
    await see('op Mallory')
    await see(`+greeting: ${markup}`)
    await until(async () => (await page.title()).startsWith('(2)'))
    await check('approvals')
    await press('Deny', page.getByRole('article').filter({ hasText: 'op Mallory' }))
    await see('Denied.')
    await page.goto(new URL(`approvals/${id}`, link).href) // As from a notification.
    await see(`request ${id}`)
    await approve()
    assert.ok(file(settings).includes(markup))
  })

  await step('activity', async () => {
    await go('Activity')
    await see('denied')
    await call('player', 'send_chat', `message=${markup}`)
    await see('send_chat')
    await check('activity')
    await page.getByLabel('Profile').selectOption('admin')
    await page.getByText('send_chat').waitFor({ state: 'detached' })
    await press('Undo')
    await call('owner', 'fs_edit', `path=${settings}`, 'old=homes: 2', 'new=homes: 9')
    await page.locator('.entry button').waitFor({ state: 'detached' })
    await pressForToast('Undo', 'changed again meanwhile', dialog())
    await call('owner', 'fs_undo', `path=${settings}`)
    await press('Undo')
    await press('Undo', dialog())
    await see('undone', page.locator('.entry'))
    assert.equal(file(settings), 'greeting: hello\nhomes: 2\n')
  })

  await step('bots', async () => {
    await call('owner', 'server_command', 'command=give Steward bread 5')
    await go('Bots')
    await until(async () => await page.locator('canvas').getAttribute('data-frames') > 3)
    await see(markup)
    await see('Bread')
    const job = call('player', 'run_code', 'code=sleep(600000)')
    await see('is running after')
    await check('bots')
    await pressForToast('Stop', 'Stopped job')
    await job
    await go('Backups')
    // Nothing is rendered while nobody watches.
    page.on('request', request => request.url().endsWith('/look') && page.url().endsWith('backups') && errors.push('a frame was asked for'))
  })

  await step('backups', async () => {
    await see('No backup yet')
    await press('Back up now')
    await page.getByLabel('Label').fill('before')
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: /^Restore / }).waitFor()
    await check('backups')
    await call('owner', 'fs_edit', `path=${settings}`, 'old=homes: 2', 'new=homes: 3')
    await page.getByRole('button', { name: /^Restore / }).click()
    await see('The server must be stopped')
    await check('restore')
    await page.getByLabel('What to restore').selectOption('path')
    await page.getByLabel('Its path').fill(settings)
    await see(`replace ${settings}`)
    await press('Restore', dialog())
    await dialog().locator('.notice.good').waitFor()
    assert.match(file(settings), /homes: 2/)
    await press('Close')
  })

  await step('map', async () => {
    const { x, z } = /(?<x>-?\d+), -?\d+, (?<z>-?\d+)/.exec(await call('player', 'observe')).groups
    const gold = `${+x + 3} 90 ${+z + 3}`
    await call('owner', 'server_command', `command=fill ${gold} ${+x + 9} 90 ${+z + 9} gold_block`)
    await go('Map')
    await page.locator('.leaflet-tile[data-frames]').first().waitFor()
    await see('Steward', page.locator('.pin'))
    // A slow browser may miss a whole walk, so the bot goes to and fro until its path is seen.
    let seen = false
    const walks = (async () => {
      for (let out = 1; !seen; out = 1 - out) await call('player', 'move_to_position', `x=${+x + 20 * out}`, `z=${+z + 10 * out}`)
    })()
    await page.locator('path.ahead').waitFor({ state: 'attached' }).finally(() => { seen = true })
    await call('player', 'stop')
    await walks
    await press('Zoom in')
    await press('Select a box')
    await page.mouse.move(500, 300)
    await page.mouse.down()
    await page.mouse.move(600, 380)
    await page.mouse.up()
    await see(/\d+ × \d+ blocks/)
    for (const [label, value] of [['From x', +x - 2], ['From z', +z - 2], ['To x', +x + 14], ['To z', +z + 14]]) await page.getByLabel(label).fill(String(value))
    await press('Compare')
    await see('gold_block', dialog())
    assert.doesNotMatch(await dialog().innerText(), /Undo|dryRun/)
    await check('compare')
    await press('Close')
    await check('map')
    await press('Restore…')
    await dialog().locator('canvas[data-frames]').waitFor()
    await see('This restarts the server')
    await check('box')
    await press('Restore', dialog())
    await dialog().locator('.notice.good').waitFor()
    await press('Close')
    assert.match(await call('owner', 'server_command', `command=execute unless block ${gold} gold_block`), /Test passed/)
    await press('Protect…')
    await page.getByLabel('Name').fill(markup)
    await page.keyboard.press('Enter')
    await page.locator('path.area').waitFor()
    assert.ok(file('.mcsteward/config.yml').includes(`name: "${markup}", dimension: "overworld", from: [${+x - 2}, -2032, ${+z - 2}]`))
    await page.locator('path.area').dispatchEvent('mouseover')
    await see(`Protected from bots: ${markup}`)
  })

  await step('a map that is left open', async () => {
    await page.route('**/map_players', route => route.fulfill({ json: { Data: { players: [{ name: 'Alex', dimension: 'overworld', x: 0, z: 0, online: true }] } } }))
    await go('Approvals')
    await go('Map')
    await page.locator('.pin .online').waitFor({ state: 'attached' })
    await page.evaluate(() => { window.realNow = Date.now })
    await until(async () => {
      if (await page.getByText('places are paused').isVisible()) return true
      await page.evaluate(() => { const later = Date.now() + 600_000; Date.now = () => later })
    })
    await Promise.all([page.waitForRequest('**/map_players'), page.keyboard.press('Shift')])
    await page.evaluate(() => { Date.now = window.realNow })
    await page.unrouteAll({ behavior: 'ignoreErrors' })
  })

  await step('connect', async () => {
    await go('Connect')
    await see('claude mcp add')
    await page.getByLabel('Cursor').check()
    await see('mcpServers')
    await pressForToast('Copy', 'Copied.')
    assert.ok(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())).mcpServers)
    await check('connect')
    await page.getByLabel('ChatGPT').check()
    await see('publicUrl')
    await go('Approvals') // It asks the least while the phone has its turn, and Connect is fresh afterwards.
  })

  await step('the phone', async () => {
    // It comes over HTTPS, to the endpoint's own port.
    const endpoint = /https:\S+/.exec(await mcsteward('status'))[0]
    page = await newPage({ viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true, colorScheme: 'dark', ignoreHTTPSErrors: true })
    await signIn(page, await newLink('--url', endpoint))
    await ask('server_command', 'command=op Alex')
    const ready = { Overview: running, Approvals: 'op Alex', Console: 'joined the game', Map: 'Steward', Activity: 'sign_in', Bots: 'Bread', Backups: 'before', Connect: 'claude mcp add' }
    for (const [screen, text] of Object.entries(ready)) {
      await go(screen)
      await see(text, screen === 'Map' ? page.locator('.pin') : page)
      if (screen === 'Map') await press('Select a box')
      await check(`phone-${screen.toLowerCase()}`)
    }
  })

  await step('approval and sign-out over HTTPS', async () => {
    await go('Approvals')
    await approve()
    assert.match(file('ops.json'), /alex/i)
    const phone = page
    page = desk
    await go('Connect')
    await see('https://127.0.0.1')
    await press('Sign out', page.getByRole('listitem').filter({ hasText: 'https://' }))
    await press('Sign out', dialog())
    await see('mcsteward web', phone.locator('.signin'))
    await phone.context().close()
  })

  await step('console', async () => {
    await go('Console')
    const [input, log] = [page.getByLabel('Command'), page.getByRole('log')]
    await input.fill(`say ${markup}`)
    await input.press('Enter')
    await see(`[Server] ${markup}`)
    await input.press('ArrowUp')
    assert.equal(await input.inputValue(), `say ${markup}`)
    await check('console')
    await page.getByLabel('Warnings').check()
    await until(async () => !await log.getByText('joined the game').count())
    await see('OFFLINE', log.locator('.warn'))
    await page.getByLabel('All').check()
    await see('joined the game')
    appendFileSync(`${dir}/logs/latest.log`, Array.from({ length: 100_000 }, (_, i) => `[10:00:00] [Server thread/ERROR]: flood (${i})\n`).join(''))
    await see('flood (99999)', log.locator('.error'))
    assert.ok(await log.locator('div').count() < 2000)
    await page.getByLabel('Search the logs').fill('FLOOD (5000)')
    await see('flood (5000)', log.locator('mark'))
  })

  const former = await page.evaluate(() => localStorage.getItem('session'))
  await step('crash', async () => {
    await go('Overview')
    await press('Stop')
    await press('Stop', dialog())
    await page.getByRole('heading', { name: 'Stopped' }).waitFor()
    await press('Start')
    await see(running)
    process.kill(+/PID (\d+)/.exec(await call('owner', 'server_status'))[1], 'SIGKILL')
    await see('Next step')
    await press('Theme')
    await check('crash')
    expectOutage = true
  })

  await step('the outage', () => see('mcsteward does not answer'))
  await step('all', async () => {
    if (!String(await once(process.stdin, 'data')).includes('same port')) return
    await see(running)
    await page.getByText('mcsteward does not answer').waitFor({ state: 'detached' })
    assert.notEqual(await page.evaluate(() => localStorage.getItem('session')), former)
  })
} catch (failure) {
  console.log(errors, await page.locator('body').innerText())
  throw failure
} finally {
  await browser.close()
  process.stdin.destroy()
}
