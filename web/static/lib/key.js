// This browser's signing key, with which a session on loopback earns a new secret after a restart. No script can export it.

const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' }
const base64 = buffer => btoa(String.fromCharCode(...new Uint8Array(buffer)))

const resultOf = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result)
  request.onerror = () => reject(request.error)
})

async function withStore (use) {
  const opening = indexedDB.open('mcsteward')
  opening.onupgradeneeded = () => opening.result.createObjectStore('keys')
  const database = await resultOf(opening)
  return resultOf(use(database.transaction('keys', 'readwrite').objectStore('keys'))).finally(() => database.close())
}

/** Returns a new key's public half, and a function that keeps the key in place of the former. */
export async function newKey () {
  const { publicKey, privateKey } = await crypto.subtle.generateKey(algorithm, false, ['sign'])
  return { publicKey: base64(await crypto.subtle.exportKey('raw', publicKey)), keep: () => withStore(store => store.put(privateKey, 'session')) }
}

export async function sign (text) {
  return base64(await crypto.subtle.sign(algorithm, await withStore(store => store.get('session')), new TextEncoder().encode(text)))
}
