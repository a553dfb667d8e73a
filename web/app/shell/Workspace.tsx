import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from '../controls/Icon.tsx';
import { Dashboard } from '../dashboards/Dashboard.tsx';
import { InSight } from '../engine/answer.ts';
import { currentSource } from '../engine/tables.ts';
import { CleanForm } from '../forms/Clean.tsx';
import { FilterForm } from '../forms/Filter.tsx';
import { formTable } from '../forms/Form.tsx';
import { GroupForm } from '../forms/Group.tsx';
import { JoinForm } from '../forms/Join.tsx';
import { RecipesForm } from '../forms/Recipes.tsx';
import { type Phrase, t } from '../language/translate.ts';
import { openView, type View, view } from '../state/link.ts';
import { SavedView } from '../views/Saved.tsx';
import { SourcesView } from '../views/Sources.tsx';
import { SqlView } from '../views/Sql.tsx';

const LABELS: Record<View, Phrase> = {
  dashboard: 'Dashboard',
  group: 'Group',
  filter: 'Filter',
  join: 'Join',
  clean: 'Clean',
  recipes: 'Recipes',
  sql: 'SQL',
  sources: 'Sources',
  saved: 'Saved',
};

const FORMS = {
  group: GroupForm,
  filter: FilterForm,
  join: JoinForm,
  clean: CleanForm,
  recipes: RecipesForm,
};

export function Navigation() {
  const element = useRef<HTMLElement>(null);
  // On a phone it is a strip that scrolls sideways.
  useLayoutEffect(() => {
    element.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [view.value]);
  return (
    <nav ref={element} aria-label={t('Navigation')}>
      {(Object.keys(LABELS) as View[]).map((name) => (
        <button
          key={name}
          type="button"
          data-view={name}
          aria-current={name === view.value ? 'page' : undefined}
          onClick={() => openView(name)}
        >
          <Icon name={name} />
          {t(LABELS[name])}
        </button>
      ))}
    </nav>
  );
}

/** A view that keeps its answers and its text once it has been opened. */
function Lasting({ name, children }: { name: View; children: ComponentChildren }) {
  const inSight = view.value === name;
  const opened = useRef(false);
  opened.current ||= inSight;
  return (
    <InSight.Provider value={inSight}>
      <div class="view" hidden={!inSight}>
        {opened.current && children}
      </div>
    </InSight.Provider>
  );
}

export function Workspace() {
  const [name, source, table] = [view.value, currentSource.value, formTable()];
  const Form = name in FORMS ? FORMS[name as keyof typeof FORMS] : undefined;
  useLayoutEffect(() => void scrollTo(0, 0), [name]);
  return (
    <>
      <Lasting name="dashboard">{source && <Dashboard key={source.name} source={source} />}</Lasting>
      <Lasting name="sql">
        <SqlView />
      </Lasting>
      {name !== 'dashboard' && name !== 'sql' && (
        <div class="view">
          {Form && table && <Form key={table.name} table={table} />}
          {name === 'sources' && source && <SourcesView source={source} />}
          {name === 'saved' && <SavedView />}
        </div>
      )}
    </>
  );
}
