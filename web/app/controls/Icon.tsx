const PATHS = {
  dashboard: 'M4 20V11M9.3 20V4M14.7 20v-7M20 20V8',
  group: 'M19 5H6l6.5 7L6 19h13',
  filter: 'M4 5h16l-6 7.5V19l-4-2v-4.5z',
  join: 'M3 12a6 6 0 1 0 12 0 6 6 0 1 0-12 0M9 12a6 6 0 1 0 12 0 6 6 0 1 0-12 0',
  clean: 'M10 6l2 5 5 2-5 2-2 5-2-5-5-2 5-2zM18 3v5M15.5 5.5h5',
  recipes: 'M5 19V6a2 2 0 0 1 2-2h12v13H7a2 2 0 0 0 0 4h12M9 8h6',
  sql: 'M8 7l-5 5 5 5M16 7l5 5-5 5',
  sources: 'M6 3h8l5 5v13H6zM14 3v5h5',
  saved: 'M6 4h12v17l-6-4-6 4z',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  drop: 'M12 3v11M7.5 10l4.5 4.5 4.5-4.5M4 15v5h16v-5',
  folder: 'M3 5h6l2 3h10v11H3z',
  link: 'M10 14l4-4M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11',
  light:
    'M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6L19 19M5 19l1.4-1.4M17.6 6.4L19 5',
  dark: 'M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z',
  close: 'M6 6l12 12M18 6L6 18',
  add: 'M12 5v14M5 12h14',
  done: 'M5 12.5l4.5 4.5L19 7',
  warning: 'M12 4l9 16H3zM12 10v4M12 17v.1',
  clock: 'M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 7v5l3 2',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5',
  delete: 'M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  run: 'M7 5l12 7-12 7z',
  tv: 'M3 7h18v12H3zM8 3l4 4 4-4',
  access: 'M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M3 12h18M12 3c5 5 5 13 0 18-5-5-5-13 0-18',
  table: 'M3 5h18v14H3zM3 10h18M9 5v14',
  text: 'M4 6h16M4 12h16M4 18h10',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
