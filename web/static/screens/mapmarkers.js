import { read } from '../lib/api.js'
import { h, sync } from '../lib/dom.js'
import { every } from '../lib/poll.js'
import { select } from '../lib/widgets.js'
import { at } from './maptiles.js'

const trailLength = 300
/** Finding a person costs two lines of the server's log, so it ends this long after the owner last touched the page. */
const attentionMs = 120_000
/** The places of each bot while a map was open, as {dimension, x, z}. */
const trails = new Map()

const sameDimension = (a, b) => a?.replace('minecraft:', '') === b?.replace('minecraft:', '')
const centre = ({ x, z }) => ({ x: x + 0.5, z: z + 0.5 })

/** Draws players, bots with their paths, the spawn and the protected areas of view.dimension. */
export function markers (map, signal, view) {
  let [players, bots, areas, spawn] = [[], [], [], null]
  const pins = new Map()
  const paths = L.layerGroup().addTo(map)
  const zones = L.layerGroup().addTo(map)
  const finder = select('Find a player or bot', [], () => {})

  const everyone = () => [
    ...bots.map(bot => ({ ...bot, kind: 'bot' })),
    ...players.filter(player => !bots.some(bot => bot.name === player.name)).map(player => ({ ...player, ...centre(player), kind: player.online ? 'online' : 'away' }))
  ]

  function drawPins () {
    const wanted = [...everyone(), ...spawn ? [{ ...centre(spawn), name: 'Spawn', kind: 'spawn', dimension: view.dimension }] : []].filter(one => sameDimension(one.dimension, view.dimension))
    const keyOf = ({ kind, name }) => `${kind} ${name}`
    for (const [key, pin] of pins) if (!wanted.some(one => keyOf(one) === key)) pins.delete(key) && pin.remove()
    for (const one of wanted) {
      // Those who are away show their names only under the pointer, so that they do not cover the map.
      const named = ['bot', 'online'].includes(one.kind)
      if (!pins.has(keyOf(one))) {
        const html = h(`span.${one.kind}`, { title: one.kind === 'away' ? `${one.name}, as last saved` : one.name }, h('i'), named && h('b', one.name))
        pins.set(keyOf(one), L.marker(at(one), { keyboard: false, zIndexOffset: named ? 1000 : 0, icon: L.divIcon({ className: 'pin', iconSize: [0, 0], html }) }).addTo(map))
      }
      pins.get(keyOf(one)).setLatLng(at(one))
    }
    if (finder !== document.activeElement) {
      sync(finder, [['', 'Find…'], ...everyone().map(({ name, kind }) => [name, kind === 'away' ? `${name} (away)` : name])], ([value, text]) => h('option', { value }, text))
    }
  }

  function drawPaths () {
    paths.clearLayers()
    for (const bot of bots.filter(bot => sameDimension(bot.dimension, view.dimension))) {
      L.polyline(trails.get(bot.name).map(at), { color: '#ff7a1a', weight: 3, opacity: 0.8, interactive: false }).addTo(paths)
      if (bot.ahead?.length) L.polyline([bot, ...bot.ahead.map(centre)].map(at), { className: 'ahead', color: '#fff', weight: 3, dashArray: '2 6', interactive: false }).addTo(paths)
    }
  }

  function drawAreas () {
    zones.clearLayers()
    for (const { Name, From, To } of areas.filter(area => !area.Dimension || sameDimension(area.Dimension, view.dimension))) {
      L.rectangle(boundsOf(From, To), { className: 'area', color: '#b04dff', weight: 2, fillOpacity: 0.15 }).bindTooltip(h('span', `Protected from bots: ${Name || 'no name'}`)).addTo(zones)
    }
  }

  let noteBotsKnown
  const botsKnown = new Promise(resolve => { noteBotsKnown = resolve })
  // The frame tells of a lost connection, and the map stays as it was.
  every(signal, 500, () => read('bot_paths', {}, signal).then(found => {
    bots = found
    for (const bot of bots) extendTrail(bot)
    drawPins()
    drawPaths()
  }, () => {}).then(noteBotsKnown))

  const paused = h('div.float.paused', { hidden: true }, 'Players’ places are paused, to spare the server’s log. Touch the map to go on.')
  const people = () => players.filter(player => player.online && !player.bot)
  let touchedAt = Date.now()
  const locate = every(signal, 5000, async () => {
    paused.hidden = !people().length || Date.now() - touchedAt < attentionMs
    const found = paused.hidden && await read('map_players', {}, signal).catch(() => null)
    if (!found) return
    players = found.players ?? []
    drawPins()
    // A crowd is asked after less often.
    await new Promise(resolve => setTimeout(resolve, 1000 * people().slice(3).length))
  })
  for (const kind of ['pointermove', 'pointerdown', 'keydown', 'wheel', 'focus']) {
    addEventListener(kind, () => {
      touchedAt = Date.now()
      if (!paused.hidden) locate()
    }, { signal, capture: true, passive: true })
  }

  return {
    paused,
    botsKnown,
    /** Returns someone who is in the dimension now, if anyone is known to be. */
    someone: () => everyone().find(one => one.kind !== 'away' && sameDimension(one.dimension, view.dimension)),
    redraw () { drawPins(); drawPaths(); drawAreas() },
    setSpawn (place) { spawn = place; drawPins() },
    setAreas (found) {
      if (JSON.stringify(found) === JSON.stringify(areas)) return
      areas = found
      drawAreas()
    },
    finder (enter) {
      finder.onchange = () => {
        const found = everyone().find(({ name }) => name === finder.value)
        if (!found) return
        enter(found.dimension)
        map.setView(at(found), Math.max(map.getZoom(), 2))
      }
      finder.onblur = () => { finder.value = '' }
      return finder
    }
  }
}

/** A leap, as by a teleport or while nobody looked, begins a new trail. */
function extendTrail ({ name, dimension, x, z }) {
  const trail = trails.get(name) ?? []
  const last = trail.at(-1)
  const step = last?.dimension === dimension ? Math.hypot(x - last.x, z - last.z) : Infinity
  if (step > 0.5) trails.set(name, [...step > 20 ? [] : trail.slice(1 - trailLength), { dimension, x, z }])
}

/** Returns the map's bounds of the blocks between two corners, both included. */
export function boundsOf (a, b) {
  return [at({ x: Math.min(a.x, b.x), z: Math.min(a.z, b.z) }), at({ x: Math.max(a.x, b.x) + 1, z: Math.max(a.z, b.z) + 1 })]
}
