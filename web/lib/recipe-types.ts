export type RecipeName = keyof RecipeParameters;

export type RecipeParameters = Record<
  | 'tv-programmes'
  | 'tv-top'
  | 'tv-ratings'
  | 'tv-flow'
  | 'tv-duplication'
  | 'access-clean'
  | 'access-top'
  | 'access-traffic'
  | 'url-log'
  | 'clean'
  | 'word-count'
  | 'word-sort',
  Record<string, string | number | boolean | undefined>
>;
