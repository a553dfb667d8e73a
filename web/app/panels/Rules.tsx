import type { RuleCount } from 'dropreduce';
import { Button } from '../controls/Button.tsx';
import { formatDuration, formatNumber } from '../language/format.ts';
import { t, tEngine } from '../language/translate.ts';

/** What each of a recipe's rules removed. */
export function Rules({ rules, onShow }: { rules: RuleCount[]; onShow?: (rule: RuleCount) => void }) {
  if (rules.length === 0) return null;
  const timed = rules.some(({ seconds }) => seconds !== null);
  return (
    <table class="plain">
      <thead>
        <tr>
          <th>{t('Rule')}</th>
          <th class="number">{t('Rows dropped')}</th>
          {timed && <th class="number">{t('Time dropped')}</th>}
          {onShow && <td />}
        </tr>
      </thead>
      <tbody>
        {rules.map((rule) => (
          <tr key={rule.name}>
            <td>{tEngine(rule.description)}</td>
            <td class="number">{formatNumber(rule.rows)}</td>
            {timed && <td class="number">{formatDuration(rule.seconds)}</td>}
            {onShow && (
              <td class="number">
                <Button kind="quiet" disabled={rule.rows === 0} onClick={() => onShow(rule)}>
                  {t('Show rows')}
                </Button>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
