import type { TableInfo } from 'dropreduce';
import { named, Select } from '../controls/fields.tsx';
import { useAnswer } from '../engine/answer.ts';
import type { Query } from '../engine/query.ts';
import { asText, quoteName, quoteText } from '../engine/quote.ts';
import { sources, strays } from '../engine/tables.ts';
import { formatBytes } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { Warnings } from '../panels/Report.tsx';
import { navigate } from '../state/link.ts';
import { AccessDashboard } from './Access.tsx';
import { ProfileDashboard } from './Profile.tsx';
import { TextDashboard } from './Text.tsx';
import { TvDashboard } from './Tv.tsx';
import { UrlsDashboard } from './Urls.tsx';

const URL_LOG_LINE = String.raw`^[^|]*\|\s*-?\d+\s*\|\s*\d{9,10}\s*\|\s*(\w+://|[\w-]+\.[a-zA-Z])`;

/** A URL log has no format of its own, so the engine is asked about the first lines of whatever may be one. */
function urlLogProbe({ name, format, delimiter, columns, options }: TableInfo): Query | undefined {
  if (options.format || (format !== 'text' && delimiter !== '|')) return undefined;
  const line = `concat_ws('|', ${columns.map(asText).join(', ')})`;
  return {
    sql: `SELECT count_if(${line} RLIKE ${quoteText(URL_LOG_LINE)}) * 2 >= greatest(count(*), 1) AS fits
FROM (SELECT * FROM ${quoteName(name)} LIMIT 100)`,
  };
}

function dashboardFor({ format }: TableInfo, isUrlLog: boolean) {
  if (format === 'tv') return { title: t('TV viewing'), Panels: TvDashboard };
  if (format === 'access') return { title: t('Web access log'), Panels: AccessDashboard };
  if (isUrlLog) return { title: t('URL log'), Panels: UrlsDashboard };
  if (format === 'text') return { title: t('Text'), Panels: TextDashboard };
  return { title: t('Table'), Panels: ProfileDashboard };
}

export function describeFiles({ files, fileCount, bytes }: TableInfo) {
  return `${fileCount === 1 ? files[0]?.name : t('{n} file|{n} files', { n: fileCount })} · ${formatBytes(bytes)}`;
}

export function Dashboard({ source }: { source: TableInfo }) {
  const probe = useAnswer(urlLogProbe(source));
  if (probe.query && !probe.result && !probe.error) return null;
  const { title, Panels } = dashboardFor(source, Boolean(probe.query && probe.rows[0]?.fits));
  return (
    <>
      <div class="view-head">
        <h1>{title}</h1>
        <p>{describeFiles(source)}</p>
        {sources.value.length > 1 && (
          <Select
            bare
            label={t('Table')}
            value={source.name}
            options={named(sources.value)}
            onChange={(table) => navigate({ table, filters: undefined })}
          />
        )}
      </div>
      <Warnings warnings={strays.value} />
      <Panels source={source} />
    </>
  );
}
