import "./highlight.css";
import { common, createLowlight } from "lowlight";
import type { ComponentChildren } from "preact";

const lowlight = createLowlight(common);

type Nodes = ReturnType<typeof lowlight.highlight>["children"];

function draw(nodes: Nodes): ComponentChildren {
  return nodes.map((node, index) => {
    if (node.type !== "element") return node.type === "text" ? node.value : null;
    return (
      <span key={index} class={[node.properties.className].flat().join(" ")}>
        {draw(node.children)}
      </span>
    );
  });
}

/** Colours code, given a language's name or file extension. Undefined if it knows neither. */
export function highlight(code: string, language: string): ComponentChildren {
  return lowlight.registered(language) ? draw(lowlight.highlight(language, code).children) : undefined;
}
