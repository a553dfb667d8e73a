import { existsSync } from 'node:fs';
import puppeteer from 'puppeteer-core';
import { find } from './programs.js';

function locate(variable, names, application) {
  const path = process.env[variable] ?? find(...names) ?? [application].find(existsSync);
  if (!path) throw new Error(`No ${names[0]} was found on PATH. Install it, or set ${variable} to its path.`);
  return path;
}

export const chromiumPath = () =>
  locate(
    'CHROMIUM',
    ['chromium', 'chromium-browser', 'google-chrome'],
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  );

export const firefoxPath = () =>
  locate('FIREFOX', ['firefox', 'firefox-esr'], '/Applications/Firefox.app/Contents/MacOS/firefox');

/** A headless `chromium` or `firefox`, under Puppeteer. */
export function launch(name) {
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const browser =
    name === 'firefox'
      ? { browser: 'firefox', executablePath: firefoxPath() }
      : {
          executablePath: chromiumPath(),
          args: ['--disable-gpu', '--disable-component-update', '--disable-quic', ...asRoot],
        };
  return puppeteer.launch({ ...browser, protocolTimeout: 900_000 });
}
