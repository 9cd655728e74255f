// The panel beside the map. Its links reach every tile, so it is also the keyboard's way in.
import { folderOf, idOf, labels, NOTE_STYLES, type Node, type Note, type Row } from './data'
import { type Address, classes, el, link, wrapped } from './dom'

const FIRST_NOTES = 3
const PAGE = 50

export function details(node: Node, address: Address): HTMLElement[] {
  const { kind, name, figure, path, marks, remarks = [], tables = [] } = node.data
  const title = el('h3', '', ...wrapped(kind === 'part' || !node.parent ? name : (path ?? name)))
  title.tabIndex = -1

  function group<T>(heading: string, items: T[], first: number, draw: (item: T) => HTMLElement) {
    if (!items.length) return []
    const list = el('ul', '')
    const more = el('button', 'more', labels.more)
    const add = (count: number) => {
      const shown = list.children.length
      list.append(...items.slice(shown, shown + count).map((item) => el('li', '', draw(item))))
      more.hidden = list.children.length === items.length
      return list.children[shown]
    }
    more.onclick = () => add(PAGE)?.querySelector('a')?.focus()
    add(first)
    return [el('h4', '', heading), list, more]
  }

  function row({ label, figure, share = 0, remark, marks, target }: Row): HTMLElement {
    const text = el('span', '', ...wrapped(label), remark && el('i', '', remark))
    const element = link(
      target && address(target),
      classes('row', marks),
      text,
      el('b', '', figure),
    )
    element.style.setProperty('--share', String(share))
    if (target) element.dataset.target = target
    return element
  }

  function note([owner, { tag, head, text, style }]: [Node, Note]): HTMLElement {
    // A finding in a deeper directory is one line, which leads to its place and its text.
    const isHere = folderOf(owner) === folderOf(node)
    const body = el('div', '', el('b', '', ...wrapped(head)), isHere && el('p', '', text))
    const href = owner === node ? undefined : address(idOf(owner))
    return link(href, 'note', el('span', `tag ${style}`, tag), body)
  }

  const notes = node
    .descendants()
    .flatMap((owner) => (owner.data.notes ?? []).map((each): [Node, Note] => [owner, each]))
    .sort(([, a], [, b]) => NOTE_STYLES.indexOf(a.style) - NOTE_STYLES.indexOf(b.style))
  const children = node.children ?? []
  const child = (each: Node) =>
    row({
      label: each.data.name,
      figure: each.data.figure,
      marks: each.data.marks,
      target: idOf(each),
    })
  return [
    title,
    el('p', 'place dim', kind === 'part' && idOf(node)),
    el('p', 'figure', el('b', '', figure), ' ', figure && labels.units[kind]),
    el('p', classes('remarks', marks), remarks.join(' ')),
    ...group(`${labels.notes} (${notes.length})`, notes, FIRST_NOTES, note),
    ...tables.flatMap(({ title, rows }) => group(title, rows, PAGE, row)),
    ...group(`${labels.children} (${children.length})`, children, PAGE, child),
  ]
}
