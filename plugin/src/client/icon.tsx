const PATHS = {
  busy: 'M8 2.5A5.5 5.5 0 1 1 2.5 8',
  check: 'M3.5 8.5l3 3 6-7',
  chevron: 'M6 4l4 4-4 4',
  close: 'M4 4l8 8M12 4l-8 8',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1',
  refresh: 'M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.8v3h-3',
  warning: 'M8 2.5l6 11H2zM8 6.8v2.5M8 11.4v.1',
}

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg className={`cdr-icon cdr-icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
