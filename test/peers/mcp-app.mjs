// Shows the MCP App in Chromium, in a sandboxed frame under the default content policy,
// with the official AppBridge as its host. The bot Alex must be online.
// Usage: mcp-app.mjs CHROMIUM SCREENSHOT_FOLDER. MCP_URL and MCP_TOKEN name the endpoint.
import assert from 'node:assert/strict'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { AppBridge, getToolUiResourceUri, RESOURCE_MIME_TYPE } from '@modelcontextprotocol/ext-apps/app-bridge'
import { chromium } from 'playwright-core'

const [executablePath, folder] = process.argv.slice(2)
const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
const client = new Client({ name: 'peer', version: '1' })
await client.connect(new StreamableHTTPClientTransport(new URL(process.env.MCP_URL), { requestInit: { headers: { Authorization: `Bearer ${process.env.MCP_TOKEN}` } } }))
const withApp = (await client.listTools()).tools.filter(getToolUiResourceUri)
assert.deepEqual(withApp.map(tool => [tool.name, tool.annotations.readOnlyHint]).sort(), [['look', true], ['world_map', true]])
const [app] = (await client.readResource({ uri: getToolUiResourceUri(withApp[0]) })).contents
assert.equal(app.mimeType, RESOURCE_MIME_TYPE)

const browser = await chromium.launch({ executablePath, args: ['--disable-quic', '--no-pings', '--host-resolver-rules=MAP * ~NOTFOUND'] })
const faults = []

// show makes the model's call, and returns the app's frame. Its own calls are added to calls.
async function show (name, args, theme, calls = []) {
  const page = await browser.newPage({ viewport: { width: 640, height: 680 } })
  page.setDefaultTimeout(120_000)
  page.on('pageerror', fault => faults.push(fault.message))
  page.on('console', line => line.type() === 'error' && faults.push(line.text()))
  const transport = {
    start: async () => {},
    close: async () => {},
    send: message => page.evaluate(sent => document.querySelector('iframe').contentWindow.postMessage(sent, '*'), message)
  }
  await page.exposeFunction('toHost', message => {
    if (message.method === 'tools/call') calls.push(message.params.arguments)
    transport.onmessage(message)
  })
  const bridge = new AppBridge(client, { name: 'peer', version: '1' }, { serverTools: {} }, { hostContext: { theme } })
  bridge.onerror = fault => faults.push(fault.message)
  const ready = new Promise(resolve => { bridge.oninitialized = resolve })
  await bridge.connect(transport)
  await page.setContent('<iframe sandbox="allow-scripts" style="width:600px;height:640px;border:0"></iframe>')
  await page.evaluate(html => {
    addEventListener('message', event => window.toHost(event.data))
    document.querySelector('iframe').srcdoc = html
  }, app.text.replace('<title>', `<meta http-equiv="Content-Security-Policy" content="${policy}"><title>`))
  await ready
  await bridge.sendToolInput({ arguments: args })
  await bridge.sendToolResult(await client.callTool({ name, arguments: args }))
  return { page, frame: page.frameLocator('iframe') }
}

try {
  const moves = []
  const map = await show('world_map', { radius: 64 }, 'light', moves)
  const shows = words => map.frame.getByAltText(words).waitFor()
  await shows('x -64 to 64')
  await map.frame.getByLabel('Zoom in').click()
  await shows('x -32 to 32')
  await map.frame.getByRole('img').press('ArrowRight')
  await shows('x -16 to 48')
  await map.page.mouse.move(300, 300)
  await map.page.mouse.down()
  await map.page.mouse.move(300, 200)
  await map.page.mouse.up()
  await map.frame.getByAltText(/z -1\d to 4\d|z -2\d to 4\d/).waitFor()
  await map.frame.getByLabel('Overlay').selectOption('players')
  await map.frame.locator('#text', { hasText: 'Alex at' }).waitFor({ state: 'attached' })
  assert.deepEqual(moves.slice(0, 2), [{ x: 0, z: 0, radius: 32 }, { x: 16, z: 0, radius: 32 }])
  await map.page.screenshot({ path: `${folder}/map.png` })

  const looks = []
  const view = await show('look', { bot: 'Alex', width: 320 }, 'dark', looks)
  await view.frame.getByLabel('Direction').selectOption('North')
  await view.frame.locator('#frame[aria-busy="false"]').waitFor()
  await view.frame.getByRole('button', { name: 'Live' }).click()
  for (let i = 0; looks.length < 3 && i < 1200; i++) await view.page.waitForTimeout(100)
  assert.deepEqual(looks[2], { bot: 'Alex', width: 320, yaw: 180, pitch: 10 })
  await view.page.screenshot({ path: `${folder}/look.png` })
  await client.callTool({ name: 'remove_bot', arguments: { name: 'Alex' } })
  await view.frame.getByRole('button', { name: 'Live', pressed: false }).waitFor()
  assert.notEqual(await view.frame.getByRole('status').innerText(), '')

  const failed = await show('world_map', { dimension: '<img src=x onerror=alert(1)>' }, 'light')
  await failed.frame.getByRole('status').getByText('<img src=x').waitFor()
  assert.deepEqual(faults, [])
  console.log('passed')
} finally {
  await browser.close()
  await client.close()
}
