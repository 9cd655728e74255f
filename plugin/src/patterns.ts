// Tool names and `*` patterns, as `onDemand` and `load_tools` take them.

/** A regular expression could take exponential time on a pattern with many stars. */
export function matches(pattern: string, name: string): boolean {
  if (!pattern.includes('*')) return pattern === name
  const [head = '', ...pieces] = pattern.split('*')
  const tail = pieces.pop() ?? ''
  if (!name.startsWith(head)) return false
  let from = head.length
  for (const piece of pieces) {
    const found = name.indexOf(piece, from)
    if (found < 0) return false
    from = found + piece.length
  }
  return name.length - tail.length >= from && name.endsWith(tail)
}

/** Tests a name against all of `patterns`. */
export function matcher(patterns: string[]): (name: string) => boolean {
  const names = new Set(patterns)
  const starred = patterns.filter((pattern) => pattern.includes('*'))
  return (name) => names.has(name) || starred.some((pattern) => matches(pattern, name))
}

/** The patterns of an `onDemand` value; undefined if the value is wrong. */
export function patternsOf(value: unknown): string[] | undefined {
  const list = value ?? []
  const isPattern = (entry: unknown) => typeof entry === 'string' && /^[\w.*-]+$/.test(entry)
  return Array.isArray(list) && list.every(isPattern) ? list : undefined
}
