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
  localStorage.setItem('session', (await post('sign-in', { key })).Secret)
}

const sentence = text => text.replace(/^[a-z]+(?=[ ,:])/, word => word === 'mcsteward' ? word : word[0].toUpperCase() + word.slice(1)).replace(/(?<=^[^\n]*\w)$/, '.')

/** Returns the answer, as a value or for a picture as a Blob. An error has offline set if nothing answered. */
export async function post (path, body = {}, signal) {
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
  if (answer?.signedOut && secret && secret === localStorage.getItem('session')) {
    localStorage.removeItem('session')
    dispatchEvent(new Event('signedout'))
  }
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
