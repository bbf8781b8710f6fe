// prismarine counts what a world holds. It opens files for writing, so give it a copy.
// Question: {dir, versions, blocks, items}, with a release for each DataVersion and the ids to count.
// Answer: {block, item, entity}, each a count by id; "*" is all entities.
const fs = require('node:fs')
const nbt = require('prismarine-nbt')
const registryOf = require('prismarine-registry')
const { columnOf, savedChunks } = require('./saved-chunk')

const { dir, versions, blocks, items } = JSON.parse(fs.readFileSync(0, 'utf8'))
const zeros = ids => Object.fromEntries(ids.map(id => [id, 0]))
const answer = { block: zeros(blocks), item: zeros(items), entity: zeros(['*']) }

function countStacks (stacks) {
  for (const stack of stacks.filter(stack => stack?.id)) {
    const id = stack.id.replace('minecraft:', '')
    for (const key of [id, '*'].filter(key => key in answer.item)) answer.item[key] += stack.count ?? stack.Count
    countStacks(stack.components?.['minecraft:container']?.map(slot => slot.item) ?? stack.tag?.BlockEntityTag?.Items ?? [])
    countStacks(stack.components?.['minecraft:bundle_contents'] ?? stack.components?.['minecraft:charged_projectiles'] ?? [])
  }
}

const countHeld = holder => countStacks(
  ['Items', 'Item', 'item', 'Book', 'RecordItem', 'HandItems', 'ArmorItems', 'Inventory', 'SaddleItem', 'body_armor_item'].flatMap(field => holder[field]))

function countEntities (entities) {
  for (const entity of entities ?? []) {
    answer.entity['*']++
    countHeld(entity)
    countEntities(entity.Passengers)
  }
}

async function main () {
  const registries = Object.fromEntries(Object.entries(versions ?? {}).map(([dataVersion, version]) => [dataVersion, registryOf(version)]))
  for await (const [, raw] of savedChunks(dir, 'region')) {
    if (!raw.value.Status.value.endsWith('full')) continue
    nbt.simplify(raw.value.block_entities).forEach(countHeld)
    if (blocks.length === 0) continue
    const registry = registries[raw.value.DataVersion.value]
    const column = columnOf(registry, raw)
    for (let i = 0; i < 16 * 16 * 384; i++) {
      const { name } = registry.blocksByStateId[column.getBlockStateId({ x: i & 15, y: (i >> 8) - 64, z: i >> 4 & 15 })]
      if (blocks.includes(name)) answer.block[name]++
    }
  }
  for await (const [, raw] of savedChunks(dir, 'entities')) countEntities(nbt.simplify(raw).Entities)
  console.log(JSON.stringify(answer))
}

main()
