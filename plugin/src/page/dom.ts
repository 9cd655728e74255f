type Child = Element | string | false | undefined

/** A string becomes a text node, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag)
  if (className) element.className = className
  for (const child of children) if (child) element.append(child)
  return element
}

export function labelled<T extends Element>(element: T, label: string, role?: string): T {
  element.setAttribute('aria-label', label)
  if (role) element.setAttribute('role', role)
  return element
}

export function classes(base: string, marks: readonly string[] = []): string {
  return [base, ...marks].join(' ')
}

/** Gives the address of a tile in the layer on show, by its id. */
export type Address = (id: string) => string

/** A link if there is an address, and else a plain box. */
export function link(
  href: string | undefined,
  className: string,
  ...children: Child[]
): HTMLElement {
  if (!href) return el('div', className, ...children)
  return Object.assign(el('a', className, ...children), { href })
}

/** Text in which a line may break after a slash. */
export function wrapped(text = ''): Child[] {
  return text.split(/(?<=\/)/).flatMap((part, index) => (index ? [el('wbr', ''), part] : part))
}
