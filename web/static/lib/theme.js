const systemIsDark = matchMedia('(prefers-color-scheme: dark)')

/** Follows the system unless the owner has chosen, and fires "theme" for whatever draws on a canvas. */
export function applyTheme () {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? (systemIsDark.matches ? 'dark' : 'light')
  dispatchEvent(new Event('theme'))
}

export function toggleTheme () {
  const dark = document.documentElement.dataset.theme !== 'dark'
  if (dark === systemIsDark.matches) localStorage.removeItem('theme')
  else localStorage.setItem('theme', dark ? 'dark' : 'light')
  applyTheme()
}

/** Returns a colour of the theme, as six hex digits after a #. */
export const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim()

systemIsDark.addEventListener('change', applyTheme)
