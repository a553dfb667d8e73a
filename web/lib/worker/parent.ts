import { node } from '../platform.js';
import type { FromWorker, ToWorker } from '../protocol.js';

const port = node?.threads.parentPort;

export function post(message: FromWorker, transfer: ArrayBuffer[] = []) {
  if (port) port.postMessage(message, transfer);
  else postMessage(message, { transfer });
}

export function listen(receive: (message: ToWorker) => void) {
  if (port) port.on('message', receive);
  else addEventListener('message', ({ data }) => receive(data));
}

export function catchAll(handle: (thrown: unknown) => void) {
  if (port) process.on('uncaughtException', handle);
  else {
    addEventListener('unhandledrejection', ({ reason }) => handle(reason));
    addEventListener('error', (event) => {
      event.preventDefault();
      handle(event.error);
    });
  }
}
