import { read } from '../lib/api.js'
import { h } from '../lib/dom.js'
import { paint } from '../lib/picture.js'

const tileSize = 512
/** A browser has six connections to a host. Tiles leave most of them to the rest of the page. */
const mostAtOnce = 3

/** Turns a place in the world into one on the map. */
export const at = ({ x, z }) => L.latLng(-z, x)

/** A layer of map_tile's tiles. Its refresh fetches again those in view that have changed. */
export function tileLayer (args, signal, failed) {
  const shown = new Map()
  const queue = new Set()
  let fetching = 0

  async function fetchTile (canvas) {
    const tile = shown.get(canvas)
    try {
      const { Image, Version, Unchanged, Pending } = await read('map_tile', { ...args, ...tile.place, have: tile.version }, AbortSignal.any([signal, tile.gone.signal]))
      if (!Unchanged) await paint(canvas, Image)
      tile.version = Version
      if (Pending > 0 && shown.has(canvas)) queue.add(canvas)
    } catch (error) {
      if (!error.offline && error.name !== 'AbortError') failed(error)
    }
  }

  function work () {
    for (const canvas of queue) {
      if (fetching === mostAtOnce || signal.aborted) return
      queue.delete(canvas)
      fetching++
      fetchTile(canvas).finally(() => { fetching--; work() })
    }
  }

  const layer = L.gridLayer({ tileSize, minZoom: -16, maxNativeZoom: 0, keepBuffer: 1, updateWhenZooming: false })
  layer.createTile = ({ x, y, z }) => {
    const canvas = h('canvas', { width: tileSize, height: tileSize })
    shown.set(canvas, { place: { zoom: z, x, z: y }, gone: new AbortController() })
    queue.add(canvas)
    work()
    return canvas
  }
  layer.on('tileunload', ({ tile }) => {
    shown.get(tile)?.gone.abort()
    shown.delete(tile)
    queue.delete(tile)
  })
  layer.refresh = () => {
    for (const canvas of shown.keys()) queue.add(canvas)
    work()
  }
  return layer
}
