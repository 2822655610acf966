import { Field, Segmented } from "../kit";

export type Scope = "project" | "user";

export function ScopeChoice(props: { value: Scope; onChange: (scope: Scope) => void }) {
  const options = [
    { value: "project", label: "This project" },
    { value: "user", label: "All my projects" },
  ] as const;
  return <Segmented label="Scope" options={options} {...props} />;
}

interface TextProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  hint?: string;
  placeholder?: string;
  required?: boolean;
  /** Makes it a box of this many lines. */
  rows?: number;
}

/** A field for text that a machine reads, which a phone must not correct. */
export function TextField({ label, hint, onChange, ...rest }: TextProps) {
  const Control = rest.rows ? "textarea" : "input";
  return (
    <Field label={label} hint={hint}>
      <Control
        {...rest}
        class="mono"
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onInput={(event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value)}
      />
    </Field>
  );
}
