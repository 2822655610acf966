import { useState } from "preact/hooks";
import { Button, Field, Form, type Item, type Schema } from "../kit";
import type { Answer } from "./Request";

interface PartProps {
  field: Schema["Field"];
  /** The question itself, which need not be said twice. */
  question: Item;
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

function Part({ field, question, chosen, onChange }: PartProps) {
  if (!field.options?.length) {
    return (
      <Field label={field.label === question.text ? "Your answer" : field.label}>
        <input value={chosen[0] ?? ""} onInput={(event) => onChange([event.currentTarget.value].filter(Boolean))} />
      </Field>
    );
  }
  function toggle(value: string) {
    if (!field.multiple) return onChange([value]);
    onChange(chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value]);
  }
  return (
    <fieldset class="options">
      <legend class={field.label === question.text ? "visually-hidden" : "small"}>{field.label}</legend>
      {field.options.map(({ value, label, description }) => (
        <label class="row" key={value}>
          <input
            type={field.multiple ? "checkbox" : "radio"}
            name={field.name}
            checked={chosen.includes(value)}
            onChange={() => toggle(value)}
          />
          <span class="row-text">
            {label}
            {description && <span class="muted small">{description}</span>}
          </span>
        </label>
      ))}
    </fieldset>
  );
}

/** The agent's default, less what the field would not take. */
function proposed({ default: values = [], options }: Schema["Field"]): string[] {
  return values.filter((value) => (options?.length ? options.some((option) => option.value === value) : value));
}

/** The form of an agent's question. */
export function Question({ item, answer }: { item: Item; answer: Answer }) {
  const fields = item.fields ?? [];
  const [values, setValues] = useState(() => Object.fromEntries(fields.map((field) => [field.name, proposed(field)])));
  const incomplete = fields.some(({ name, required }) => required && !values[name]?.length);
  return (
    <Form onSubmit={() => answer({ values })}>
      {fields.map((field) => (
        <Part
          key={field.name}
          field={field}
          question={item}
          chosen={values[field.name] ?? []}
          onChange={(chosen) => setValues({ ...values, [field.name]: chosen })}
        />
      ))}
      <div class="request-buttons">
        <Button onClick={() => answer({ choice: "deny" })}>Skip</Button>
        <Button kind="primary" type="submit" disabled={incomplete}>
          Answer
        </Button>
      </div>
    </Form>
  );
}
