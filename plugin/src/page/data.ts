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
  cards: Row[]
  root: Tile
}

type Label =
  'title' | 'switch' | 'trail' | 'details' | 'notes' | 'children' | 'more' | 'empty' | 'help'

export interface Labels extends Record<Label, string> {
  units: Record<Tile['kind'], string>
  legend: Record<string, string>
}

export interface Treemap {
  labels: Labels
  layers: [Layer, ...Layer[]]
}

export type Node = HierarchyRectangularNode<Tile>

/** The largest child comes first. A node gets its rectangle when it is drawn. */
export function treeOf(layer: Layer): Node {
  return hierarchy(layer.root)
    .sum((tile) => tile.size ?? 0)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0)) as Node
}

/** Names a tile in the address, and is the same in every layer. */
export function idOf({ data, parent }: Node): string {
  return data.path ?? `${parent ? idOf(parent) : ''}:${data.line ?? data.name}`
}
