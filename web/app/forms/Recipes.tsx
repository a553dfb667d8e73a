import type { Parameter, RecipeName } from 'dropreduce';
import { named, type Options, Select, TextField } from '../controls/fields.tsx';
import { useLoaded } from '../controls/loaded.ts';
import { Failure } from '../controls/Notice.tsx';
import { engine } from '../engine/jobs.ts';
import { pick, sources, type Table, urlLogs } from '../engine/tables.ts';
import { type Phrase, t, tEngine } from '../language/translate.ts';
import { adjust, setting } from '../state/link.ts';
import { Form, Line, TableField } from './Form.tsx';

const TITLES: Record<RecipeName, Phrase> = {
  'tv-programmes': 'Programmes by day',
  'tv-top': 'Top programmes of each day',
  'tv-ratings': 'Ratings, reach and share',
  'tv-flow': 'Channel flow',
  'tv-duplication': 'Audiences that channels share',
  'access-clean': 'Clean an access log',
  'access-top': 'Top values in an access log',
  'access-traffic': 'Traffic over time',
  'url-log': 'Filter and convert a URL log',
  clean: 'Drop incomplete rows',
  'word-count': 'Count words',
  'word-sort': 'Sort words',
};

const FOR_ANY_TABLE = ['clean', 'word-count', 'word-sort', 'url-log'];

/** Parameters that the page sets by other means. */
const MANAGED = ['table', 'dropped'];

function ParameterField({ parameter, name, table }: { parameter: Parameter; name: string; table: Table }) {
  const { type, choices, default: usual } = parameter;
  const field = {
    label: parameter.name,
    hint: tEngine(parameter.description),
    onChange: (value: string) => adjust({ [name]: value }),
  };
  const values = type === 'boolean' ? ['false', 'true'] : choices;
  const options: Options = type === 'column' ? named(table.columns) : values.map((value) => [value, value]);
  return options.length > 0 ? (
    <Select
      {...field}
      value={setting(name) ?? usual ?? ''}
      options={usual === null ? [['', t('None')], ...options] : options}
    />
  ) : (
    <TextField
      {...field}
      type={type === 'integer' ? 'number' : 'text'}
      value={setting(name)}
      placeholder={usual ?? undefined}
    />
  );
}

/** Any recipe that fits the table, with every parameter that it declares. */
export function RecipesForm({ table }: { table: Table }) {
  const { value: all = [], error } = useLoaded(async () => (await engine()).recipes());
  const fitting = sources.value.find(({ name }) => name === table.name)?.recipes ?? [];
  // A URL log is known by its lines, not by its format.
  const likely = urlLogs.value.has(table.name) ? ['url-log'] : fitting.filter((name) => name !== 'url-log');
  const names = new Set([...likely, ...FOR_ANY_TABLE]);
  const recipes = [...names].flatMap((name) => all.filter((recipe) => recipe.name === name));
  const recipe = pick(recipes, setting('recipe'));
  if (!recipe) return error ? <Failure error={error} /> : null;

  const parameters = recipe.parameters.filter(({ name }) => !MANAGED.includes(name));
  const settingOf = ({ name }: Parameter) => `${recipe.name}.${name}`;
  const values = Object.fromEntries(
    parameters.map((parameter) => [parameter.name, setting(settingOf(parameter))]),
  );
  return (
    <Form
      title={t('Recipes')}
      about={t('The built-in jobs, with all their parameters.')}
      name={recipe.name}
      query={{ recipe: recipe.name, parameters: { ...values, table: table.name } }}
    >
      <TableField table={table} />
      <Line label={t('Recipe')}>
        <Select
          bare
          label={t('Recipe')}
          value={recipe.name}
          options={recipes.map(({ name }) => [name, `${t(TITLES[name])} (${name})`])}
          onChange={(recipe) => adjust({ recipe })}
        />
      </Line>
      <Line label={t('Parameters')}>
        <div class="fields">
          {parameters.map((parameter) => (
            <ParameterField
              key={settingOf(parameter)}
              parameter={parameter}
              name={settingOf(parameter)}
              table={table}
            />
          ))}
        </div>
      </Line>
    </Form>
  );
}
