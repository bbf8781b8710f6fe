// What the page's test and benchmark share. Their arguments begin: CHROMIUM MCSTEWARD DIR
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { chromium } from 'playwright-core'

const [executablePath, binary, folder] = process.argv.slice(2)
export const dir = folder

export const launch = () => chromium.launch({
  executablePath, args: ['--disable-gpu', '--disable-quic', '--no-pings', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']
})

/** Runs a command on the instance, and returns all that it printed, also if it failed. */
export async function mcsteward (...args) {
  const { stdout, stderr } = await promisify(execFile)(binary, [...args, '--dir', dir], { timeout: 180_000 }).catch(failure => failure)
  return stdout + stderr
}

export const newLink = async (...args) => (await mcsteward('web', ...args)).match(/^http\S+#key=\w+$/gm).at(-1)

export async function signIn (page, link) {
  await page.goto(link)
  await page.getByRole('button', { name: 'Sign in' }).click()
  await page.getByRole('navigation').waitFor()
}
