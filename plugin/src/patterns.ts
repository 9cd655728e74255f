// Tool names and `*` patterns, as `onDemand` and `load_tools` take them.

export const matches = (pattern: string, name: string): boolean =>
  pattern.includes('*') ? starMatcher(pattern)(name) : pattern === name

/** Tests a name against all of `patterns`. */
export function matcher(patterns: string[]): (name: string) => boolean {
  const names = new Set(patterns)
  const starred = patterns.filter((pattern) => pattern.includes('*')).map(starMatcher)
  return (name) => names.has(name) || starred.some((test) => test(name))
}

/** A regular expression could take exponential time on a pattern with many stars. */
function starMatcher(pattern: string): (name: string) => boolean {
  const [head = '', ...pieces] = pattern.split('*')
  const tail = pieces.pop() ?? ''
  return (name) => {
    if (!name.startsWith(head)) return false
    let from = head.length
    for (const piece of pieces) {
      const found = name.indexOf(piece, from)
      if (found < 0) return false
      from = found + piece.length
    }
    return name.length - tail.length >= from && name.endsWith(tail)
  }
}

/** The patterns of an `onDemand` value; undefined if the value is wrong. */
export function patternsOf(value: unknown): string[] | undefined {
  const list = value ?? []
  const isPattern = (entry: unknown) => typeof entry === 'string' && /^[\w.*-]+$/.test(entry)
  return Array.isArray(list) && list.every(isPattern) ? list : undefined
}
