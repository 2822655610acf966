import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { attempt } from "./toast";

/** Labels the input, select or textarea inside it. */
export function Field(props: { label: string; hint?: ComponentChildren; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{props.label}</span>
      {props.children}
      {props.hint && <span class="muted small">{props.hint}</span>}
    </label>
  );
}

/** A form that submits once at a time, and shows a failure as a toast. */
export function Form({ onSubmit, children }: { onSubmit: () => unknown; children: ComponentChildren }) {
  const [busy, setBusy] = useState(false);
  async function submit(event: Event) {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    await attempt(onSubmit);
    setBusy(false);
  }
  return (
    <form class="stack" aria-busy={busy} onSubmit={submit}>
      {children}
    </form>
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => unknown;
  disabled?: boolean;
  id?: string;
}

/** An on/off control. Its label is not drawn: put it in a Row that says the same. */
export function Switch({ label, checked, onChange, ...rest }: SwitchProps) {
  const toggle = () => attempt(() => onChange(!checked));
  return (
    <button
      {...rest}
      type="button"
      class="switch"
      role="switch"
      aria-label={label}
      aria-checked={checked}
      onClick={toggle}
    />
  );
}

interface SegmentedProps<T> {
  label: string;
  value: T;
  options: readonly { value: T; label: string }[];
  onChange: (value: T) => unknown;
  id?: string;
}

/** One choice among a few, side by side. */
export function Segmented<T extends string>({ label, value, options, onChange, id }: SegmentedProps<T>) {
  return (
    <fieldset id={id} class="segmented" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => attempt(() => onChange(option.value))}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
