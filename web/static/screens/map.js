import { post, read } from '../lib/api.js'
import { fill, h, sync, update } from '../lib/dom.js'
import { dateAndTime, words } from '../lib/format.js'
import { icon } from '../lib/icons.js'
import { load } from '../lib/vendor.js'
import { button, empty, live, loading, select } from '../lib/widgets.js'
import { boxTool } from './mapbox.js'
import { markers } from './mapmarkers.js'
import { at, tileLayer } from './maptiles.js'

/** Where the owner last looked, so that a visit to another screen loses nothing. */
let lastView

export async function show (root, signal) {
  const waiting = root.appendChild(loading())
  await load('leaflet')
  if (signal.aborted) return
  const [land, where, legend, message] = [h('div.land', { role: 'application', ariaLabel: 'Map of the world. The arrow keys pan, and plus and minus zoom.' }), h('div.float.where'), h('div.float.legend'), h('div.float.message')]
  const atlas = h('div.card.atlas', land, where, legend, message)
  waiting.replaceWith(atlas)
  const map = L.map(land, { crs: L.CRS.Simple, zoomControl: false, attributionControl: false, minZoom: -8, maxZoom: 4, boxZoom: false, fadeAnimation: false }).setView([0, 0], 1)
  const view = { dimension: lastView?.dimension, overlay: '', backup: undefined }
  let layers = { dimensions: [], overlays: [] }
  const tiles = [] // The land, and any overlay.

  const people = markers(map, signal, view)
  const box = boxTool(map, signal, view, { compare: () => choose({ overlay: overlays.value = 'changes' }), protectedAreas: people.setAreas, toggled: showBackups })
  const dimensions = select('Dimension', [], dimension => { choose({ dimension }); goHome() })
  const overlays = select('Overlay', [], overlay => choose({ overlay }))
  const backups = select('Backup to compare with and restore from', [], backup => choose({ backup: backup || undefined }))

  function showBackups () {
    backups.hidden = view.overlay !== 'changes' && box.panel.hidden
  }

  function choose (change) {
    Object.assign(view, change)
    showBackups()
    if (change.dimension) box.close()
    for (const layer of tiles.splice(change.dimension ? 0 : 1)) layer.remove()
    const failed = error => fill(legend, error.message)
    tiles[0] ??= tileLayer({ dimension: view.dimension }, signal, failed)
    if (view.overlay) tiles.push(tileLayer({ ...view, backup: view.overlay === 'changes' ? view.backup : undefined }, signal, failed))
    for (const layer of tiles) layer.addTo(map)
    // Flowers and water have the overlays' colours.
    tiles[0].getContainer().classList.toggle('beneath', Boolean(view.overlay))
    fill(legend, layers.overlays.find(overlay => overlay.name === view.overlay)?.legend?.map(({ colour, label }) => {
      const swatch = h('i')
      swatch.style.background = colour
      return h('span', swatch, label)
    }))
    people.redraw()
  }

  function goHome () {
    const { minX, minZ, maxX, maxZ, spawn } = layers.dimensions.find(({ label }) => label === view.dimension)
    map.setMinZoom(Math.max(layers.minZoom, Math.min(-2, map.getScaleZoom(256 / Math.max(maxX - minX, maxZ - minZ), 0) | 0)))
    people.setSpawn(spawn)
    if (lastView?.dimension === view.dimension) map.setView(lastView.centre, lastView.zoom, { animate: false })
    else map.setView(at(people.someone() ?? spawn ?? { x: (minX + maxX) / 2, z: (minZ + maxZ) / 2 }), 2, { animate: false })
  }

  const refresh = live(signal, 10_000, async () => {
    const [found, areas, kept] = await Promise.all([read('map_layers', {}, signal), post('areas', {}, signal), read('backup_list', {}, signal), people.botsKnown])
    layers = found
    const options = (parent, pairs) => sync(parent, pairs, ([value, text]) => h('option', { value }, text))
    options(dimensions, layers.dimensions.map(({ label }) => [label, words(label)]))
    options(overlays, [['', 'No overlay'], ...layers.overlays.map(({ name, label }) => [name, name === 'changes' ? 'Changes since a backup' : label])])
    const snapshots = (kept.Backups ?? []).filter(backup => backup.Holds)
    options(backups, snapshots.length ? snapshots.map(({ Name, Time, Label, Kind, Reason }) => [Name, `${dateAndTime(Time)}, ${Label || `${Kind} ${Reason}`}`]) : [['', 'No backup yet']])
    // It goes by name, so that a backup made meanwhile does not take the place of the one that was previewed.
    // One from just before a restore holds what the owner wanted gone.
    if (!snapshots.some(({ Name }) => Name === view.backup)) view.backup = (snapshots.find(({ Reason, Warnings }) => !Reason.includes('restore') && !Warnings?.length) ?? snapshots[0])?.Name
    backups.value = view.backup ?? ''
    people.setAreas(areas)
    dimensions.hidden = layers.dimensions.length < 2
    controls.hidden = !layers.dimensions.length
    if (controls.hidden) {
      update(message, 'none', () => empty('map', 'No land is saved yet', 'The map is drawn from the world’s files, and appears when the server has saved.'))
      return void setTimeout(refresh, 2000)
    }
    fill(message)
    if (tiles.length) return tiles.forEach(layer => layer.refresh())
    choose({ dimension: dimensions.value = (layers.dimensions.find(({ label }) => label === view.dimension) ?? layers.dimensions[0]).label })
    goHome()
  })

  const zoom = (name, label, step) => Object.assign(button(icon(name), 'quiet', () => map.setZoom(map.getZoom() + step)), { ariaLabel: label })
  const controls = h('div.actions', { hidden: true }, dimensions, overlays, backups, people.finder(dimension => {
    if (dimension !== view.dimension && layers.dimensions.some(({ label }) => label === dimension)) {
      choose({ dimension: dimensions.value = dimension })
      goHome()
    }
  }), button([icon('box'), 'Select a box'], '', box.open))
  atlas.append(h('div.float.zoom', zoom('plus', 'Zoom in', 1), zoom('minus', 'Zoom out', -1)), people.paused, box.panel)
  root.firstChild.append(controls)
  atlas.before(refresh.slot)

  const tell = ({ lat, lng }) => { where.textContent = `x ${Math.floor(lng)}, z ${Math.floor(-lat)}` }
  map.on('mousemove click', ({ latlng }) => tell(latlng))
  map.on('moveend', () => tell(map.getCenter()))
  const sizes = new ResizeObserver(() => map.invalidateSize())
  sizes.observe(land)
  signal.addEventListener('abort', () => {
    if (tiles.length) lastView = { dimension: view.dimension, centre: map.getCenter(), zoom: map.getZoom() }
    sizes.disconnect()
    // Leaflet's timer for the end of a zoom would fail on a map that is gone.
    setTimeout(() => map.remove(), 500)
  })
}
