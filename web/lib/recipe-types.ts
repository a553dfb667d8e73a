// Generated from crate/recipes: after a build, run `npx vitest run recipe-types --update`.

export type RecipeName = keyof RecipeParameters;

export interface RecipeParameters {
  /** Viewers, total time and average time of every programme on every day. */
  'tv-programmes': {
    /** Show only this channel, or these, one a line. */
    channel?: string;
    /** Show only this programme, or these, one a line. */
    programme?: string;
    /** Show nothing before this date or time. */
    from?: string;
    /** Show nothing after this date, or from this time on. */
    to?: string;
    /** When a day begins, for ratings per day. Default: 00:00. */
    day_starts?: string;
    /** Rows shorter than this are channel hopping, and are dropped. Default: 2. */
    min_seconds?: number;
    /** Count each second of a box once, or keep overlapping rows as the usual Hadoop job does. Default: once. */
    overlaps?: 'once' | 'keep';
    /** Merge the episodes of a programme, by stripping a final (digits) from its name. Default: separate. */
    episodes?: 'separate' | 'merge';
    /** Cut a spell on one channel after this many minutes: the box is on, but the television is off. */
    cap_minutes?: number;
    /** Rows at most this far apart follow one another, as one spell or as a switch. Default: 60. */
    gap_seconds?: number;
    /** The table or view to read. Default: input. */
    table?: string;
    /** Give the rows that this rule drops, in place of the result. */
    dropped?: 'named' | 'long_enough' | 'forward' | 'once';
  };
  /** The top programmes of each day. */
  'tv-top': {
    /** How many programmes a day. Default: 10. */
    n?: number;
    /** What to rank by. Default: avg_seconds. */
    by?: 'avg_seconds' | 'seconds' | 'viewers';
    /** Leave out programmes with fewer viewers. Default: 1. */
    min_viewers?: number;
    /** Show only this channel, or these, one a line. */
    channel?: string;
    /** Show only this programme, or these, one a line. */
    programme?: string;
    /** Show nothing before this date or time. */
    from?: string;
    /** Show nothing after this date, or from this time on. */
    to?: string;
    /** When a day begins, for ratings per day. Default: 00:00. */
    day_starts?: string;
    /** Rows shorter than this are channel hopping, and are dropped. Default: 2. */
    min_seconds?: number;
    /** Count each second of a box once, or keep overlapping rows as the usual Hadoop job does. Default: once. */
    overlaps?: 'once' | 'keep';
    /** Merge the episodes of a programme, by stripping a final (digits) from its name. Default: separate. */
    episodes?: 'separate' | 'merge';
    /** Cut a spell on one channel after this many minutes: the box is on, but the television is off. */
    cap_minutes?: number;
    /** Rows at most this far apart follow one another, as one spell or as a switch. Default: 60. */
    gap_seconds?: number;
    /** The table or view to read. Default: input. */
    table?: string;
    /** Give the rows that this rule drops, in place of the result. */
    dropped?: 'named' | 'long_enough' | 'forward' | 'once';
  };
  /** Rating, reach and share of each channel or programme, per day, hour or minute. */
  'tv-ratings': {
    /** What to measure. Default: channel. */
    by?: 'channel' | 'programme';
    /** The length of a period. Default: day. */
    per?: 'day' | 'hour' | 'minute';
    /** The boxes that ratings are a percentage of. By default, all that were seen viewing. */
    universe?: number;
    /** A box is reached when it has viewed this long in a period. Default: 60. */
    reach_seconds?: number;
    /** Show only this channel, or these, one a line. */
    channel?: string;
    /** Show only this programme, or these, one a line. */
    programme?: string;
    /** Show nothing before this date or time. */
    from?: string;
    /** Show nothing after this date, or from this time on. */
    to?: string;
    /** When a day begins, for ratings per day. Default: 00:00. */
    day_starts?: string;
    /** Rows shorter than this are channel hopping, and are dropped. Default: 2. */
    min_seconds?: number;
    /** Count each second of a box once, or keep overlapping rows as the usual Hadoop job does. Default: once. */
    overlaps?: 'once' | 'keep';
    /** Merge the episodes of a programme, by stripping a final (digits) from its name. Default: separate. */
    episodes?: 'separate' | 'merge';
    /** Cut a spell on one channel after this many minutes: the box is on, but the television is off. */
    cap_minutes?: number;
    /** Rows at most this far apart follow one another, as one spell or as a switch. Default: 60. */
    gap_seconds?: number;
    /** The table or view to read. Default: input. */
    table?: string;
    /** Give the rows that this rule drops, in place of the result. */
    dropped?: 'named' | 'long_enough' | 'forward' | 'once';
  };
  /** Where viewers went: switches from each channel to each other. */
  'tv-flow': {
    /** Show only this channel, or these, one a line. */
    channel?: string;
    /** Show only this programme, or these, one a line. */
    programme?: string;
    /** Show nothing before this date or time. */
    from?: string;
    /** Show nothing after this date, or from this time on. */
    to?: string;
    /** When a day begins, for ratings per day. Default: 00:00. */
    day_starts?: string;
    /** Rows shorter than this are channel hopping, and are dropped. Default: 2. */
    min_seconds?: number;
    /** Count each second of a box once, or keep overlapping rows as the usual Hadoop job does. Default: once. */
    overlaps?: 'once' | 'keep';
    /** Merge the episodes of a programme, by stripping a final (digits) from its name. Default: separate. */
    episodes?: 'separate' | 'merge';
    /** Cut a spell on one channel after this many minutes: the box is on, but the television is off. */
    cap_minutes?: number;
    /** Rows at most this far apart follow one another, as one spell or as a switch. Default: 60. */
    gap_seconds?: number;
    /** The table or view to read. Default: input. */
    table?: string;
    /** Give the rows that this rule drops, in place of the result. */
    dropped?: 'named' | 'long_enough' | 'forward' | 'once';
  };
  /** How many of the boxes that one channel reached were reached by another too. */
  'tv-duplication': {
    /** How many channels, by greatest reach. Default: 10. */
    n?: number;
    /** A box is reached when it has viewed a channel this long in all. Default: 60. */
    reach_seconds?: number;
    /** Show only this channel, or these, one a line. */
    channel?: string;
    /** Show only this programme, or these, one a line. */
    programme?: string;
    /** Show nothing before this date or time. */
    from?: string;
    /** Show nothing after this date, or from this time on. */
    to?: string;
    /** When a day begins, for ratings per day. Default: 00:00. */
    day_starts?: string;
    /** Rows shorter than this are channel hopping, and are dropped. Default: 2. */
    min_seconds?: number;
    /** Count each second of a box once, or keep overlapping rows as the usual Hadoop job does. Default: once. */
    overlaps?: 'once' | 'keep';
    /** Merge the episodes of a programme, by stripping a final (digits) from its name. Default: separate. */
    episodes?: 'separate' | 'merge';
    /** Cut a spell on one channel after this many minutes: the box is on, but the television is off. */
    cap_minutes?: number;
    /** Rows at most this far apart follow one another, as one spell or as a switch. Default: 60. */
    gap_seconds?: number;
    /** The table or view to read. Default: input. */
    table?: string;
    /** Give the rows that this rule drops, in place of the result. */
    dropped?: 'named' | 'long_enough' | 'forward' | 'once';
  };
  /** The successful requests of an access log, as a table. */
  'access-clean': {
    /** Drop requests with a higher status. Default: 399. */
    max_status?: number;
    /** The table or view to read. Default: input. */
    table?: string;
    /** Give the rows that this rule drops, in place of the result. */
    dropped?: 'succeeded' | 'addressed' | 'placed';
  };
  /** The commonest URLs of an access log, or values of any other column. */
  'access-top': {
    /** The column to rank. Default: url. */
    by?: string;
    /** How many values. Default: 10. */
    n?: number;
    /** The table or view to read. Default: input. */
    table?: string;
  };
  /** Hits, visitors, bytes and errors over time. */
  'access-traffic': {
    /** The length of a period. Default: hour. */
    per?: 'minute' | 'hour' | 'day' | 'week' | 'month';
    /** The table or view to read. Default: input. */
    table?: string;
  };
  /** Lines of account|numeric IP|Unix seconds|URL, made readable and sorted by account. */
  'url-log': {
    /** Keep only URLs in which this regular expression is found, in any letter case. */
    match?: string;
    /** The table or view to read. Default: input. */
    table?: string;
    /** Give the rows that this rule drops, in place of the result. */
    dropped?: 'filled';
  };
  /** The rows of a table that have their required fields. */
  'clean': {
    /** The columns that may not be blank, with commas between them; by default all. */
    require?: string;
    /** Keep only the first of equal rows. Default: false. */
    distinct?: boolean;
    /** The table or view to read. Default: input. */
    table?: string;
    /** Give the rows that this rule drops, in place of the result. */
    dropped?: 'filled';
  };
  /** How often each word occurs. */
  'word-count': {
    /** Keep only this many of the commonest words. */
    n?: number;
    /** Unicode words in lower case with Chinese segmented, tokens between white space, or runs of A to Z. Default: words. */
    split?: 'words' | 'space' | 'letters';
    /** The column that holds the text; without it, the files are read as text. */
    column?: string;
    /** The table or view to read. Default: input. */
    table?: string;
  };
  /** Each distinct word, in order. */
  'word-sort': {
    /** Unicode words in lower case with Chinese segmented, tokens between white space, or runs of A to Z. Default: words. */
    split?: 'words' | 'space' | 'letters';
    /** The column that holds the text; without it, the files are read as text. */
    column?: string;
    /** The table or view to read. Default: input. */
    table?: string;
  };
}
