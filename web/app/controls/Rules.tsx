import type { RuleCount } from 'dropreduce';
import type { Query } from '../engine/query.ts';
import { formatDuration, formatNumber } from '../language/format.ts';
import { t, tEngine } from '../language/translate.ts';
import { Button } from './Button.tsx';

/** The rows that a rule dropped, each with its file and line. */
export interface Dropped {
  name: string;
  title: string;
  query: Query;
}

interface Props {
  rules: RuleCount[];
  /** The recipe that has these rules. */
  query: Query | undefined;
  /** The label of each rule's button, which acts on the rows that the rule dropped. */
  action: string;
  onAct: (dropped: Dropped) => void;
}

/** What each of a recipe's rules removed. */
export function Rules({ rules, query, action, onAct }: Props) {
  if (rules.length === 0) return null;
  const timed = rules.some(({ seconds }) => seconds !== null);
  const act =
    query &&
    'recipe' in query &&
    (({ name, description }: RuleCount) =>
      onAct({
        name: `dropped-${name}`,
        title: tEngine(description),
        query: { ...query, parameters: { ...query.parameters, dropped: name } },
      }));
  return (
    <table class="plain">
      <thead>
        <tr>
          <th>{t('Rule')}</th>
          <th class="number">{t('Rows dropped')}</th>
          {timed && <th class="number">{t('Time dropped')}</th>}
          {act && <td />}
        </tr>
      </thead>
      <tbody>
        {rules.map((rule) => (
          <tr key={rule.name}>
            <td>{tEngine(rule.description)}</td>
            <td class="number">{formatNumber(rule.rows)}</td>
            {timed && <td class="number">{formatDuration(rule.seconds)}</td>}
            {act && (
              <td class="number">
                <Button kind="quiet" disabled={rule.rows === 0} onClick={() => act(rule)}>
                  {action}
                </Button>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
