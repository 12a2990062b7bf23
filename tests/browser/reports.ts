// Making a report with the program under test, and opening it in Chromium with no network.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {delimiter, join, resolve} from 'node:path';
import {TestContext} from 'node:test';
import {pathToFileURL} from 'node:url';
import {Browser, chromium, Page} from 'playwright-core';

export const domains = resolve(__dirname, '../../../domains');
const program = process.env.DANDORI ?? resolve(domains, '../build/bin/dandori');

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const places = ['chromium', 'chromium-browser', 'google-chrome'].flatMap(name => folders.map(folder => join(folder, name)));
  return process.env.DANDORI_CHROMIUM ?? places.find(existsSync) ?? assert.fail('no chromium is on PATH; set DANDORI_CHROMIUM');
}

export class Reports {
  private readonly folder = mkdtempSync(join(tmpdir(), 'dandori-'));
  private readonly browser: Promise<Browser> = chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });

  async close(): Promise<void> {
    await (await this.browser).close();
    rmSync(this.folder, {recursive: true});
  }

  file(name: string, contents: string): string {
    writeFileSync(join(this.folder, name), contents);
    return join(this.folder, name);
  }

  // An error, a dialog or a request for another file fails the test. With DANDORI_SCREENSHOTS, that folder gets a
  // picture of the page as the test leaves it.
  async check(test: TestContext, args: string[], exit: number, body: (page: Page) => Promise<void>): Promise<void> {
    const html = join(this.folder, 'report.html');
    const result = spawnSync(program, [...args, '--html', html], {encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe']});
    assert.equal(result.status, exit, result.stderr);

    const page = await (await this.browser).newPage({offline: true, viewport: {width: 1280, height: 760}});
    const troubles: string[] = [];
    page.on('pageerror', error => troubles.push(String(error.stack)));
    page.on('console', message => message.type() !== 'error' || troubles.push(message.text()));
    page.on('dialog', dialog => (troubles.push(dialog.message()), dialog.dismiss()));
    page.on('request', request => request.isNavigationRequest() || troubles.push(request.url()));
    await page.goto(pathToFileURL(html).href);
    assert.deepEqual(troubles, []);
    await body(page);
    assert.deepEqual(troubles, []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), 'the page is too wide');
    if (process.env.DANDORI_SCREENSHOTS) {
      mkdirSync(process.env.DANDORI_SCREENSHOTS, {recursive: true});
      await page.screenshot({path: join(process.env.DANDORI_SCREENSHOTS, test.name.replace(/\W+/g, '-') + '.png')});
    }
    await page.close();
  }
}

// Waits until the text is there.
export async function shows(page: Page, selector: string, text: string | RegExp): Promise<void> {
  await page.locator(selector).filter({hasText: text}).first().waitFor({timeout: 10_000});
}

// Whether that lane's canvas has the style sheet's colour in the column at that share of its width.
export function laneHas(page: Page, label: string, share: number, colour: string): Promise<boolean> {
  return page.evaluate(([label, share, colour]) => {
    const row = Array.from(document.querySelectorAll('.lanes .row')).find(each => each.textContent!.includes(label))!;
    const canvas = row.querySelector('canvas')!;
    const pixels = canvas.getContext('2d')!.getImageData(canvas.width * share, 0, 1, canvas.height).data;
    const hex = getComputedStyle(canvas).getPropertyValue('--' + colour).slice(1) + 'ff';
    return Array.from(pixels, byte => byte.toString(16).padStart(2, '0')).join('').match(/.{8}/g)!.includes(hex);
  }, [label, share, colour] as const);
}
