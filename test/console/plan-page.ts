// What the tests of the action plans' pages share.
export const region = (page, name) => page.getByRole('region', { name, exact: true })
export const diagram = (page) => page.getByRole('img', { name: 'Sequence diagram' })
export const versions = (page) => page.getByRole('group', { name: 'Versions' }).getByRole('button')
export const drawing = async (page) => decodeURIComponent(await diagram(page).getAttribute('src'))

/** The next such request reaches the service, and its answer does not come back. */
export async function loseAnswer(page, method, url) {
  let isLost = false
  await page.route(url, async (route) => {
    if (isLost || route.request().method() !== method) return route.fallback()
    isLost = true
    await route.fetch()
    await route.abort()
  })
}
