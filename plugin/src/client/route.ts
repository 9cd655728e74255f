import { useCallback, useEffect, useRef, useState } from 'react'
import type { FaultKind } from '../report'
import { useLanguage } from './locale'

export interface Failure {
  /** `offline`: the host gave no usable answer. `unloaded`: it runs without our server half. */
  kind: FaultKind | 'offline' | 'unloaded'
  error: string
}

export interface Answer<Value> {
  /** The last good answer to this query; it stays while the next one loads, or if that fails. */
  value?: Value
  failure?: Failure
  loading: boolean
  refresh(): void
}

type Outcome<Value> = Pick<Answer<Value>, 'value' | 'failure'>

async function ask<Value>(url: string): Promise<Outcome<Value>> {
  try {
    const response = await fetch(url)
    if (response.ok) return { value: await response.json() }
    const body = await response.json().catch(() => ({}))
    const kind = body.kind ?? (response.status === 404 ? 'unloaded' : 'offline')
    return { failure: { kind, error: String(body.error) } }
  } catch (error) {
    return { failure: { kind: 'offline', error: String(error) } }
  }
}

/** Asks one of the plugin's routes, and again whenever `revision` changes. */
export function useRoute<Value>(
  name: string,
  query: Record<string, string>,
  revision: unknown = null,
): Answer<Value> {
  const search = new URLSearchParams({ ...query, lang: useLanguage() })
  const url = `api/context-doctor/${name}?${search}`
  const [state, setState] = useState<Outcome<Value> & { url?: string }>({})
  const [loading, setLoading] = useState(true)
  const latest = useRef(0)

  const load = useCallback(
    async (suffix: string) => {
      const turn = ++latest.current
      setLoading(true)
      const outcome = await ask<Value>(url + suffix)
      if (turn !== latest.current) return // A newer request has started.
      setState((last) => ({ url, value: last.url === url ? last.value : undefined, ...outcome }))
      setLoading(false)
    },
    [url],
  )
  // biome-ignore lint/correctness/useExhaustiveDependencies: `revision` is only a trigger.
  useEffect(() => void load(''), [load, revision])

  const { value, failure } = state.url === url ? state : ({} as Outcome<Value>)
  return { value, failure, loading, refresh: () => void load('&refresh=1') }
}
