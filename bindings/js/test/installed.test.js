// The packed package, installed in an empty folder: in Node, through Vite, and from a plain script.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { chromium } from 'playwright-core';
import * as vite from 'vite';

const here = (path) => join(import.meta.dirname, path);
const { version } = JSON.parse(readFileSync(here('../package.json'), 'utf8'));
const root = mkdtempSync(join(tmpdir(), 'frusta app '));
const run = (command, ...values) => execFileSync(command, values, { cwd: root, encoding: 'utf8' });
writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
run('npm', 'install', '--offline', '--no-audit', here(`../../../build/frusta-${version}.tgz`));
symlinkSync(here('../node_modules/three'), join(root, 'node_modules/three'));

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? run('which', 'chromium').trim(),
  args: ['--enable-unsafe-swiftshader', '--disable-quic', '--disable-background-networking'],
});
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

function serve(context, folder) {
  const types = { '.html': 'text/html', '.js': 'text/javascript' };
  const server = createServer(({ url }, response) => {
    const body = readFileSync(join(folder, url));
    response.writeHead(200, { 'content-type': types[extname(url)] ?? 'application/octet-stream' }).end(body);
  });
  context.after(() => server.close());
  return new Promise((resolve) =>
    server.listen(0, '127.0.0.1', () => resolve(`http://127.0.0.1:${server.address().port}`)),
  );
}

async function open(context, url, script = () => {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 450 } });
  page.setDefaultTimeout(120_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'request',
    (request) => new URL(request.url()).origin === new URL(url).origin || problems.push(request.url()),
  );
  context.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.addInitScript(script);
  await page.goto(url);
  return page;
}

test('it has the version of the library, and is small', () => {
  const header = readFileSync(here('../../../include/frusta/version.h'), 'utf8');
  assert.equal(header.match(/(?<=define FRUSTA_VERSION_\w+ )\d+/g).join('.'), version);
  assert.ok(gzipSync(readFileSync(join(root, 'node_modules/frusta/dist/frusta.wasm'))).length < 150 * 1024);
});

test('the snippets of the manual run in Node', () => {
  const snippets = readFileSync(here('../../../docs/javascript.md'), 'utf8').match(/(?<=```js\n).*?(?=```)/gs);
  writeFileSync(join(root, 'manual.js'), snippets.join(''));
  const promised = snippets.join('').match(/(?<=console\.log\(.*\/\/ ).*/g);
  assert.deepEqual(run(process.execPath, 'manual.js').trim().split('\n'), promised);
});

test('from a plain script, culled meshes and their shadows have the same pixels as whole ones', async (context) => {
  cpSync(here('shadows.html'), join(root, 'node_modules/shadows.html'));
  const page = await open(context, `${await serve(context, join(root, 'node_modules'))}/shadows.html`);
  const results = await (await page.waitForFunction(() => globalThis.results)).jsonValue();
  assert.equal(results.length, 6);
  for (const { name, culled, withoutShadows, kept } of results) {
    assert.ok(
      culled === 0 && withoutShadows > 100 && kept < 600,
      JSON.stringify({ name, culled, withoutShadows, kept }),
    );
  }
});

test("it loads through Vite's development server", async (context) => {
  const script = "import { init, Frustum } from 'frusta'; await init(); window.empty = [Frustum.fromPlanes([]).empty];";
  writeFileSync(join(root, 'index.html'), `<script type="module">${script}</script>`);
  const server = await vite.createServer({ root, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
  context.after(() => server.close());
  const page = await open(context, (await server.listen()).resolvedUrls.local[0]);
  assert.deepEqual(await (await page.waitForFunction(() => globalThis.empty)).jsonValue(), [false]);
});

test('the demo, as Vite builds it', async (context) => {
  cpSync(here('../demo'), join(root, 'demo'), { recursive: true, filter: (path) => !path.endsWith('.json') });
  await vite.build({ root: join(root, 'demo'), logLevel: 'error' });
  const url = `${await serve(context, join(root, 'demo/dist'))}/index.html`;

  await context.test('draws the same pixels with and without culling', async (inner) => {
    const page = await open(inner, url, () =>
      document.addEventListener('readystatechange', () => (document.getElementById('fly').checked = false)),
    );
    const [counts, pictures] = [[], []];
    for (const option of ['', '#occlusion', '#frustum']) {
      if (option) await page.uncheck(option);
      const changed = (before) => document.getElementById('drawn').textContent !== before;
      await page.waitForFunction(changed, counts.at(-1) ?? '');
      counts.push(await page.textContent('#drawn'));
      pictures.push(await page.screenshot({ style: 'aside { display: none }' }));
    }
    const [unhidden, inView, all] = counts.map((count) => Number(count.replaceAll(',', '')));
    assert.ok(all === 500_000 && inView < all / 4 && unhidden < inView / 10, counts.join(' '));
    assert.ok(pictures[0].length > 10_000 && pictures.every((picture) => picture.equals(pictures[0])));
  });

  await context.test('says what the browser lacks', async (inner) => {
    for (const [script, lack] of [
      [() => delete globalThis.WebAssembly, /no WebAssembly/],
      [() => (HTMLCanvasElement.prototype.getContext = () => null), /no WebGL 2/],
    ]) {
      await (await open(inner, url, script)).getByText(lack).waitFor();
    }
  });
});
