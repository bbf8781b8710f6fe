// The benchmark's peer: mineflayer and its pathfinder behind a minimal MCP server on stdio.
// Its tools take the same arguments as mcsteward's, and do no more than call the libraries.
// Usage: mineflayer-mcp.js VERSION PORT USERNAME VIEW_DISTANCE
const mineflayer = require('mineflayer')
const { pathfinder, Movements, goals } = require('mineflayer-pathfinder')
const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js')
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js')
const { Vec3 } = require('vec3')
const { z } = require('zod')

console.log = console.error // The libraries print now and then, and standard output is the protocol's.

const [version, port, firstName, viewDistance] = process.argv.slice(2)
const bots = new Map() // Each name's bot, as a promise that it has spawned.

function join (username) {
  // Naming the version spares it the status ping that mcsteward makes.
  const bot = mineflayer.createBot({ host: '127.0.0.1', port: Number(port), username, version, viewDistance: Number(viewDistance) })
  bot.loadPlugin(pathfinder)
  bots.set(username, new Promise((resolve, reject) => {
    bot.on('error', reject)
    bot.once('end', reason => reject(new Error(reason)))
    bot.once('kicked', reason => console.error(username, 'was kicked:', reason))
    bot.once('spawn', () => {
      // The same rules as a walk of mcsteward's: sprint and leap, but change no block.
      const movements = new Movements(bot)
      movements.canDig = false
      movements.allow1by1towers = false
      bot.pathfinder.setMovements(movements)
      // flying-squid holds back the land until the head turns.
      setTimeout(() => bot.look(bot.entity.yaw + 0.1, 0, true), 500)
      resolve(bot)
    })
  }))
  return bots.get(username)
}

const server = new McpServer({ name: 'mineflayer', version: '1' })

function tool (name, shape, answer) {
  server.registerTool(name, { inputSchema: { ...shape, bot: z.string().default(firstName) } }, async args => ({
    content: [{ type: 'text', text: await answer(await bots.get(args.bot), args) }]
  }))
}

const at = ({ x, y, z }) => `(${Math.floor(x)}, ${Math.floor(y)}, ${Math.floor(z)})`
const place = { x: z.number(), y: z.number().optional(), z: z.number() }
const near = ({ x, y, z }) => y === undefined ? new goals.GoalNearXZ(x, z, 1) : new goals.GoalNear(x, y, z, 1)

tool('get_position', {}, bot => at(bot.entity.position))

tool('spawn_bot', { name: z.string() }, async (_, { name }) => at((await join(name)).entity.position))

tool('get_block_info', place, (bot, { x, y, z }) => {
  const block = bot.blockAt(new Vec3(x, y, z))
  if (!block) throw new Error('not loaded')
  return `${block.name} at ${at(block.position)}`
})

tool('find_blocks', { blockType: z.string(), maxDistance: z.number(), count: z.number().default(1) }, (bot, { blockType, maxDistance, count }) => {
  const found = bot.findBlocks({ matching: bot.registry.blocksByName[blockType].id, maxDistance, count })
  return found.map(pos => `${blockType} at ${at(pos)}`).join('\n') || `No ${blockType} within ${maxDistance} blocks.`
})

tool('find_path', place, (bot, to) => {
  // In one go: by default the search pauses every 40 ms until the next tick, which is not planning time.
  const search = bot.pathfinder.getPathFromTo(bot.pathfinder.movements, bot.entity.position, near(to), { tickTimeout: Infinity })
  const { status, path } = search.next().value.result
  return status === 'success' ? `There is a path to ${at(path.at(-1))}` : `There is no path: ${status}`
})

tool('move_to_position', { ...place, timeoutMs: z.number() }, async (bot, to) => {
  const limit = setTimeout(() => bot.pathfinder.setGoal(null), to.timeoutMs)
  await bot.pathfinder.goto(near(to)).finally(() => clearTimeout(limit))
  return `Arrived at ${at(bot.entity.position)}.`
})

join(firstName)
process.stdin.on('end', () => process.exit())
server.connect(new StdioServerTransport())
