// What the peers that read saved chunks have in common.
const fs = require('node:fs')
const RegionFile = require('prismarine-provider-anvil/src/region')
const converters = new Map()

// columnOf turns a chunk's NBT into a prismarine column.
exports.columnOf = (registry, raw) => {
  if (!converters.has(registry)) converters.set(registry, require('prismarine-provider-anvil/src/chunk')(registry))
  // prismarine fails on the sections outside the world, which hold only light.
  const sections = raw.value.sections.value
  sections.value = sections.value.filter(section => section.block_states)
  return converters.get(registry).nbtChunkToPrismarineChunk(raw)
}

exports.currentName = block => ({ grass: 'short_grass', chain: 'iron_chain' })[block] ?? block

// savedChunks yields a key and the NBT of each chunk in a folder of region files.
exports.savedChunks = async function * (dir, folder) {
  const names = fs.existsSync(`${dir}/${folder}`) ? fs.readdirSync(`${dir}/${folder}`) : []
  for (const name of names) {
    const [, regionX, regionZ] = name.split('.').map(Number)
    const region = new RegionFile(`${dir}/${folder}/${name}`)
    await region.initialize()
    for (let i = 0; i < 1024; i++) {
      if (region.hasChunk(i & 31, i >> 5)) yield [`${folder} ${regionX * 32 + (i & 31)},${regionZ * 32 + (i >> 5)}`, await region.read(i & 31, i >> 5)]
    }
    await region.close()
  }
}
