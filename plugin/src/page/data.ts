// What output/treemap.py sends. A field that has its default is absent.
import { type HierarchyRectangularNode, hierarchy } from 'd3-hierarchy'

export type Mark = 'over' | 'cut' | 'unsent'

export interface Row {
  label: string
  figure: string
  share?: number
  remark?: string
  marks?: Mark[]
  target?: string
}

export interface Note {
  tag: string
  head: string
  text: string
  style: string
}

export interface Tile {
  kind: 'folder' | 'file' | 'part'
  name: string
  figure: string
  size?: number
  path?: string
  line?: number
  heat?: number
  marks?: Mark[]
  children?: Tile[]
  remarks?: string[]
  tables?: { title: string; rows: Row[] }[]
  notes?: Note[]
}

export interface Layer {
  name: string
  title: string
  /** Parsed on first use. */
  content: () => { cards: Row[]; root: Node }
}

type Label =
  'title' | 'switch' | 'trail' | 'details' | 'notes' | 'children' | 'more' | 'empty' | 'help'

interface Labels extends Record<Label, string> {
  units: Record<Tile['kind'], string>
  legend: Record<string, string>
}

export type Node = HierarchyRectangularNode<Tile>

export const labels: Labels = JSON.parse(document.getElementById('labels')?.textContent ?? '')
export const layers = [...document.querySelectorAll<HTMLElement>('[data-layer]')].map(layerIn)

function layerIn(element: HTMLElement): Layer {
  let content: ReturnType<Layer['content']> | undefined
  return {
    name: element.dataset.layer ?? '',
    title: element.dataset.title ?? '',
    content() {
      if (content) return content
      const { cards, root }: { cards: Row[]; root: Tile } = JSON.parse(element.textContent ?? '')
      // The largest child comes first. A node gets its rectangle when it is drawn.
      const tree = hierarchy(root)
        .sum((tile) => tile.size ?? 0)
        .sort((a, b) => (b.value ?? 0) - (a.value ?? 0))
      content = { cards, root: tree as Node }
      return content
    },
  }
}

/** The styles of a note's tag, from the gravest. */
export const NOTE_STYLES = ['red', 'yellow', 'dim']

/** Names a tile in the address, and is the same in every layer. */
export function idOf({ data, parent }: Node): string {
  return data.path ?? `${parent ? idOf(parent) : ''}:${data.line ?? data.name}`
}

/** The tile itself if it is a directory, and else the directory that holds it. */
export function folderOf(node: Node): Node {
  return node.data.kind === 'folder' || !node.parent ? node : folderOf(node.parent)
}
