import { Select, TextField } from '../controls/fields.tsx';
import { t } from '../language/translate.ts';
import { adjust, setting } from '../state/link.ts';

const settings = (...names: string[]) => Object.fromEntries(names.map((name) => [name, setting(name)]));

/** The parameters that define Viewing, which every TV recipe takes. The recipes validate them. */
export const viewingSettings = () => settings('overlaps', 'episodes', 'cap_minutes', 'min_seconds');
export const ratingSettings = () => settings('universe', 'reach_seconds', 'day_starts');
export const rankingSettings = () => settings('min_viewers');

/** A link may bring settings, which then change the figures and have to be in sight. */
export const hasSettings = () =>
  Object.values({ ...viewingSettings(), ...ratingSettings(), ...rankingSettings() }).some(Boolean);

export function TvSettings() {
  const bound = (name: string) => ({
    value: setting(name),
    onChange: (value: string) => adjust({ [name]: value }),
  });
  return (
    <section class="card form" aria-label={t('Settings')}>
      <div class="fields">
        <TextField
          type="number"
          label={t('Universe (boxes)')}
          placeholder={t('All boxes seen')}
          {...bound('universe')}
        />
        <Select
          label={t('Overlapping reports')}
          options={[
            ['', t('Count each second once')],
            ['keep', t('Keep all, as the Hadoop job does')],
          ]}
          {...bound('overlaps')}
        />
        <Select
          label={t('Episodes')}
          options={[
            ['', t('Keep apart')],
            ['merge', t('Merge into one programme')],
          ]}
          {...bound('episodes')}
        />
        <TextField
          type="number"
          label={t('Cap on one channel (minutes)')}
          placeholder={t('No cap')}
          {...bound('cap_minutes')}
        />
        <TextField
          type="number"
          label={t('Shortest view (seconds)')}
          placeholder="2"
          {...bound('min_seconds')}
        />
        <TextField
          type="number"
          label={t('Reach threshold (seconds)')}
          placeholder="60"
          {...bound('reach_seconds')}
        />
        <TextField
          type="number"
          label={t('Fewest viewers to rank')}
          placeholder="1"
          {...bound('min_viewers')}
        />
        <TextField
          type="time"
          label={t('Day starts at')}
          {...bound('day_starts')}
          value={setting('day_starts') ?? '00:00'}
        />
      </div>
    </section>
  );
}
