/** The engine's codes, then the package's own. docs/api.md says what each means. */
export type ErrorCode =
  | 'usage'
  | 'input'
  | 'query'
  | 'value'
  | 'output'
  | 'memory'
  | 'aborted'
  | 'internal'
  | 'unsupported'
  | 'startup'
  | 'closed'
  | 'storage'
  | 'exists';

/** Offsets into the query, as `String.prototype.slice` takes them. */
export interface Span {
  start: number;
  end: number;
}

export class DropreduceError extends Error {
  override readonly name = 'DropreduceError';
  readonly code: ErrorCode;
  /** The part of the query that is at fault. */
  readonly span: Span | undefined;

  constructor(code: ErrorCode, message: string, span?: Span) {
    super(message);
    this.code = code;
    this.span = span;
  }
}

export const aborted = () => new DropreduceError('aborted', 'The job was cancelled.');
