// mineflayer joins a server, and compares the nine columns around it with what
// prismarine reads from a copy of the world's files.
// Question: {port, version, dir, savedVersion}. Answer: {compared, differences, feet}.
const fs = require('node:fs')
const { once } = require('node:events')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')
const { columnOf, currentName } = require('./saved-chunk')

const { port, version, dir, savedVersion } = JSON.parse(fs.readFileSync(0, 'utf8'))
const bot = mineflayer.createBot({ host: '127.0.0.1', port, version, username: 'Peer', auth: 'offline' })

function fail (why) {
  console.error(why)
  process.exit(1)
}
bot.on('error', fail)
bot.on('kicked', reason => fail('kicked: ' + JSON.stringify(reason)))

// blocksOf returns a function from a state to its block's name and properties.
function blocksOf (registry) {
  const Block = require('prismarine-block')(registry)
  const known = []
  const describe = block => ({ name: currentName(block.name), properties: block.getProperties() })
  return state => (known[state] ??= describe(Block.fromStateId(state, 0)))
}

async function compare () {
  await once(bot, 'spawn')
  const savedRegistry = require('prismarine-registry')(savedVersion)
  const files = new (require('prismarine-provider-anvil').Anvil(savedVersion))(dir + '/region')
  const [savedBlock, seenBlock] = [blocksOf(savedRegistry), blocksOf(bot.registry)]
  const answer = { compared: 0, differences: [] }
  const feet = bot.entity.position.floored()
  for (let n = 0; n < 9; n++) {
    const [x, z] = [(feet.x >> 4) + n % 3 - 1, (feet.z >> 4) + Math.floor(n / 3) - 1]
    while (!bot.world.getColumn(x, z)) await bot.waitForTicks(1)
    const [saved, seen] = [columnOf(savedRegistry, await files.loadRaw(x, z)), bot.world.getColumn(x, z)]
    for (let i = 0; i < 16 * 16 * 384; i++, answer.compared++) {
      const pos = new Vec3(i & 15, (i >> 8) - 64, i >> 4 & 15)
      const [a, b] = [savedBlock(saved.getBlockStateId(pos)), seenBlock(seen.getBlockStateId(pos))]
      const biomes = [savedRegistry.biomes[saved.getBiome(pos)].name, bot.registry.biomes[seen.getBiome(pos)].name.replace('minecraft:', '')]
      // Later releases have added properties, so only the saved ones are compared.
      const same = a.name === b.name && biomes[0] === biomes[1] && Object.keys(a.properties).every(key => `${a.properties[key]}` === `${b.properties[key]}`)
      if (!same && answer.differences.length < 10) answer.differences.push(JSON.stringify([x, z, pos, a, b, biomes]))
    }
  }
  await bot.waitForTicks(10)
  answer.feet = bot.entity.position.floored()
  console.log(JSON.stringify(answer))
}

compare().then(() => process.exit(0), fail)
