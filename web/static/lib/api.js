// Talks to mcsteward. The session's secret is kept in this origin's storage, which no other port can read.

/** Fires "change" when mcsteward stops or starts answering. */
export const connection = Object.assign(new EventTarget(), { online: true })

function setOnline (online) {
  if (connection.online === online) return
  connection.online = online
  connection.dispatchEvent(new Event('change'))
}

export const isSignedIn = () => Boolean(localStorage.getItem('session'))

export async function signIn (key) {
  const { publicKey, keep } = await (await import('./key.js')).newKey()
  const { Secret } = await send('sign-in', { key, publicKey })
  await keep().catch(() => {}) // Without it, a session on loopback ends at the next restart.
  localStorage.setItem('session', Secret)
}

let renewal

/** Replaces a secret that a restart has voided, or signs this browser out. */
async function renew (stale) {
  let secret
  try {
    const { Challenge } = await send('renew', {})
    secret = (await send('renew', { signature: await (await import('./key.js')).sign(Challenge) })).Secret
  } catch (error) {
    if (error.offline) throw error
  }
  if (localStorage.getItem('session') !== stale) return // Another tab was quicker.
  if (secret) return localStorage.setItem('session', secret)
  localStorage.removeItem('session')
  dispatchEvent(new Event('signedout'))
}

const sentence = text => text.replace(/^[a-z]+(?=[ ,:])/, word => word === 'mcsteward' ? word : word[0].toUpperCase() + word.slice(1)).replace(/(?<=^[^\n]*\w)$/, '.')

/** Returns the answer, as a value or for a picture as a Blob. An error has offline set if nothing answered. */
export async function post (path, body = {}, signal) {
  const secret = localStorage.getItem('session')
  try {
    return await send(path, body, signal)
  } catch (error) {
    if (!error.signedOut || !secret) throw error
    if (secret === localStorage.getItem('session')) await (renewal ??= renew(secret).finally(() => { renewal = null }))
    return send(path, body, signal)
  }
}

async function send (path, body, signal) {
  const secret = localStorage.getItem('session')
  let response, answer
  try {
    response = await fetch(`api/${path}`, { method: 'POST', headers: { 'Mcsteward-Session': secret ?? '' }, body: JSON.stringify(body), signal })
    if (response.status >= 502) throw new Error('a proxy has answered in its place')
    const type = response.headers.get('Content-Type')
    answer = await (type === 'image/png' ? response.blob() : type === 'application/json' ? response.json() : response.text())
  } catch {
    signal?.throwIfAborted()
    setOnline(false)
    throw Object.assign(new Error('mcsteward does not answer.'), { offline: true })
  }
  setOnline(true)
  if (!response.ok) throw new Error(answer)
  if (answer?.error) throw Object.assign(new Error(sentence(answer.error)), { signedOut: answer.signedOut })
  return answer
}

/** Calls a tool as the owner, and returns {Text, Data}. */
export const call = (tool, args, signal) => post(`call/${tool}`, args, signal)

/** Returns the value of a tool that reads. */
export const read = async (tool, args, signal) => (await call(tool, args, signal)).Data

/** Is call for a tool whose job may outlast it, and waits for that. */
export async function finish (tool, args) {
  let answer = await call(tool, args)
  while (answer.Job) answer = await call('job_status', { job: answer.Job, wait: 45 })
  return answer
}
