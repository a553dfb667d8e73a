import type { ComponentChildren } from 'preact';
import { Icon, type IconName } from './Icon.tsx';

interface ButtonProps {
  icon?: IconName;
  kind?: 'primary' | 'quiet' | 'danger';
  disabled?: boolean;
  expanded?: boolean;
  /** Without one, the button submits its form. */
  onClick?: () => void;
  children: ComponentChildren;
}

export function Button({ icon, kind, disabled, expanded, onClick, children }: ButtonProps) {
  return (
    <button
      type={onClick ? 'button' : 'submit'}
      class={`button ${kind ?? ''}`}
      disabled={disabled}
      aria-expanded={expanded}
      onClick={() => onClick?.()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, disabled, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
