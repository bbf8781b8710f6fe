// Replays runs of our physics in prismarine-physics. Reads the runs as JSON on
// stdin and prints, for each, the ticks at which the two part ways. After such
// a tick the replay goes on from our state; otherwise errors add up freely.
const { Physics } = require('prismarine-physics')
const { Vec3 } = require('vec3')

const { version, tolerance, runs } = JSON.parse(require('fs').readFileSync(0, 'utf8'))
const data = require('minecraft-data')(version)
const Block = require('prismarine-block')(version)
const vec = ({ x, y, z }) => new Vec3(x, y, z)

function worldOf (blocks) {
  const states = new Map(blocks.map(([x, y, z, state]) => [`${x},${y},${z}`, state]))
  const kinds = new Map()
  return {
    getBlock (point) {
      const position = point.floored()
      const state = states.get(`${position.x},${position.y},${position.z}`) ?? data.blocksByName[position.y < 0 ? 'stone' : 'air'].defaultState
      if (!kinds.has(state)) kinds.set(state, Block.fromStateId(state, 0))
      return Object.assign(Object.create(kinds.get(state)), { position })
    }
  }
}

function replay ({ blocks, start, effects, ticks }) {
  const world = worldOf(blocks)
  // The peer's table of features forgets, after 1.20, that soul sand and honey slow a player.
  const physics = Physics({ ...data, version: { ...data.version, majorVersion: '1.20' } }, world)
  // The game's own factor, where the peer has 0.4.
  physics.honeyblockJumpSpeed = 0.5
  // The game's own size. With 0.3 and 1.8, rounding lets the peer slip into walls and ceilings.
  physics.playerHalfWidth = Math.fround(0.3)
  physics.playerHeight = Math.fround(1.8)
  const player = { pos: vec(start), vel: new Vec3(0, 0, 0), onGround: false, jumpTicks: 0, depthStrider: 0, pitch: 0, ...effects }
  const partings = []
  ticks.forEach((ours, tick) => {
    player.control = ours.keys
    player.yaw = Math.PI - ours.yaw
    player.vel.add(vec(ours.knock))
    physics.simulatePlayer(player, world)
    const error = player.pos.distanceTo(vec(ours.pos))
    // A tenth of the tolerance in velocity is enough to exceed it within a few ticks.
    if (error > tolerance || player.vel.distanceTo(vec(ours.vel)) > tolerance / 10 || player.onGround !== ours.onGround) {
      partings.push({ tick, pos: player.pos, vel: player.vel })
      Object.assign(player, { pos: vec(ours.pos), vel: vec(ours.vel), onGround: ours.onGround })
    }
  })
  return partings
}

console.log(JSON.stringify(runs.map(replay)))
