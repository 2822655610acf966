const circle = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const page = "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zm0 0v5h5";
const frame = "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2";

/** Outlines on a 24 by 24 grid. */
const paths = {
  alert: "M12 3.5 2.5 20h19zM12 10v4m0 3v.01",
  back: "m15 5-7 7 7 7",
  bell: "M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zm6 3.5h4",
  bolt: "M13 3 5 14h6l-1 7 9-11h-6z",
  branch: "M7 3v13m0 0a2.5 2.5 0 1 0 .01 0M17 4a2.5 2.5 0 1 0 .01 0M17 9c0 5-10 2-10 7",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zm9 2a3 3 0 1 0 .01 0",
  chart: "M5 20v-8m7 8V4m7 16V9",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3",
  check: "m5 12.5 4.5 4.5L19 7",
  clock: `${circle}m0 4v5l3 2`,
  close: "m6 6 12 12M18 6 6 18",
  cog: "M10 3h4l.6 2.6 1.6 1 2.6-.8 2 3.4-1.9 1.9v1.8l1.9 1.9-2 3.4-2.6-.8-1.6 1L14 21h-4l-.6-2.6-1.6-1-2.6.8-2-3.4 1.9-1.9v-1.8L3.2 9.2l2-3.4 2.6.8 1.6-1zm2 6.2a2.8 2.8 0 1 0 .01 0",
  copy: "M10 8h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-8a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2M4 15V6a2 2 0 0 1 2-2h9",
  diff: "M12 4v10M7 9h10M7 19h10",
  down: "m6 9 6 6 6-6",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  edit: "m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  external: "M14 4h6v6m0-6-9 9m7 2v5H4V6h5",
  file: page,
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  forward: "m9 6 6 6-6 6",
  globe: `${circle}c-5 5-5 13 0 18 5-5 5-13 0-18M3 12h18`,
  image: `${frame}M3 17l5-5 5 5 3-3 5 4M15.5 9v.01`,
  info: `${circle}m0 8v5m0-8v.01`,
  key: "M8 12a4 4 0 1 0 .01 0M11 13l9-9m-3 3 3 3",
  list: "m4 7 1.5 1.5 3-3M4 16l1.5 1.5 3-3M12 7h8m-8 9h8",
  mic: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zm-3.5 5a6.5 6.5 0 0 0 13 0M12 18v3",
  monitor: "M3 5h18v12H3zm6 16h6m-3-4v4",
  more: "M5 11.3a.7.7 0 1 0 .01 0m7 0a.7.7 0 1 0 .01 0m7 0a.7.7 0 1 0 .01 0",
  phone: "M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2m3 14.5h2",
  plus: "M12 5v14M5 12h14",
  question: `${circle}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3q-1 .5-1 1.7m0 3v.01`,
  refresh: "M19.5 14A8 8 0 1 1 19 8.5M20 4v5h-5",
  search: "M11 4a7 7 0 1 0 .01 0M16 16l4.5 4.5",
  send: "M12 19V5m-6 6 6-6 6 6",
  shield: "M12 3 5 6v6c0 4 3 7.5 7 9 4-1.5 7-5 7-9V6z",
  spark: "M12 3q1 8 9 9-8 1-9 9-1-8-9-9 8-1 9-9",
  stop: "M8 7h8a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1H8a1 1 0 0 1-1-1V8a1 1 0 0 1 1-1",
  team: "M9 4a3.5 3.5 0 1 0 .01 0M3 20c0-7 12-7 12 0m1-15.5a3.3 3.3 0 0 1 0 6m2 4.5q3 1.5 3 5",
  terminal: `${frame}m2 5 3 3-3 3m6 0h4`,
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  up: "m6 15 6-6 6 6",
};

export type IconName = keyof typeof paths;

/** A decorative icon: the control around it carries the name. */
export function Icon({ name, size = 20, class: extra = "" }: { name: IconName; size?: number; class?: string }) {
  return (
    <svg class={`icon ${extra}`} width={size} height={size} viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
