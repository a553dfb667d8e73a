import type { RecipeName, RecipeParameters } from './recipe-types.js';

export interface OpenOptions {
  /** Default: every core, up to 16. A page that is not cross-origin isolated always gets one. */
  threads?: number;
  /** The zone of Unix times, such as `Asia/Shanghai`. Default: this machine's. */
  timezone?: string;
  /** Bytes that jobs and kept results may use together. Default: 3 GiB, or less where the device has less. */
  memoryLimit?: number;
}

/** A file with its path inside a dropped folder, such as `week/2012-09-17/a.txt`. */
export interface PlacedFile {
  path: string;
  file: Blob | Uint8Array;
}

/** A `File` is named by its `webkitRelativePath` or its name. A string is a file's or folder's path, in Node. */
export type Input = Blob | Uint8Array | PlacedFile | string;
export type Inputs = Input | Iterable<Input>;

export type InputFormat = 'tv' | 'access' | 'csv' | 'jsonl' | 'xml' | 'xlsx' | 'arrow' | 'hive' | 'text';

/** Whatever is left out is recognised from the content. */
export interface ReadOptions {
  format?: InputFormat;
  encoding?: string;
  delimiter?: string;
  header?: boolean;
  /** Names, comma-separated. */
  columns?: string;
  types?: 'text';
  overflow?: 'reject' | 'last';
  /** What becomes of a last row of figures labelled `Total` or the like. */
  totals?: 'reject' | 'keep';
  log_format?: string;
  row?: string;
  sheet?: string;
  decimal?: 'point' | 'comma';
  dates?: 'dmy' | 'mdy' | 'ymd';
}

export type ColumnType =
  'BIGINT' | 'DOUBLE' | 'BOOLEAN' | 'DATE' | 'TIMESTAMP' | 'STRING' | 'VOID' | `ARRAY<${string}>`;

export interface Column {
  name: string;
  type: ColumnType;
}

/** Dates are `2012-09-17` and timestamps `2012-09-17 23:51:45`. Only an integer past 2^53 is a bigint. */
export type Value = null | boolean | number | bigint | string | Value[];
export type Row = Record<string, Value>;

/** Bytes of input as stored. The total grows if a job has to read again. */
export interface Progress {
  bytes: number;
  total: number;
}

export interface JobOptions {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

export interface RunOptions extends JobOptions {
  /** Fail at the first unreadable record or skipped file. */
  strict?: boolean;
}

export interface TableInfo {
  name: string;
  /** `rows` for a result or a saved table. */
  format: InputFormat | 'rows';
  columns: Column[];
  /** The first hundred. */
  files: { name: string; size: number }[];
  fileCount: number;
  bytes: number;
  /** These three are those of the first file, whether chosen or recognised; null where they do not apply. */
  encoding: string | null;
  delimiter: string | null;
  header: boolean | null;
  /** The options that the caller chose. */
  options: ReadOptions;
  /** What was decided at first look, such as the encoding and the delimiter. */
  notes: string[];
  warnings: string[];
  /** The recipes that fit. */
  recipes: RecipeName[];
}

export interface Inspection extends TableInfo {
  /** The first rows. */
  rows: Row[];
}

/** What a drop became. */
export interface Drop {
  /** Largest first. */
  tables: TableInfo[];
  /** Files that are in no table, and why. */
  warnings: string[];
}

export interface Reject {
  file: string;
  line: number;
  reason: string;
  text: string;
}

/** What one of a recipe's rules removed. */
export interface RuleCount {
  name: string;
  description: string;
  rows: number;
  seconds: number | null;
}

export interface Report {
  files: number;
  bytes: number;
  records: number;
  rejected: number;
  /** The first rejects; `Analyzer.rejects` has them all. */
  rejects: Reject[];
  /** Decisions, such as the format, the encoding and the delimiter. */
  notes: string[];
  /** What a user should not miss, such as a file that was skipped. */
  warnings: string[];
  rules: RuleCount[];
  /** The rows of the result. */
  rows: number;
  /** How many threads took a share of the work. */
  threads: number;
  /** Milliseconds. */
  elapsed: number;
}

export type OutputFormat = 'csv' | 'tsv' | 'jsonl' | 'hive' | 'xlsx' | 'arrow';

export interface ExportOptions extends JobOptions {
  /** For csv: no BOM, no `'` before formula-like text, and every digit of a double. */
  exact?: boolean;
  compress?: 'gz' | 'bz2';
  /** Makes a zip of Hive's folder layout, one file for each value of these columns. */
  partitionBy?: string | string[];
  /** For `hive`: the table's name and its `LOCATION` in the DDL. */
  table?: string;
  location?: string;
}

/** Its job joins the queue at the first read, and holds up later calls until it is read out or cancelled. */
export interface Download extends ReadableStream<Uint8Array> {
  /** What the file's name should end in, such as `csv.gz` or `zip`. */
  readonly extension: string;
  /** Set once the stream has ended. */
  readonly written: Written | undefined;
}

export interface Written {
  report: Report;
  /** For `hive`: the `CREATE EXTERNAL TABLE` that reads the output back. */
  ddl: string | null;
  /** How many csv cells got a `'`. */
  guarded: number;
}

/** A query, or a recipe with its parameters. */
export type Request =
  | { sql: string }
  | { [Name in RecipeName]: { recipe: Name; parameters?: RecipeParameters[Name] } }[RecipeName];

export interface Result {
  readonly columns: Column[];
  readonly rowCount: number;
  readonly report: Report;
  /** False if the rows were too many to keep: `rows` and `export` then run the job again. */
  readonly kept: boolean;
  rows(offset?: number, limit?: number, options?: JobOptions): Promise<Row[]>;
  export(format: OutputFormat, options?: ExportOptions): Download;
  /** Makes these rows a table for SQL, in place of any of that name. It outlives `release`. */
  asTable(name: string, options?: JobOptions): Promise<TableInfo>;
  /** Frees the rows now, without waiting for garbage collection. */
  release(): Promise<void>;
}

export interface Parameter {
  name: string;
  description: string;
  /** `texts` is one value a line, `columns` is comma-separated, `moment` is a date or time, `clock` is `02:00`. */
  type:
    | 'integer'
    | 'choice'
    | 'boolean'
    | 'text'
    | 'texts'
    | 'moment'
    | 'clock'
    | 'column'
    | 'columns'
    | 'pattern'
    | 'table'
    | 'rule';
  /** As it would be typed; null if there is none. */
  default: string | null;
  choices: string[];
}

export interface Recipe {
  name: RecipeName;
  description: string;
  /** The format of the tables that it is offered for. */
  format: string;
  parameters: Parameter[];
}

export interface SqlFunction {
  name: string;
  aliases: string[];
  kind: 'operator' | 'scalar' | 'conditional' | 'generator' | 'aggregate' | 'window';
  topic: string;
  signature: string;
  summary: string;
  example: string;
}

export interface SavedTable {
  name: string;
  columns: Column[];
  rowCount: number;
  bytes: number;
  savedAt: Date;
}

/** Tables that outlive the page, in IndexedDB. Elsewhere every call fails with the code `storage`. */
export interface SavedTables {
  list(): Promise<SavedTable[]>;
  /** All or nothing. Fails with the code `exists` if the name is taken, unless `replace` is set. */
  save(name: string, result: Result, options?: JobOptions & { replace?: boolean }): Promise<SavedTable>;
  /** Makes it the analyzer's table of the same name. */
  load(name: string): Promise<TableInfo>;
  delete(name: string): Promise<void>;
}

/** Calls made at the same time queue. After a failure or an abort the analyzer and its tables still work. */
export interface Analyzer {
  readonly threads: number;
  readonly saved: SavedTables;

  /** Makes the files a table, in place of any of that name. */
  add(name: string, inputs: Inputs, options?: ReadOptions, job?: JobOptions): Promise<TableInfo>;
  /** Sorts files of any kinds into tables, under names that are not yet taken. A lone table is `input`. */
  addDrop(inputs: Inputs, job?: JobOptions): Promise<Drop>;
  /** Reads a table's files under these options instead. On failure the table stays as it was. */
  configure(name: string, options: ReadOptions, job?: JobOptions): Promise<TableInfo>;
  inspect(name?: string, options?: JobOptions & { rows?: number }): Promise<Inspection>;
  tables(): Promise<TableInfo[]>;
  remove(name: string): Promise<void>;
  /** Every unreadable record of a table, or of the tables as a request reads them, as JSON Lines. */
  rejects(subject?: string | Request, job?: JobOptions): Download;

  run<Name extends RecipeName>(
    recipe: Name,
    parameters?: RecipeParameters[Name],
    options?: RunOptions,
  ): Promise<Result>;
  sql(query: string, options?: RunOptions): Promise<Result>;
  /** Runs a request once, straight into a stream, keeping no rows. */
  export(request: Request, format: OutputFormat, options?: ExportOptions & RunOptions): Download;
  /** The columns that a query would give, without running it; or fails with the faulty `span`. */
  check(query: string): Promise<Column[]>;

  recipes(): Promise<Recipe[]>;
  recipeSql<Name extends RecipeName>(recipe: Name, parameters?: RecipeParameters[Name]): Promise<string>;
  functions(): Promise<SqlFunction[]>;

  /** Bytes of wasm memory: in use now, and reserved, which is also the peak. */
  memory(): Promise<{ used: number; reserved: number }>;
  /** Ends the workers and any job that is running. */
  close(): Promise<void>;
}
