// mineflayer works the sandbox's stations: node station-player.js PORT VERSION
// It prints "ready", waits for a line, and prints "done" at the end.
const { once } = require('node:events')
const readline = require('node:readline')
const mineflayer = require('mineflayer')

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

async function until (holds) {
  while (!holds()) await bot.waitForTicks(1)
  return holds()
}

const inside = (window, name) => window.items().find(item => item.name === name)
const block = name => until(() => bot.findBlock({ matching: bot.registry.blocksByName[name].id }))

async function trade () {
  const villager = await bot.openVillager(await until(() => bot.nearestEntity(entity => entity.name === 'villager')))
  await villager.trade(0, 2)
  villager.close()
}

async function enchant () {
  const table = await bot.openEnchantmentTable(await block('enchanting_table'))
  await table.putTargetItem(inside(table, 'iron_pickaxe'))
  await table.putLapis(inside(table, 'lapis_lazuli'))
  await until(() => table.enchantments[1].level > 0)
  await table.enchant(1)
  await table.takeTargetItem()
  table.close()
}

async function cut () {
  const cutter = await bot.openBlock(await block('stonecutter'))
  await bot.moveSlotItem(inside(cutter, 'basalt').slot, 0)
  bot._client.write('enchant_item', { windowId: cutter.id, enchantment: 0 })
  await until(() => cutter.slots[1])
  await bot.clickWindow(1, 0, 1)
  cutter.close()
}

async function write () {
  const sign = await block('oak_sign')
  const editor = once(bot._client, 'open_sign_entity')
  await bot.activateBlock(sign)
  await editor
  bot.updateSign(sign, 'Hello\nworld')
  await until(() => bot.blockAt(sign.position).getSignText()[0].includes('world'))
}

bot.once('spawn', async () => {
  console.log('ready')
  await once(answers, 'line')
  await until(() => inside(bot.inventory, 'basalt') && bot.experience.level === 9)
  for (const step of [trade, enchant, cut, write]) {
    console.error(step.name)
    await step().catch(fail)
    await bot.waitForTicks(8)
  }
  await until(() => bot.experience.level === 7)
  console.log('done')
})
