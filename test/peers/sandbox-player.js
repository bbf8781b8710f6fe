// mineflayer plays on the sandbox: node sandbox-player.js PORT VERSION
// It prints requests to the test, one a line, and waits for a line in answer.
const crypto = require('node:crypto')
const { once } = require('node:events')
const readline = require('node:readline')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')

const [port, version] = process.argv.slice(2)
const bot = mineflayer.createBot({ host: '127.0.0.1', port: Number(port), version, username: 'Peer', auth: 'offline' })
const answers = readline.createInterface({ input: process.stdin })

function fail (why) {
  console.error(why)
  process.exit(1)
}
bot.on('error', fail)
bot.on('kicked', reason => fail('kicked: ' + JSON.stringify(reason)))
answers.on('close', () => process.exit(0))

async function ask (request) {
  console.log(request)
  await once(answers, 'line')
}

async function until (holds) {
  while (!holds()) await bot.waitForTicks(1)
}

const held = name => bot.inventory.items().find(item => item.name === name)
const id = name => bot.registry.itemsByName[name].id

// survey reports a hash of every state in two by two columns, and how often each kind of block occurs.
async function survey () {
  const corner = new Vec3(Math.floor(bot.entity.position.x) & ~15, -64, Math.floor(bot.entity.position.z) & ~15)
  await until(() => [[0, 0], [16, 0], [0, 16], [16, 16]].every(([x, z]) => bot.world.getColumnAt(corner.offset(x, 0, z))))
  const states = Buffer.alloc(32 * 32 * 384 * 2)
  const counts = {}
  for (let i = 0; i < states.length / 2; i++) {
    const state = bot.world.getBlockStateId(corner.offset(i & 31, i >> 10, i >> 5 & 31))
    const { name } = bot.registry.blocksByStateId[state]
    states.writeUInt16BE(state, 2 * i)
    counts[name] = (counts[name] ?? 0) + 1
  }
  await ask('survey ' + JSON.stringify({ hash: crypto.createHash('sha256').update(states).digest('hex'), counts }))
}

async function place (name, pos) {
  await bot.equip(held(name), 'hand')
  await bot.placeBlock(bot.blockAt(pos.offset(0, -1, 0)), new Vec3(0, 1, 0))
  return bot.blockAt(pos)
}

async function craft (name, table) {
  await bot.craft(bot.recipesFor(id(name), null, 1, table)[0], 1, table)
  await until(() => held(name))
}

async function play () {
  const feet = bot.entity.position.floored()
  await survey()
  await ask('scene')
  await until(() => held('raw_iron') && bot.blockAt(feet.offset(1, 0, 0)).name === 'oak_log')

  await bot.equip(held('diamond_axe'), 'hand')
  await bot.dig(bot.blockAt(feet.offset(1, 0, 0)))
  await ask('gather')
  await until(() => held('oak_log'))

  await craft('oak_planks')
  await craft('crafting_table')
  await craft('furnace', await place('crafting_table', feet.offset(2, 0, 0)))

  const furnace = await bot.openFurnace(await place('furnace', feet.offset(-2, 0, 0)))
  await furnace.putFuel(id('coal'), null, 1)
  await furnace.putInput(id('raw_iron'), null, 1)
  await until(() => furnace.fuel > 0)
  await ask('hurry')
  await until(() => furnace.outputItem())
  await furnace.takeOutput()
  furnace.close()

  const chest = await bot.openContainer(bot.blockAt(feet.offset(0, 0, 2)))
  await chest.deposit(id('iron_ingot'), null, 1)
  await chest.withdraw(id('bread'), null, 2)
  chest.close()

  bot.chat('all done')
  await bot.awaitMessage('<Peer> all done')
  const items = {}
  for (const { name, count } of bot.inventory.items()) items[name] = (items[name] ?? 0) + count
  await ask('inventory ' + JSON.stringify(items))
}

bot.once('spawn', () => play().then(() => process.exit(0), fail))
