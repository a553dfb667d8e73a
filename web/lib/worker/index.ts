// The one script that every worker runs.

import { coordinate, obey, refusal } from './coordinator.js';
import { causeOfDeath, role } from './host.js';
import { catchAll, listen, post } from './parent.js';
import { join } from './pool.js';

function failToStart(thrown: unknown) {
  const message = `The engine could not start (${thrown}). Close other tabs to free memory, or try a current browser.`;
  post({ type: 'died', error: refusal(thrown) ?? { code: 'startup', message } });
}

catchAll((thrown) => post({ type: 'died', error: causeOfDeath(thrown) }));

listen((message) => {
  if (!('module' in message)) return obey(message);
  const { module, assets, ports } = message;
  Object.assign(role, { assets, ports });
  if (message.type === 'coordinate') coordinate(module, message).catch(failToStart);
  else if (ports[0]) join(module, ports[0]).then((work) => work(), failToStart);
});
