import { render } from 'preact';
import { loadSavedTables } from './engine/saved.ts';
import { warmUp } from './engine/warm-up.ts';
import { reloadForThreads, storeForOffline } from './offline/register.ts';
import { App } from './shell/App.tsx';
import { sweep } from './transfer/spool.ts';

// Nothing takes files until it is certain that no reload will lose them.
if (!(await reloadForThreads())) {
  render(<App />, document.body);
  loadSavedTables().then(storeForOffline);
  warmUp();
  sweep();
}
