import { progress } from '../engine/jobs.ts';
import { formatBytes, formatDuration } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { Button } from './Button.tsx';

function describe({ bytes, total, since }: NonNullable<typeof progress.value>) {
  const speed = bytes / ((performance.now() - since) / 1000);
  const left = (total - bytes) / speed;
  return [
    t('{done} of {total}', { done: formatBytes(bytes), total: formatBytes(total) }),
    `${formatBytes(speed)}/s`,
    left < 90 ? t('{n} s left', { n: Math.ceil(left) }) : t('{time} left', { time: formatDuration(left) }),
  ].join(' · ');
}

export function Progress({ onCancel }: { onCancel: () => void }) {
  const now = progress.value;
  const reading = now && now.bytes > 0 && now.bytes < now.total ? now : undefined;
  return (
    <div class="progress">
      <div>
        <span>{reading ? describe(reading) : t('Working…')}</span>
        {reading ? (
          <progress key="known" aria-label={t('Progress')} max={reading.total} value={reading.bytes} />
        ) : (
          <progress key="unknown" aria-label={t('Progress')} />
        )}
      </div>
      <Button onClick={onCancel}>{t('Cancel')}</Button>
    </div>
  );
}
