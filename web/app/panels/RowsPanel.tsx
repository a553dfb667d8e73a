import type { Column } from 'dropreduce';
import { useState } from 'preact/hooks';
import { InlineField } from '../controls/fields.tsx';
import { type Answer, useAnswer } from '../engine/answer.ts';
import type { Query } from '../engine/query.ts';
import { holds, quoteName, where } from '../engine/quote.ts';
import { t } from '../language/translate.ts';
import { Actions } from './Actions.tsx';
import { BLOCK_ROWS } from './blocks.ts';
import { Grid, type Order } from './Grid.tsx';
import { Answered, Card, type Width } from './Panel.tsx';

/** An answer for a grid, which fetches the later rows itself. */
export const useRowsAnswer = (query: Query | undefined, priority?: number) =>
  useAnswer(query, { limit: BLOCK_ROWS, priority });

function arrange(query: Query, columns: Column[], search: string, order?: Order): Query {
  const conditions = search ? columns.map((column) => holds(column, search)) : [];
  const sorting = order
    ? `\nORDER BY ${quoteName(order.column)}${order.descending ? ' DESC' : ''} NULLS LAST`
    : '';
  return {
    sql: `SELECT * FROM _rows${where(conditions, 'OR')}${sorting}`,
    needs: [{ keep: '_rows', query }],
  };
}

interface Props {
  title: string;
  name: string;
  answer: Answer;
  width?: Width;
  filterable?: string[];
  /** Set for a view's main result. */
  labelled?: boolean;
  withoutSql?: boolean;
}

/** A result's rows, to scroll, sort and search. */
export function RowsPanel({ title, name, answer: base, width, filterable, ...buttons }: Props) {
  const [search, setSearch] = useState('');
  const [chosenOrder, setOrder] = useState<Order>();
  const columns = base.result?.columns ?? [];
  const order = columns.some((column) => column.name === chosenOrder?.column) ? chosenOrder : undefined;
  const arranging = Boolean(search || order) && !base.error;
  const arranged = useRowsAnswer(
    arranging && base.fresh && base.query ? arrange(base.query, columns, search, order) : undefined,
    1,
  );
  const wanted = arranging ? arranged : base;
  const answer = wanted.result || wanted.error ? wanted : base;

  function sort(column: string) {
    if (order?.column !== column) setOrder({ column, descending: false });
    else setOrder(order.descending ? undefined : { column, descending: true });
  }

  return (
    <Card
      title={title}
      width={width}
      note={answer.result && t('{n} row|{n} rows', { n: answer.result.rowCount })}
      pending={!wanted.fresh}
      anchor={base.anchor}
      controls={<InlineField type="search" label={t('Search')} value={search} onChange={setSearch} />}
      actions={
        <Actions name={name} query={wanted.error ? undefined : wanted.query} columns={columns} {...buttons} />
      }
    >
      <Answered answer={answer}>
        {answer.result && (
          <Grid
            label={title}
            result={answer.result}
            head={answer.rows}
            order={order}
            onSort={sort}
            filterable={filterable}
          />
        )}
      </Answered>
    </Card>
  );
}

export function QueryRows({ query, ...panel }: Omit<Props, 'answer'> & { query: Query | undefined }) {
  return <RowsPanel {...panel} answer={useRowsAnswer(query, -1)} />;
}
