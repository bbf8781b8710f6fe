// Fills in the OAuth consent page in Chromium: a wrong token, then MCP_TOKEN.
// Prints the page's text and the address that the browser returns to.
// Usage: consent-page.mjs CHROMIUM AUTHORIZE_URL [SCREENSHOT]
import { chromium } from 'playwright-core'

const [executablePath, address, screenshot] = process.argv.slice(2)
const browser = await chromium.launch({ executablePath, args: ['--disable-quic', '--no-pings', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] })
try {
  const page = await browser.newPage({ ignoreHTTPSErrors: true, viewport: { width: 800, height: 600 } })
  await page.goto(address)
  for (const token of ['a wrong token', process.env.MCP_TOKEN]) {
    console.log(await page.locator('main').innerText())
    if (screenshot) await page.screenshot({ path: screenshot })
    await page.getByLabel('Token of the profile').fill(token)
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')])
  }
  console.log('returned to', page.url())
} finally {
  await browser.close()
}
