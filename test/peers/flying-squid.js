// Runs flying-squid, an independent server, on loopback: in survival, with a fixed seed and spawn.
// Usage: flying-squid.js VERSION PORT [flat|SEED]
const squid = require('flying-squid')
const { Vec3 } = require('vec3')

const [version, port, terrain = '12345'] = process.argv.slice(2)
const server = squid.createMCServer({
  ...require('flying-squid/config/default-settings.json'),
  version,
  host: '127.0.0.1',
  port: Number(port),
  'online-mode': false,
  'everybody-op': true,
  'max-players': 200,
  'view-distance': Number(process.env.VIEW_DISTANCE ?? 10),
  logging: false,
  worldFolder: undefined,
  gameMode: 0,
  generation: terrain === 'flat'
    ? { name: 'superflat', options: {} }
    : { name: 'diamond_square', options: { worldHeight: 80, seed: Number(terrain) } }
})

// The first dry ground east of the origin.
server.getSpawnPoint = async world => {
  for (let x = 8; ; x++) {
    const feet = new Vec3(x, 100, 8)
    while (await world.getBlockType(feet.offset(0, -1, 0)) === 0) feet.y--
    const ground = await world.getBlock(feet.offset(0, -1, 0))
    if (ground.boundingBox === 'block') return feet.offset(0.5, 0, 0.5)
  }
}
server.on('ready', () => console.log('flying-squid is ready'))
