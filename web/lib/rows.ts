import type { Cell } from './protocol.js';
import type { Column, Row, Value } from './types.js';

function toValue(cell: Cell): Value {
  if (typeof cell !== 'object' || cell === null) return cell;
  if (Array.isArray(cell)) return cell.map(toValue);
  return 'bigint' in cell ? BigInt(cell.bigint) : Number(cell.number);
}

export function toRows(columns: Column[], rows: Cell[][]): Row[] {
  // Copying a blank row is quick, and makes even a column named __proto__ an ordinary property.
  const blank: Row = Object.fromEntries(columns.map(({ name }) => [name, null]));
  return rows.map((cells) => {
    const row = { ...blank };
    columns.forEach(({ name }, index) => {
      row[name] = toValue(cells[index] ?? null);
    });
    return row;
  });
}
