import { post } from './api.js'
import { setServerTime } from './format.js'
import { every } from './poll.js'

/** Holds the latest answer's fields. It fires "change" after each answer, and "event" for each thing that happened. */
export const news = new EventTarget()

export function followNews (signal) {
  news.refresh = every(signal, 1000, async () => {
    const answer = await post('news', { after: news.Latest ?? 0 }, signal).catch(() => null)
    if (!answer) return
    // The files that this page has not loaded yet would be another release's.
    if (news.Version && news.Version !== answer.Version) return location.reload()
    const events = news.Started === answer.Started ? answer.Events ?? [] : []
    setServerTime(answer.Now)
    Object.assign(news, answer)
    news.dispatchEvent(new Event('change'))
    for (const detail of events) news.dispatchEvent(new CustomEvent('event', { detail }))
  }, 15_000)
}

/** Calls changed whenever pick(news) gives something new, and after a restart. */
export function onNews (signal, pick, changed) {
  const state = () => `${news.Started} ${pick(news)}`
  let last = state()
  news.addEventListener('change', () => last === (last = state()) || changed(), { signal })
}
