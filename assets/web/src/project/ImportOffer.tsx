import { api, Button, byId, call, type Tab, useResource } from "../kit";

/** Offers other agents' instructions in a folder's first Junie tab. It is in the first load, so the review is not. */
export function ImportOffer({ tab }: { tab: Tab }) {
  const offer = useResource(
    () => call(api.POST("/api/tabs/{id}/project/guidelines/offer", byId(tab.id))),
    [tab.id, tab.agent],
    "project",
  );
  if (!offer.data?.length) return null;
  return (
    <div class="cluster">
      <span class="grow muted">Junie does not read {offer.data.map((file) => file.label).join(", ")}.</span>
      <Button onClick={async () => (await import("./review")).importGuidelines(tab)}>Import</Button>
    </div>
  );
}
