import type { Conversation } from "../kit";

/** Why a tab's agent cannot do something, or undefined if it can. */
export function missing(conversation: Conversation, ability: "steer" | "images" | "fork" | "plan"): string | undefined {
  const offer = conversation.detail.value?.offer;
  if (offer?.[ability]) return undefined;
  return offer?.reason || "This agent has not offered it so far.";
}
