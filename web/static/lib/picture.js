import { h } from './dom.js'

/** Makes a canvas show a PNG, given as a Blob or in base64. */
export async function paint (canvas, png) {
  const bitmap = await createImageBitmap(png instanceof Blob ? png : new Blob([Uint8Array.from(atob(png), letter => letter.charCodeAt(0))]))
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height })
  canvas.getContext('2d').drawImage(bitmap, 0, 0)
  bitmap.close()
  canvas.dataset.frames = Number(canvas.dataset.frames ?? 0) + 1
}

/** Returns the picture of a tool's answer as an element, if it has one. */
export function pictureOf ({ Image }, description) {
  if (!Image) return null
  const canvas = h('canvas.picture', { role: 'img', ariaLabel: description })
  paint(canvas, Image)
  return canvas
}
