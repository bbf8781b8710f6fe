// What the peers that read saved chunks have in common.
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
