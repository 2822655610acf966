import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import {
  api,
  Button,
  baseName,
  byId,
  Conversation,
  call,
  IconButton,
  Loaded,
  link,
  type Schema,
  TopBar,
  useResource,
} from "../kit";
import { Edge } from "../transcript/Edge";
import Transcript from "../transcript/Transcript";
import { continueInTab, PastMenu } from "./actions";
import { pastLink, sourceLabel } from "./archive";
import { showFacts } from "./Facts";

type Detail = Schema["ArchivedDetail"];

function pageFrom(id: string, from: number) {
  return call(api.GET("/api/history/conversations/{id}/items", { params: { path: { id }, query: { from } } }));
}

/** Marks an item, unfolds it and brings it to the top. */
function reveal(item: string) {
  const entry = document.querySelector(`#transcript [data-id="${CSS.escape(item)}"]`);
  entry?.classList.add("history-revealed");
  entry?.querySelector<HTMLElement>('[aria-expanded="false"]:not([aria-haspopup])')?.click();
  entry?.scrollIntoView();
}

/** A transcript that is read forwards: from its start, or from a hit. */
function Reading({ detail, first, found }: { detail: Detail; first: Schema["OnwardPage"]; found: boolean }) {
  const [next, setNext] = useState(first.next);
  const conversation = useMemo(() => {
    const held = new Conversation(detail.id);
    held.apply({ ...first, rev: 0, reset: true });
    return held;
  }, []);
  // Earlier pages can move the hit under a child agent's card, which draws it anew.
  const hit = found ? first.items[0]?.id : undefined;
  useLayoutEffect(() => {
    if (hit && !document.querySelector(".history-revealed")) reveal(hit);
  }, [conversation.items.value]);

  async function loadLater() {
    const page = await pageFrom(detail.id, next);
    conversation.apply({ items: page.items, rev: 0 });
    setNext(page.next);
  }
  return (
    <Transcript conversation={conversation} dir={detail.dir}>
      {next > 0 && <Edge key={next} load={loadLater} label="Load later messages" />}
    </Transcript>
  );
}

/** One conversation, read-only. */
export function Past({ id, at }: { id: string; at: number }) {
  const opened = useResource(
    () => Promise.all([call(api.GET("/api/history/conversations/{id}", byId(id))), pageFrom(id, at)]),
    [],
  );
  const detail = opened.data?.[0];
  return (
    <div class="screen">
      <TopBar
        title={detail?.title || "Conversation"}
        subtitle={detail && [sourceLabel(detail), baseName(detail.dir)].filter(Boolean).join(" · ")}
        back={link("history")}
        actions={
          detail && (
            <>
              <IconButton icon="info" label="Details" onClick={() => showFacts(detail)} />
              <PastMenu detail={detail} />
            </>
          )
        }
      />
      <Loaded of={opened}>
        {([detail, first]) => (
          <>
            {detail.forkedFrom && (
              <p class="history-fork muted small">
                What came before is in <a href={pastLink(detail.forkedFrom)}>an earlier conversation</a>.
              </p>
            )}
            <Reading detail={detail} first={first} found={at > 0} />
            <footer class="history-continue">
              <Button kind="primary" icon="chat" onClick={() => continueInTab(detail)}>
                {detail.source === "tab" ? "Open the tab" : "Continue in a tab"}
              </Button>
            </footer>
          </>
        )}
      </Loaded>
    </div>
  );
}
