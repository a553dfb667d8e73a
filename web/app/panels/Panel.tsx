import type { ComponentChildren } from 'preact';
import type { Drawing } from '../charts/drawing.ts';
import { Failure } from '../controls/Notice.tsx';
import type { Anchor, Answer } from '../engine/answer.ts';
import type { Query } from '../engine/query.ts';
import { t } from '../language/translate.ts';
import { Actions } from './Actions.tsx';

export type Width = 'quarter' | 'third' | 'half' | 'full';

interface CardProps {
  title: string;
  note?: string;
  width?: Width;
  pending?: boolean;
  anchor?: Anchor;
  controls?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({
  title,
  note,
  width = 'full',
  pending,
  anchor,
  controls,
  actions,
  children,
}: CardProps) {
  return (
    <section ref={anchor} class={`card ${width}`} data-panel={title} aria-busy={pending}>
      <div class="card-head">
        <div class="card-title">
          <h2>{title}</h2>
          {note && <p>{note}</p>}
        </div>
        {controls && <div class="card-controls">{controls}</div>}
        {actions}
      </div>
      <div class="card-body">{children}</div>
    </section>
  );
}

/** Shows its children once the answer has rows, and until then why it has none. */
export function Answered({
  answer,
  empty = t('No rows'),
  children,
}: {
  answer: Answer;
  empty?: string;
  children: ComponentChildren;
}) {
  if (answer.error) return <Failure error={answer.error} />;
  if (!answer.result) return <div class="skeleton" />;
  return answer.result.rowCount > 0 ? children : <p class="empty">{empty}</p>;
}

interface PanelProps extends Omit<CardProps, 'pending' | 'anchor' | 'actions'> {
  name: string;
  answer: Answer;
  /** What the actions work on, if the panel shows only a part of it. */
  whole?: Query;
  drawing?: Drawing;
  /** Shown whether or not there are rows. */
  intro?: ComponentChildren;
  /** What to say when there are none. */
  empty?: string;
}

export function Panel({ name, answer, whole, drawing, intro, empty, children, ...card }: PanelProps) {
  const actions = (
    <Actions
      name={name}
      query={answer.error ? undefined : (whole ?? answer.query)}
      columns={whole ? undefined : answer.result?.columns}
      chart={drawing && answer.rows.length > 0 ? { title: card.title, drawing } : undefined}
    />
  );
  return (
    <Card {...card} pending={!answer.fresh} anchor={answer.anchor} actions={actions}>
      {intro}
      <Answered answer={answer} empty={empty}>
        {children}
      </Answered>
    </Card>
  );
}
