import "./history.css";
import { link, navigate, Screen, type ScreenProps, Segmented } from "../kit";
import { Conversations } from "./Conversations";
import { Imports } from "./Imports";
import { Memories } from "./Memories";
import { Past } from "./Past";
import { Stats } from "./Stats";

const parts = [
  { value: "", label: "Search", View: Conversations },
  { value: "stats", label: "Stats", View: Stats },
  { value: "memories", label: "Memories", View: Memories },
  { value: "imports", label: "Imports", View: Imports },
] as const;

/** `#/history/<part>`, and `#/history/conversations/<id>?at=<position>` for one conversation. */
export default function History({ rest: [name, id], query }: ScreenProps) {
  const at = Number(query.get("at")) || 0;
  if (name === "conversations" && id) return <Past key={`${id} ${at}`} id={id} at={at} />;
  const { value, View } = parts.find((part) => part.value === name) ?? parts[0];
  return (
    <Screen title="History">
      <Segmented
        label="Part of History"
        value={value}
        options={parts}
        onChange={(part) => navigate(link("history", part), { replace: true })}
      />
      <View />
    </Screen>
  );
}
