// What every screen may use. Importing it all from here keeps the first load in one shared file.

export { agentName, allAgents, findAgent, useAgents } from "./core/agents";
export { api, byId, call, hasStatus, request, token } from "./core/api";
export { Conversation, isQueued } from "./core/conversation";
export { touch, wantsPush, wide } from "./core/device";
export { addToDraft, type Draft, draftOf } from "./core/drafts";
export { pauseInTyping } from "./core/events";
export { lazy } from "./core/lazy";
export { type Outgoing, outbox, release, sendMessage, takeBack } from "./core/outbox";
export { Loaded, useDebounced, useResource } from "./core/resource";
export { link, navigate } from "./core/route";
export { base, stored, storedPerTab } from "./core/storage";
export { expectTab, live, unknownTab } from "./core/stream";
export { conversationOf, openTabs, putTabs, tabs } from "./core/tabs";
export type { Item, Schema, Tab } from "./core/types";
export type { ScreenProps, TabScreenProps } from "./screens";
export { AgentMark } from "./ui/AgentMark";
export { afterPaint } from "./ui/afterPaint";
export { Button, IconButton } from "./ui/Button";
export { CopyButton, copyText } from "./ui/Copy";
export { askText, confirmAction, showDialog } from "./ui/dialogs";
export { Field, Form, Segmented, Switch } from "./ui/fields";
export { ago, baseName, bytes, capital, compact, dollars, plural } from "./ui/format";
export { Gradually } from "./ui/Gradually";
export { Icon, type IconName } from "./ui/Icon";
export {
  Badge,
  Card,
  Empty,
  Loading,
  Notice,
  Pane,
  Row,
  Screen,
  Section,
  Spinner,
  type Tone,
  TopBar,
} from "./ui/layout";
export { Menu, MenuItem } from "./ui/Menu";
export { Sheet } from "./ui/Sheet";
export { saveFile } from "./ui/saveFile";
export { attempt, errorText, toast } from "./ui/toast";
