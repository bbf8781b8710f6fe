// The main job, as the official TypeScript client sees it: files, console, logs, players, a bot and a backup.
// MCP_URL and MCP_TOKEN name the endpoint and its owner. The argument is how many blocks the bot must walk.
import assert from 'node:assert/strict'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'

const distance = Number(process.argv[2])
const url = new URL(process.env.MCP_URL)
assert.equal(url.protocol, 'https:')
const client = new Client({ name: 'peer', version: '1' })
await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers: { Authorization: `Bearer ${process.env.MCP_TOKEN}` } } }))

async function call (name, args = {}, { fails = false } = {}) {
  const { content: [{ text }], isError = false } = await client.callTool({ name, arguments: args })
  assert.equal(isError, fails, `${name}: ${text}`)
  return text
}
const command = line => call('server_command', { command: line })
const numbers = text => text.match(/[([](-?[\d.]+)d?, (-?[\d.]+)d?, (-?[\d.]+)d?[)\]]/).slice(1).map(Number)

await client.listTools()
assert.match(await call('fs_list', { path: '.' }), /server\.properties/)
assert.match(await call('fs_read', { path: 'server.properties' }), /server-port=/)
await call('fs_write', { path: 'notes.txt', content: 'grüß dich' })
assert.match(await call('fs_read', { path: 'notes.txt' }), /grüß dich/)
const [startX, , startZ] = numbers(await call('get_position'))
assert.match(await call('server_logs', { waitFor: 'Steward joined the game', since: '1h' }), /Steward joined the game/)
assert.match(await command('list'), /There are 1 of a max/)
await call('server_command', { command: 'op Steward' }, { fails: true })
assert.match(await call('players_list'), /Steward/)
assert.match(await call('player_get', { name: 'Steward' }), /Health: 20/)

await call('move_to_position', { x: startX + distance + 2, z: startZ })
const believed = numbers(await call('get_position'))
const actual = numbers(await command('data get entity Steward Pos'))
assert.ok(Math.hypot(actual[0] - startX, actual[2] - startZ) >= distance, `the server has the bot at ${actual}`)
assert.deepEqual(believed.map(Math.floor), actual.map(Math.floor))

const found = await call('find_blocks', { blockType: 'log', maxDistance: 48 })
const [log] = found.match(/^\w+/)
const [x, y, z] = numbers(found)
assert.match(await call('dig_block', { x, y, z }), new RegExp(`\\+1 ${log}`))
assert.match(await command(`execute if block ${x} ${y} ${z} air`), /Test passed/)
const [groundX, groundY, groundZ] = numbers(await call('find_blocks', { blockType: 'grass_block' }))
await call('place_block', { x: groundX, y: groundY + 1, z: groundZ, item: log })
assert.match(await command(`execute if block ${groundX} ${groundY + 1} ${groundZ} ${log}`), /Test passed/)
assert.match(await call('backup_create'), /verified/)
await client.close()
console.log(`dug ${x} ${y} ${z}, placed ${groundX} ${groundY + 1} ${groundZ} ${log}`)
