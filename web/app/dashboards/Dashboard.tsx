import type { TableInfo } from 'dropreduce';
import { named, Segments } from '../controls/fields.tsx';
import { sources, strays, urlLogs } from '../engine/tables.ts';
import { formatBytes } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { Warnings } from '../panels/Report.tsx';
import { navigate } from '../state/link.ts';
import { AccessDashboard } from './Access.tsx';
import { ProfileDashboard } from './Profile.tsx';
import { TextDashboard } from './Text.tsx';
import { TvDashboard } from './Tv.tsx';
import { UrlsDashboard } from './Urls.tsx';

function dashboardFor({ name, format }: TableInfo) {
  if (format === 'tv') return { title: t('TV viewing'), Panels: TvDashboard };
  if (format === 'access') return { title: t('Web access log'), Panels: AccessDashboard };
  if (format === 'text' && urlLogs.value.has(name)) return { title: t('URL log'), Panels: UrlsDashboard };
  if (format === 'text') return { title: t('Text'), Panels: TextDashboard };
  return { title: t('Table'), Panels: ProfileDashboard };
}

export function describeFiles({ files, fileCount, bytes }: TableInfo) {
  return `${fileCount === 1 ? files[0]?.name : t('{n} file|{n} files', { n: fileCount })} · ${formatBytes(bytes)}`;
}

export function Dashboard({ source }: { source: TableInfo }) {
  const { title, Panels } = dashboardFor(source);
  return (
    <>
      <div class="view-head">
        <h1>{title}</h1>
        <p>{describeFiles(source)}</p>
      </div>
      {sources.value.length > 1 && (
        <div class="tools">
          {t('Your files make {n} tables:', { n: sources.value.length })}
          <Segments
            label={t('Table')}
            value={source.name}
            options={named(sources.value)}
            onChange={(table) => navigate({ table, filters: undefined })}
          />
        </div>
      )}
      <Warnings warnings={strays.value} />
      <Panels source={source} />
    </>
  );
}
