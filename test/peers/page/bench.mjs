// Times the page's first view with an empty cache, and then keeps ten pages open for as long as it is told.
// Usage: bench.mjs CHROMIUM MCSTEWARD DIR
import { once } from 'node:events'
import { launch, newLink, signIn } from './browser.mjs'

async function frameRate (page, wait) {
  const frames = () => page.locator('canvas[data-frames]').getAttribute('data-frames')
  const [before, began] = [await frames(), performance.now()]
  await wait()
  return (await frames() - before) / (performance.now() - began) * 1000
}

const browser = await launch()
try {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } })
  const [first, link] = [await context.newPage(), await newLink()]
  const address = link.split('#')[0]
  await signIn(first, link)
  const devtools = await context.newCDPSession(first)
  const times = []
  for (let i = 0; i < 5; i++) {
    await first.goto('about:blank')
    await devtools.send('Network.clearBrowserCache')
    await first.goto(address, { waitUntil: 'commit' })
    // The clock is the page's own, which starts with the navigation.
    times.push(await (await first.waitForFunction(() => document.querySelector('.verdict h2') && performance.now())).jsonValue())
  }
  console.log('first view', times.sort((a, b) => a - b)[2])
  await first.goto(`${address}#/bots`)
  await first.locator('.view').waitFor()
  console.log('frames a second', await frameRate(first, () => first.waitForTimeout(5000)))
  await first.close()

  await once(process.stdin, 'data')
  // Pages without a window all count as visible, so each asks as often as one that is watched.
  const pages = []
  for (const screen of ['bots', 'bots', 'bots', 'map', 'map', 'overview', 'overview', 'console', 'activity', 'approvals']) {
    pages.push(await context.newPage())
    await pages.at(-1).goto(`${address}#/${screen}`)
    await pages.at(-1).locator('h1').waitFor()
  }
  console.log('frames a second', await frameRate(pages[0], () => {
    console.log('ten pages are open')
    return once(process.stdin, 'data')
  }))
} finally {
  await browser.close()
  process.stdin.destroy()
}
