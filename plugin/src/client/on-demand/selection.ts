// What a switch does to the list of patterns.
import { matcher, matches } from '../../patterns'

/** `pattern` is a tool's name, or that of a whole server. Entries that it covers are dropped. */
export function withPattern(patterns: string[], pattern: string): string[] {
  return [...patterns.filter((entry) => !matches(pattern, entry)), pattern]
}

/** A wider entry is spelt out as those of the `tools` that stay on demand. */
export function withoutPattern(patterns: string[], pattern: string, tools: string[]): string[] {
  const leaving = tools.filter((name) => matches(pattern, name))
  const others = patterns.filter((entry) => !matches(pattern, entry))
  const wide = others.filter((entry) => leaving.some((name) => matches(entry, name)))
  const staying = tools.filter(matcher(wide)).filter((name) => !matches(pattern, name))
  return [...new Set([...others.filter((entry) => !wide.includes(entry)), ...staying])]
}
