import { list, navigate, setting } from './link.ts';

/** A value; or a range that includes `from` and stops before `to`; or, with neither, the blanks. */
export interface Filter {
  column: string;
  value?: string;
  from?: string;
  to?: string;
}

/** The link's filters on these columns. Any others were made for other files. */
export function filtersOn(columns: readonly string[]): Filter[] {
  return (list('filters') ?? []).flatMap(({ column, value, from, to }) =>
    column !== undefined && columns.includes(column) ? [{ column, value, from, to }] : [],
  );
}

export const isFiltered = () => setting('filters') !== undefined;

function replace(column: string, replacement: Filter[]) {
  const filters = [...(list('filters') ?? []).filter((filter) => filter.column !== column), ...replacement];
  navigate({ filters: filters.length > 0 ? JSON.stringify(filters) : undefined });
}

export const setFilter = (filter: Filter) => replace(filter.column, [filter]);
export const removeFilter = (column: string) => replace(column, []);
export const clearFilters = () => navigate({ filters: undefined });

export const isApplied = ({ column, value, from, to }: Filter) =>
  filtersOn([column]).some((known) => known.value === value && known.from === from && known.to === to);

export const toggleFilter = (filter: Filter) =>
  isApplied(filter) ? removeFilter(filter.column) : setFilter(filter);
