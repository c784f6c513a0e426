import type { VNode } from 'preact'

const PATHS = {
  inbox: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5',
  stats: 'M4 20h16M7 16v-5M12 16V5M17 16V8',
  alert: 'M12 4l9 16H3zM12 10v4M12 17v.01',
  send: 'M21 3L10 14M21 3l-7 18-4-7-7-4z',
  play: 'M7 4l13 8-13 8z',
  chart: 'M3 4h7v6H3zM14 14h7v6h-7zM10 7h7.5v7M6.5 10v7H14',
  agents:
    'M9 11a3.5 3.5 0 100-7 3.5 3.5 0 000 7M2.5 20a6.5 6.5 0 0113 0M16 4.5a3.5 3.5 0 010 6M18.5 14.5a6.5 6.5 0 013 5.5',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5',
  book: 'M5 19V5a2 2 0 012-2h12v14H7a2 2 0 000 4h12M9 7h6',
  menu: 'M4 7h16M4 12h16M4 17h16',
  left: 'M15 5l-7 7 7 7',
  right: 'M9 5l7 7-7 7',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  clock: 'M12 21a9 9 0 100-18 9 9 0 000 18M12 7v5l3 2',
  star: 'M12 3.5l2.6 5.4 5.9.8-4.3 4.1 1 5.9-5.2-2.8-5.2 2.8 1-5.9L3.5 9.7l5.9-.8z',
  chat: 'M4 5h16v11h-9l-5 4v-4H4z',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  plug: 'M9 3v5M15 3v5M6 8h12v4a6 6 0 01-12 0zM12 18v3',
  card: 'M3 6h18v12H3zM3 10h18M7 14.5h3',
  person: 'M12 12a4 4 0 100-8 4 4 0 000 8M4.5 20.5a7.5 6 0 0115 0',
  flag: 'M5 21V4h13l-3 4.5 3 4.5H5',
  cross: 'M6 6l12 12M18 6L6 18',
}

export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
