// prismarine reads a world's finished chunks. It opens files for writing, so give it a copy.
// Question: {dir, versions}, with a release for each DataVersion. Answer: a line for each chunk.
const fs = require('node:fs')
const zlib = require('node:zlib')
const nbt = require('prismarine-nbt')
const { columnOf, currentName, savedChunks } = require('./saved-chunk')

const { dir, versions } = JSON.parse(fs.readFileSync(0, 'utf8'))
const bare = id => id.replace('minecraft:', '')

// reader returns a function that sums up a chunk by the names of its blocks and biomes.
function reader (version) {
  const registry = require('prismarine-registry')(version)
  const Block = require('prismarine-block')(registry)
  const sums = []
  const describe = state => {
    const block = Block.fromStateId(state, 0)
    const pairs = Object.entries(block.getProperties()).sort(([a], [b]) => a < b ? -1 : 1).map(([key, value]) => `${key}=${value}`)
    return currentName(block.name) + (pairs.length ? `[${pairs.join(',')}]` : '')
  }
  const blocks = new Uint32Array(16 * 16 * 384)
  const biomes = new Uint32Array(4 * 4 * 96)
  return raw => {
    const column = columnOf(registry, raw)
    for (let i = 0; i < blocks.length; i++) {
      const state = column.getBlockStateId({ x: i & 15, y: (i >> 8) - 64, z: i >> 4 & 15 })
      blocks[i] = sums[state] ??= zlib.crc32(describe(state))
    }
    for (let i = 0; i < biomes.length; i++) {
      biomes[i] = zlib.crc32(registry.biomes[column.getBiome({ x: (i & 3) * 4, y: (i >> 4) * 4 - 64, z: (i >> 2 & 3) * 4 })].name)
    }
    return `blocks ${zlib.crc32(blocks)} biomes ${zlib.crc32(biomes)}`
  }
}

const place = (id, pos) => `${bare(id)}@${pos.map(Math.floor).join(',')}`
const entities = list => (list ?? []).flatMap(e => [place(e.id, e.Pos), ...entities(e.Passengers)])

async function main () {
  const readers = Object.fromEntries(Object.entries(versions).map(([dataVersion, version]) => [dataVersion, reader(version)]))
  const answer = {}
  for await (const [key, raw] of savedChunks(dir, 'region')) {
    if (bare(raw.value.Status.value) === 'full') {
      const blockEntities = nbt.simplify(raw.value.block_entities).map(e => place(e.id, [e.x, e.y, e.z]))
      answer[key] = [readers[raw.value.DataVersion.value](raw), ...blockEntities].join(' ')
    }
  }
  for await (const [key, raw] of savedChunks(dir, 'entities')) answer[key] = entities(nbt.simplify(raw).Entities).join(' ')
  console.log(JSON.stringify(answer))
}

main()
