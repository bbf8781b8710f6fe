import { call, post } from '../lib/api.js'
import { fill, h } from '../lib/dom.js'
import { icon } from '../lib/icons.js'
import { pictureOf } from '../lib/picture.js'
import { restoreDialog } from '../lib/restore.js'
import { button, dialog, field, loading, notice, report, toast } from '../lib/widgets.js'
import { boundsOf } from './mapmarkers.js'

/** No dimension can reach beyond these. */
const everyHeight = [-2032, 2031]

/** These lines of a comparison tell a model which tool to call next. The owner has a button. */
const callsForModels = /^( +Undo: \{|To undo a place, ).*\n/gm

/** Lets the owner drag or type a box, and compare, restore or protect it. */
export function boxTool (map, signal, view, on) {
  const land = map.getContainer()
  const outline = L.rectangle([[0, 0], [0, 0]], { color: '#fff', weight: 2, dashArray: '6 4', fillOpacity: 0.15, interactive: false })
  const corners = ['From', 'To'].map(corner => Object.fromEntries(['x', 'y', 'z'].map(axis =>
    [axis, h('input', { type: 'number', ariaLabel: `${corner} ${axis}`, placeholder: axis === 'y' ? 'any y' : axis, oninput: draw })])))
  const heading = h('strong')
  const panel = h('section.float.box', { hidden: true, ariaLabel: 'The box' },
    h('div.spread', heading, Object.assign(button(icon('bad'), 'quiet.small', close), { ariaLabel: 'Drop the box' })),
    h('div.corners', corners.map(({ x, y, z }, i) => [h('span.muted', i ? 'To' : 'From'), x, y, z])),
    h('div.actions', button('Compare', 'small', compare), button('Restore…', 'small', restore), button('Protect…', 'small', protect)))

  const places = () => corners.map(({ x, y, z }) => ({ x: Math.floor(x.valueAsNumber), y: Math.floor(y.valueAsNumber), z: Math.floor(z.valueAsNumber) }))

  function draw () {
    const [a, b] = places()
    if (Number.isNaN(a.x + a.z + b.x + b.z)) return
    outline.setBounds(boundsOf(a, b)).addTo(map)
    heading.textContent = land.classList.contains('drawing') ? 'Drag on the map, or type' : `${Math.abs(a.x - b.x) + 1} × ${Math.abs(a.z - b.z) + 1} blocks`
  }

  function setCorner (i, { lat, lng }) {
    corners[i].x.value = Math.floor(lng)
    corners[i].z.value = Math.floor(-lat)
  }

  function setDrawing (drawing) {
    land.classList.toggle('drawing', drawing)
    map.dragging[drawing ? 'disable' : 'enable']()
  }

  function open () {
    const middle = map.getBounds().pad(-0.42)
    setCorner(0, middle.getNorthWest())
    setCorner(1, middle.getSouthEast())
    const wasHidden = panel.hidden
    panel.hidden = false
    on.toggled()
    // On a phone the panel would cover the box.
    if (wasHidden && panel.offsetLeft < land.clientWidth / 2) map.panBy([0, panel.offsetHeight / 2], { animate: false })
    setDrawing(true)
    draw()
  }

  function close () {
    panel.hidden = true
    on.toggled()
    outline.remove()
    setDrawing(false)
  }

  land.addEventListener('pointerdown', down => {
    if (!land.classList.contains('drawing')) return
    land.setPointerCapture(down.pointerId)
    setCorner(0, map.mouseEventToLatLng(down))
    const drag = new AbortController()
    const move = event => { setCorner(1, map.mouseEventToLatLng(event)); draw() }
    land.addEventListener('pointermove', move, { signal: drag.signal })
    land.addEventListener('lostpointercapture', () => { drag.abort(); setDrawing(false); draw() }, { signal: drag.signal })
    move(down)
  }, { signal })

  /** Returns the box as the tools take it: [x, z] for every height. */
  function args () {
    const [a, b] = places()
    if (Number.isNaN(a.x + a.z + b.x + b.z)) throw new Error('Both corners need an x and a z.')
    if (Number.isNaN(a.y) !== Number.isNaN(b.y)) throw new Error('Give a y for both corners, or for neither.')
    const list = ({ x, y, z }) => Number.isNaN(y) ? [x, z] : [x, y, z]
    setDrawing(false)
    draw()
    return { from: list(a), to: list(b), dimension: view.dimension }
  }

  async function compare () {
    const box = args()
    const outcome = h('div.stack', { ariaLive: 'polite' }, loading())
    const element = dialog('What has changed in the box', outcome, h('div.actions', button('Close', '', () => element.close())))
    try {
      // The comparison reads the files. If this fails, as with the server down, its answer says how old they may be.
      await call('server_command', { command: 'save-all flush' }).catch(() => {})
      const answer = await call('world_diff', { ...box, backup: view.backup }, signal)
      fill(outcome, report(answer.Text.replace(callsForModels, '')), pictureOf(answer, 'A map of the changes'))
      on.compare()
    } catch (error) {
      fill(outcome, notice('bad', error.message))
    }
  }

  function restore () {
    const box = { ...args(), name: view.backup ?? 'latest' }
    restoreDialog('Restore the box', null, () => box)
  }

  function protect () {
    const { dimension } = args()
    const [from, to] = places().map((place, i) => ({ ...place, y: Number.isNaN(place.y) ? everyHeight[i] : place.y }))
    const name = h('input', { maxLength: 100, placeholder: 'spawn' })
    const add = button('Protect', 'primary', async () => {
      on.protectedAreas(await post('areas/add', { name: name.value.trim(), dimension, from, to }))
      element.close()
      close()
      toast('good', 'The area is protected from bots.')
    })
    const element = dialog('Protect the box from bots', h('form', { onsubmit: event => { event.preventDefault(); add.click() } }, field('Name', name)),
      h('p.muted', 'No bot will dig, place, pour or open anything in it. The bots’ running jobs end. It is written to config.yml, under bots.protectedAreas.'),
      h('div.actions', button('Cancel', '', () => element.close()), add))
  }

  return { panel, open, close }
}
