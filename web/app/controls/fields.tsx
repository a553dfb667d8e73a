import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useState } from 'preact/hooks';

export type Options<T extends string = string> = readonly (readonly [value: T, label: string])[];

export const named = (items: readonly { name: string }[]): Options => items.map(({ name }) => [name, name]);

interface FieldProps {
  label: string;
  hint?: string;
  /** Leaves the label to screen readers. */
  bare?: boolean;
  wide?: boolean;
}

function Field({
  label,
  hint,
  bare,
  wide,
  id,
  children,
}: FieldProps & { id: string; children: ComponentChildren }) {
  return (
    <div class={`field ${wide ? 'wide' : ''}`}>
      <label for={id} class={bare ? 'unseen' : undefined}>
        {label}
      </label>
      {children}
      {hint && <small>{hint}</small>}
    </div>
  );
}

interface ChoiceProps<T extends string> extends FieldProps {
  value: T | undefined;
  options: Options<T>;
  onChange: (value: T) => void;
}

export function Select<T extends string>({ value, options, onChange, ...field }: ChoiceProps<T>) {
  const id = useId();
  return (
    <Field id={id} {...field}>
      <select id={id} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {options.map(([option, label]) => (
          <option key={option} value={option} selected={option === (value ?? '')}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** Chooses a table or a column, within a line of a form. */
export function NameSelect({
  among,
  ...select
}: Omit<ChoiceProps<string>, 'options'> & { among: readonly { name: string }[] }) {
  return <Select bare options={named(among)} {...select} />;
}

export function Segments<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

interface TextProps extends FieldProps {
  value: string | undefined;
  type?: 'text' | 'number' | 'search' | 'time' | 'datetime-local';
  placeholder?: string;
  required?: boolean;
  /** Reports every keystroke. Otherwise a value is reported on Enter, or on leaving the field. */
  eager?: boolean;
  onChange: (value: string) => void;
}

export function TextField({
  value = '',
  type = 'text',
  placeholder,
  required,
  eager,
  onChange,
  ...field
}: TextProps) {
  const id = useId();
  // What is being typed must survive the renders that arriving answers cause.
  const [draft, setDraft] = useState(value);
  useLayoutEffect(() => setDraft(value), [value]);
  return (
    <Field id={id} {...field}>
      <input
        id={id}
        type={type as 'text'}
        value={draft}
        min={type === 'number' ? 0 : undefined}
        placeholder={placeholder}
        required={required}
        autocomplete="off"
        spellcheck={false}
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
          if (eager || (type === 'search' && !currentTarget.value)) onChange(currentTarget.value);
        }}
        onChange={({ currentTarget }) => onChange(currentTarget.value)}
      />
    </Field>
  );
}

/** A field whose placeholder is its label. */
export const InlineField = (props: Omit<TextProps, 'bare'>) => (
  <TextField bare placeholder={props.label} {...props} />
);

export function Checkbox(props: { label: string; checked: boolean; onChange: (checked: boolean) => void }) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}
