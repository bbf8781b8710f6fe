// The client that shows this page speaks JSON-RPC to it over postMessage.
const host = {
  lastID: 0,
  waiting: new Map(),
  // handlers holds a function for each method that the client may send.
  handlers: new Map([['ping', () => {}]]),

  send (message) { parent.postMessage({ jsonrpc: '2.0', ...message }, '*') },

  request (method, params) {
    return new Promise((resolve, reject) => {
      this.waiting.set(++this.lastID, { resolve, reject })
      this.send({ id: this.lastID, method, params })
    })
  },

  receive ({ id, method, params, result, error }) {
    if (method === undefined) {
      const request = this.waiting.get(id)
      this.waiting.delete(id)
      return error ? request?.reject(new Error(error.message)) : request?.resolve(result)
    }
    const handle = this.handlers.get(method)
    handle?.(params ?? {})
    if (id !== undefined) this.send(handle ? { id, result: {} } : { id, error: { code: -32601, message: 'Method not found' } })
  },

  // connect returns what the client says of itself.
  async connect () {
    addEventListener('message', ({ source, data }) => source === parent && data?.jsonrpc === '2.0' && this.receive(data))
    this.handlers.set('ui/notifications/host-context-changed', applyTheme)
    const answer = await this.request('ui/initialize', { appInfo: { name: 'mcsteward', version: '1' }, appCapabilities: {}, protocolVersion: '2026-01-26' })
    applyTheme(answer.hostContext ?? {})
    this.send({ method: 'ui/notifications/initialized', params: {} })
    new ResizeObserver(() => this.send({ method: 'ui/notifications/size-changed', params: { height: document.body.offsetHeight } })).observe(document.body)
    return answer
  }
}

function applyTheme ({ theme, styles }) {
  const { style } = document.documentElement
  if (theme) style.colorScheme = theme
  for (const [name, value] of Object.entries(styles?.variables ?? {})) style.setProperty(name, value)
}
