interface Entry<Value> {
  value: Promise<Value>
  expires: number
}

const MAX_ENTRIES = 16

/** Keeps the most recently used answers. Callers share a pending one; failures are not kept. */
export class Cache<Value> {
  readonly #entries = new Map<string, Entry<Value>>()

  constructor(private readonly ttlMs: number) {}

  get(question: object, refresh: boolean, answer: () => Promise<Value>): Promise<Value> {
    const key = JSON.stringify(question)
    const known = this.#entries.get(key)
    const usable = known && !refresh && known.expires > performance.now()
    const entry = usable ? known : this.#watch(answer())
    this.#entries.delete(key) // Inserting it again moves it to the end of the map.
    this.#entries.set(key, entry)
    for (const stale of [...this.#entries.keys()].slice(0, -MAX_ENTRIES)) {
      this.#entries.delete(stale)
    }
    return entry.value
  }

  clear(): void {
    this.#entries.clear()
  }

  #watch(value: Promise<Value>): Entry<Value> {
    const entry = { value, expires: Infinity }
    const expireIn = (ms: number) => () => {
      entry.expires = performance.now() + ms
    }
    value.then(expireIn(this.ttlMs), expireIn(0))
    return entry
  }
}
