import { expect, test } from 'vitest';
import { open } from '../../dist/lib/index.js';

const TYPES = { integer: 'number', boolean: 'boolean' };

function declare({ name, description, type, choices, default: preset }) {
  const values =
    choices.length > 0 && type !== 'boolean'
      ? choices.map((choice) => `'${choice}'`).join(' | ')
      : (TYPES[type] ?? 'string');
  return `    /** ${description}${preset ? ` Default: ${preset}.` : ''} */\n    ${name}?: ${values};\n`;
}

test("the recipes' types are the engine's", async () => {
  const analyzer = await open();
  const recipes = await analyzer.recipes();
  await analyzer.close();
  const members = recipes.map(
    ({ name, description, parameters }) =>
      `  /** ${description} */\n  '${name}': {\n${parameters.map(declare).join('')}  };\n`,
  );
  const source = `// Generated from crate/recipes: after a build, run \`npx vitest run recipe-types --update\`.

export type RecipeName = keyof RecipeParameters;

export interface RecipeParameters {
${members.join('')}}
`;
  await expect(source).toMatchFileSnapshot('../../web/lib/recipe-types.ts');
});
