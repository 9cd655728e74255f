import type { Say } from '../language'

const WHOLE = new Intl.NumberFormat('en')
const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

export const figure = (count: number): string => WHOLE.format(count)

export const shortFigure = (count: number): string => SHORT.format(count)

/** "1 file", "2 files" or "2 个文件". */
export function counted(say: Say, count: number, en: string, zh: string): string {
  return say(`${figure(count)} ${en}${count === 1 ? '' : 's'}`, `${figure(count)} ${zh}`)
}

/** Relative to the project root; outside it, from the host's folder on if the path has one. */
export function shortPath(path: string, root: string): string {
  const inside = path.startsWith(root) && /^[\\/]./.test(path.slice(root.length))
  return inside ? path.slice(root.length + 1) : path.replace(/^.+(?=[\\/]\.(dsh|agents)[\\/])/, '…')
}

export function place(path: string, line: number | null | undefined, root: string): string {
  return shortPath(path, root) + (line ? `:${line}` : '')
}
