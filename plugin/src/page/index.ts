// The map's frame. The address holds the layer and the tile on show, so Back and links work.
import { folderOf, idOf, type Layer, labels, layers, type Node, type Row } from './data'
import { details } from './details'
import { type Address, classes, el, labelled, link, wrapped } from './dom'
import { drawTiles } from './tiles'

const cards = el('div', 'cards')
const trail = labelled(el('nav', 'trail'), labels.trail)
const canvas = labelled(el('div', 'canvas'), labels.title, 'img')
const panel = labelled(el('div', 'panel'), labels.details, 'region')
const choices = layers.map((each) => {
  const input = Object.assign(el('input', ''), { type: 'radio', name: 'layer', value: each.name })
  input.onchange = () => location.assign(addressIn(each)(idOf(selected)))
  return el('label', '', input, el('span', '', each.title))
})
const legend = Object.entries(labels.legend).map(([key, text]) =>
  el('li', '', el('span', `key ${key}`), text),
)
panel.tabIndex = 0

let layer: Layer
let selected: Node
let drawn = new Map<Node, HTMLElement>()

function addressIn({ name }: Layer): Address {
  return (at) => `#${new URLSearchParams({ host: name, at })}`
}

/** The tile whose children fill the map. */
function focus(): Node {
  return selected.children ? selected : (selected.parent ?? selected)
}

function card({ label, figure, remark, marks, target }: Row): HTMLElement {
  const parts = [el('span', '', label), el('b', '', figure), el('span', '', ...wrapped(remark))]
  return link(target && addressIn(layer)(target), classes('stat', marks), ...parts)
}

function drawMap(): void {
  drawn = drawTiles(canvas, focus())
  if (!drawn.size) canvas.append(el('p', 'dim', labels.empty))
  drawn.get(selected)?.classList.add('selected')
}

function show(): void {
  const wanted = new URLSearchParams(location.hash.slice(1))
  layer = layers.find(({ name }) => name === wanted.get('host')) ?? (layers[0] as Layer)
  const { root, cards: figures } = layer.content()
  const at = wanted.get('at')
  selected = (at && root.find((node) => idOf(node) === at)) || root

  const address = addressIn(layer)
  const losesFocus = [cards, trail, panel].some((part) => part.contains(document.activeElement))
  for (const input of choices.map((choice) => choice.control as HTMLInputElement))
    input.checked = input.value === layer.name
  cards.replaceChildren(...figures.map(card))
  const steps = root.path(selected).map((node) => link(address(idOf(node)), '', node.data.name))
  steps.at(-1)?.setAttribute('aria-current', 'location')
  trail.replaceChildren(...steps)
  panel.replaceChildren(...details(selected, address))
  panel.scrollTop = 0
  if (losesFocus) panel.querySelector('h3')?.focus({ preventScroll: true })
  drawMap()
}

/** Outlines the tile of the panel's row under the pointer or the keyboard's focus. */
function point({ target }: Event): void {
  const id = (target as Element).closest<HTMLElement>('[data-target]')?.dataset.target
  for (const tile of drawn.values()) tile.classList.toggle('pointed', tile.dataset.id === id)
}

canvas.onclick = ({ target }) => {
  const tile = (target as Element).closest('.tile')
  const [node] = [...drawn].find(([, element]) => element === tile) ?? []
  if (!node) return
  // From afar, a click opens the directory. A finding's mark leads straight to the finding.
  const folder = folderOf(node)
  const next = node.data.notes || folder.depth <= focus().depth ? node : folder
  location.assign(addressIn(layer)(idOf(next)))
}
panel.addEventListener('pointerover', point)
panel.addEventListener('focusin', point)
panel.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step) return
  const stops = [...panel.querySelectorAll<HTMLElement>('a, button:not([hidden])')]
  const next = stops[stops.indexOf(document.activeElement as HTMLElement) + step]
  if (next) event.preventDefault()
  next?.focus()
}
addEventListener('keydown', ({ key }) => {
  if (key === 'Escape' && selected.parent) location.assign(addressIn(layer)(idOf(selected.parent)))
})
addEventListener('hashchange', show)
addEventListener('resize', drawMap)

document
  .getElementById('map')
  ?.append(
    el(
      'div',
      'top',
      el('h2', '', labels.title),
      labelled(el('div', 'switch', ...choices), labels.switch, 'radiogroup'),
    ),
    cards,
    el('div', 'board', el('div', 'view', trail, canvas, el('ul', 'legend', ...legend)), panel),
    el('p', 'help dim', labels.help),
  )
show()
