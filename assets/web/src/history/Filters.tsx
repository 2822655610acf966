import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { baseName, Icon, Menu, MenuItem, type Schema } from "../kit";

type Source = "junie-cli" | "junie-ide" | "tab";

export interface Filter {
  source?: Source;
  dir?: string;
  model?: string;
  since?: string;
}

export interface Choice<T> {
  value: T;
  label: string;
  detail?: string;
}

interface PickerProps<T> {
  title: string;
  /** What no choice means. */
  any: string;
  value: T | undefined;
  choices: Choice<T>[];
  onChange: (value: T | undefined) => void;
}

export function Picker<T extends string>({ title, any, value, choices, onChange }: PickerProps<T>) {
  const label = choices.find((choice) => choice.value === value)?.label ?? value ?? any;
  return (
    <Menu
      title={title}
      class={`history-chip ${value ? "chosen" : ""}`}
      trigger={
        <>
          <span class="truncate">{label}</span>
          <Icon name="down" size={14} />
        </>
      }
    >
      <MenuItem title={any} checked={!value} onClick={() => onChange(undefined)} />
      {choices.map((choice) => (
        <MenuItem
          key={choice.value}
          title={choice.label}
          detail={choice.detail}
          checked={choice.value === value}
          onClick={() => onChange(choice.value)}
        />
      ))}
    </Menu>
  );
}

const sources: Choice<Source>[] = [
  { value: "junie-cli", label: "Junie CLI" },
  { value: "junie-ide", label: "Junie IDE" },
  { value: "tab", label: "Reins tabs" },
];

const periods = [
  { value: "24h", label: "Last 24 hours" },
  { value: "7d", label: "Last 7 days" },
  { value: "30d", label: "Last 30 days" },
  { value: "90d", label: "Last 90 days" },
  { value: "365d", label: "Last year" },
];

interface FiltersProps {
  filter: Signal<Filter>;
  archive?: Schema["ArchiveStatus"];
  children?: ComponentChildren;
}

export function Filters({ filter, archive, children }: FiltersProps) {
  const { source, dir, model, since } = filter.value;
  const change = (part: Filter) => {
    filter.value = { ...filter.value, ...part };
  };
  const dirs = archive?.dirs.map((value) => ({ value, label: baseName(value), detail: value })) ?? [];
  const models = archive?.models.map((value) => ({ value, label: value })) ?? [];
  return (
    <div class="history-chips">
      <Picker title="Time" any="Any time" value={since} choices={periods} onChange={(since) => change({ since })} />
      <Picker
        title="Source"
        any="Any source"
        value={source}
        choices={sources}
        onChange={(source) => change({ source })}
      />
      <Picker title="Folder" any="Any folder" value={dir} choices={dirs} onChange={(dir) => change({ dir })} />
      <Picker title="Model" any="Any model" value={model} choices={models} onChange={(model) => change({ model })} />
      {children}
    </div>
  );
}
