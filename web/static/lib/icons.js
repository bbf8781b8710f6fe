/** Outlines on a grid of 24. */
const outlines = {
  overview: 'M3 12h4l3-8 4 16 3-8h4',
  approvals: 'M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6zM8.5 12l2.5 2.5 4.5-5',
  activity: 'M9 6h12M9 12h12M9 18h12M4 6h.1M4 12h.1M4 18h.1',
  console: 'M3 5h18v14H3zM7 9.5l3 2.5-3 2.5M13 15h4',
  map: 'M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14',
  bots: 'M5 8h14v12H5zM12 8V4M9.5 13v1M14.5 13v1M2 13v3M22 13v3',
  backups: 'M3 4h18v5H3zM5 9v11h14V9M10 13h4',
  connect: 'M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3',
  more: 'M4 7h16M4 12h16M4 17h16',
  theme: 'M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z',
  leave: 'M10 4H5v16h5M15 8l4 4-4 4M19 12H9',
  good: 'M5 12.5l4.5 4.5L19 7.5',
  warn: 'M12 6v8M12 18v.1',
  bad: 'M7 7l10 10M17 7L7 17',
  idle: 'M9 7v10M15 7v10',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  box: 'M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4'
}

export function icon (name) {
  const [svg, path] = ['svg', 'path'].map(tag => document.createElementNS('http://www.w3.org/2000/svg', tag))
  svg.setAttribute('viewBox', '0 0 24 24')
  svg.setAttribute('class', 'icon')
  svg.setAttribute('aria-hidden', 'true')
  path.setAttribute('d', outlines[name])
  svg.append(path)
  return svg
}
