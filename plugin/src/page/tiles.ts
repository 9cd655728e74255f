// Draws the rectangles. Only what is large enough to see is laid out, whatever the tree's size.
import { treemapSquarify } from 'd3-hierarchy'
import { folderOf, idOf, NOTE_STYLES, type Node } from './data'
import { classes, el } from './dom'

const HEADER = 22
const LETTER = 7
const GAP = { folder: 3, file: 3, part: 1 }
const PADDING = { folder: 3, file: 0, part: 0 }
const squarify = treemapSquarify.ratio(1.3)

/** Fills `box` with the children of `focus`, and returns the element of each one drawn. */
export function drawTiles(box: HTMLElement, focus: Node): Map<Node, HTMLElement> {
  const drawn = new Map<Node, HTMLElement>()

  function fill(
    parent: HTMLElement,
    node: Node,
    x: number,
    y: number,
    right: number,
    bottom: number,
  ) {
    const children = node.children ?? []
    const crowded = ((right - x) * (bottom - y)) / children.length < 900
    const gap = crowded ? 1 : GAP[children[0]?.data.kind ?? 'part']
    squarify(node, x, y, right + gap, bottom + gap)
    for (const child of children) {
      const [left, top] = [Math.round(child.x0), Math.round(child.y0)]
      const [width, height] = [Math.round(child.x1) - left - gap, Math.round(child.y1) - top - gap]
      if (!(width >= 1 && height >= 1)) continue
      const element = tile(child, width, height)
      element.style.cssText += `left:${left}px;top:${top}px;width:${width}px;height:${height}px`
      parent.append(element)
      drawn.set(child, element)
    }
  }

  function tile(node: Node, width: number, height: number): HTMLElement {
    const { kind, name, figure, marks } = node.data
    const element = el('div', classes(`tile ${kind}`, marks))
    element.title = `${node.data.path ?? name}\n${figure}`
    element.dataset.id = idOf(node)
    if (kind === 'folder') tint(element, node)
    // A directory's header is enough for its only file.
    const isAlone = kind === 'file' && node.parent !== focus && node.parent?.children?.length === 1
    const room = isAlone ? 14 : HEADER + 18
    const isOpen = Boolean(node.value && node.children) && width >= 48 && height >= room
    const hasLabel = !isAlone && width >= (kind === 'part' ? 54 : 40) && height >= HEADER - 2
    if (hasLabel) {
      // A figure is shown whole or not at all: beside the name in a header, and else below it.
      const letters = figure.length + (isOpen ? Math.min(name.length, 8) + 1 : 0)
      const hasFigure = width >= LETTER * letters + 12 && (isOpen || height >= 40)
      element.append(el('div', 'label', el('span', '', name), hasFigure && el('b', '', figure)))
      if (kind === 'part' && height >= 56) element.classList.add('tall')
    }
    if (isOpen) {
      const pad = PADDING[kind]
      fill(element, node, pad, hasLabel ? HEADER : 0, width - pad, height - pad)
    }
    // A closed tile shows what is wrong anywhere inside it.
    const covered = isOpen ? [node] : node.descendants()
    element.classList.add(isOpen ? 'open' : 'closed')
    for (const mark of ['over', 'cut'] as const)
      if (covered.some(({ data }) => data.marks?.includes(mark))) element.classList.add(mark)
    const notes = covered.flatMap(({ data }) => data.notes ?? [])
    const gravest = NOTE_STYLES.find((style) => notes.some((note) => note.style === style))
    if (gravest && width >= 14 && height >= 14) element.dataset.note = gravest
    return element
  }

  const sheet = el('div', 'sheet')
  tint(sheet, folderOf(focus))
  if (focus.value && focus.children) fill(sheet, focus, 0, 0, box.clientWidth, box.clientHeight)
  box.replaceChildren(sheet)
  return drawn
}

function tint(element: HTMLElement, { data }: Node): void {
  element.style.setProperty('--heat', String(data.heat ?? 0))
  element.classList.add(data.marks?.includes('over') ? 'warm' : 'cool')
}
