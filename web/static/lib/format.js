import { h } from './dom.js'

let clockError = 0

/** Ages are counted by the server's clock, since a phone's may differ. */
export function setServerTime (time) { clockError = new Date(time) - Date.now() }
export const now = () => Date.now() + clockError

export function bytes (count) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(count, 1)) / 10))
  const value = count / 1024 ** power
  return `${+value.toFixed(value < 10 ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`
}

export function duration (ms) {
  const seconds = Math.abs(ms) / 1000
  if (seconds < 60) return `${Math.floor(seconds)} s`
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`
  return `${Math.floor(seconds / 86400)} days`
}

export const clock = (time, timeStyle = 'short') => new Date(time).toLocaleTimeString([], { timeStyle })
export const dateAndTime = time => new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })

export function day (time) {
  const isDaysAgo = days => new Date(time).toDateString() === new Date(now() - days * 86_400_000).toDateString()
  return isDaysAgo(0) ? 'Today' : isDaysAgo(1) ? 'Yesterday' : new Date(time).toLocaleDateString([], { dateStyle: 'full' })
}

/** Puts {heading} before the first item of each day. */
export function withDays (items, timeOf) {
  let last
  return items.flatMap(item => last === (last = day(timeOf(item))) ? [item] : [{ heading: last }, item])
}

/** The title comes late, since the first date that a page formats costs it the loading of a locale. */
function addTitle () { this.title = dateAndTime(this.dateTime) }

function refreshTime (element) {
  const age = now() - new Date(element.dateTime)
  const text = element.classList.contains('bare') ? duration(age) : Math.abs(age) < 5000 ? 'just now' : age < 0 ? `in ${duration(age)}` : `${duration(age)} ago`
  if (element.textContent !== text) element.textContent = text
  return element
}

/** ago gives "5 min ago" or "in 5 min", and since gives "5 min". Both keep themselves up to date. */
export const ago = time => refreshTime(h('time.live', { dateTime: time, onpointerenter: addTitle }))
export const since = time => refreshTime(h('time.live.bare', { dateTime: time, onpointerenter: addTitle }))
export const refreshTimes = () => document.querySelectorAll('time.live').forEach(refreshTime)

/** Returns the time of a tick in ms from the server's status, if it is known. */
export function tickOf ({ State, Ticks, TickCPU }) {
  if (State !== 'running') return null
  const fresh = Ticks && now() - new Date(Ticks.Time) < 10_000
  return fresh || !TickCPU ? Ticks?.Average : TickCPU / 1e6
}

export const capital = text => text.charAt(0).toUpperCase() + text.slice(1)
export const words = id => capital(id.replaceAll('_', ' '))
export const place = ({ x, y, z }) => [x, y, z].map(Math.floor).join(', ')

/** Drops the fences with which a tool marks quoted text for a model. */
export const unquoted = (text = '') => text.replace(/^`{3,}(quoted-data)?(\n|$)/gm, '').trimEnd()
