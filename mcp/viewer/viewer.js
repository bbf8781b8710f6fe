// Each frame of a live view is a call and a line in the audit log, so it is slow and ends by itself.
const frameGapMs = 500
const liveFrames = 240
const radiusLimits = [8, 32_000_000]

const element = id => document.getElementById(id)
const picture = element('picture')

// asked holds the arguments of the model's call, and shown those of the picture.
let asked = {}
let shown = {}
// tool and extent are what the server says of the picture.
let tool, extent
let canCall = false
// latest numbers the calls, so that a slow answer never replaces a newer one.
let latest = 0
let framesLeft = 0
let nextFrame

// show reports whether the result held a picture. A failure leaves the last one in place.
function show ({ content = [], isError, _meta }) {
  const text = content.filter(part => part.type === 'text').map(part => part.text).join('\n')
  const image = isError ? undefined : content.find(part => part.type === 'image')
  element('status').textContent = image ? '' : text
  if (!image) return false
  ;({ tool, extent } = _meta?.['mcsteward/picture'] ?? {})
  picture.src = `data:${image.mimeType};base64,${image.data}`
  picture.alt = text.split('\n')[0]
  element('text').textContent = text
  element('frame').hidden = element('words').hidden = false
  showTools()
  return true
}

function showTools () {
  element('map-tools').hidden = !(canCall && extent)
  element('look-tools').hidden = !(canCall && tool === 'look')
  document.body.classList.toggle('map', !element('map-tools').hidden)
}

async function draw (args, { quietly } = {}) {
  const call = ++latest
  element('frame').ariaBusy = !quietly
  const result = await host.request('tools/call', { name: tool, arguments: args })
    .catch(error => ({ isError: true, content: [{ type: 'text', text: error.message }] }))
  if (call !== latest) return
  element('frame').ariaBusy = false
  picture.style.translate = ''
  if (show(result)) {
    shown = args
  } else {
    framesLeft = 0
  }
  if (extent) element('overlay').value = shown.overlay ?? ''
  scheduleFrame()
}

function scheduleFrame () {
  clearTimeout(nextFrame)
  if (document.hidden) framesLeft = 0
  element('follow').ariaPressed = framesLeft > 0
  if (framesLeft > 0) nextFrame = setTimeout(() => { framesLeft--; draw(shown, { quietly: true }) }, frameGapMs)
}

// moveMap shifts the map's middle by so many blocks, and scales its radius.
function moveMap (east, south, scale = 1) {
  if (element('map-tools').hidden) return
  const { minX, maxX, minZ, maxZ } = extent
  const radius = Math.round(scale * Math.max(maxX - minX, maxZ - minZ) / 2)
  draw({
    ...shown,
    x: Math.round((minX + maxX) / 2 + east),
    z: Math.round((minZ + maxZ) / 2 + south),
    radius: Math.min(Math.max(radius, radiusLimits[0]), radiusLimits[1])
  })
}

element('zoom-in').onclick = () => moveMap(0, 0, 0.5)
element('zoom-out').onclick = () => moveMap(0, 0, 2)
element('whole').onclick = () => {
  const { x, z, radius, ...rest } = shown
  draw(rest)
}
element('overlay').onchange = ({ target }) => {
  const { overlay, ...rest } = shown
  draw(target.value ? { ...rest, overlay: target.value } : rest)
}

picture.onkeydown = event => {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key]
  if (!way || !extent) return
  event.preventDefault()
  const step = (extent.maxX - extent.minX) / 4
  moveMap(way[0] * step, way[1] * step)
}

picture.onpointerdown = start => {
  if (element('map-tools').hidden) return
  const moved = event => [event.clientX - start.clientX, event.clientY - start.clientY]
  picture.setPointerCapture(start.pointerId)
  picture.onpointermove = event => { picture.style.translate = moved(event).map(pixels => `${pixels}px`).join(' ') }
  picture.onpointerup = picture.onpointercancel = end => {
    picture.onpointermove = picture.onpointerup = picture.onpointercancel = null
    const [right, down] = moved(end)
    const blocks = extent.blocksPerPixel * picture.naturalWidth / picture.clientWidth
    if (end.type === 'pointerup' && Math.hypot(right, down) > 4) return moveMap(-right * blocks, -down * blocks)
    picture.style.translate = ''
  }
}

element('direction').onchange = ({ target: { value } }) => {
  const { view, yaw, pitch, ...rest } = asked
  draw({ asked, ahead: rest, above: { ...rest, view: 'map' } }[value] ?? { ...rest, yaw: Number(value), pitch: 10 })
}
element('follow').onclick = () => {
  framesLeft = framesLeft > 0 ? 0 : liveFrames
  scheduleFrame()
}

host.handlers.set('ui/notifications/tool-input', params => {
  asked = shown = params.arguments ?? {}
  element('overlay').value = asked.overlay ?? ''
})
host.handlers.set('ui/notifications/tool-result', show)
host.handlers.set('ui/notifications/tool-cancelled', () => { element('status').textContent = 'The call was cancelled.' })
host.handlers.set('ui/resource-teardown', () => { framesLeft = 0; scheduleFrame() })
canCall = Boolean((await host.connect()).hostCapabilities?.serverTools)
showTools()
