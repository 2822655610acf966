import "./changes.css";
import { Exact } from "../diff/Exact";
import { Card, type Schema, Section } from "../kit";

/** A longer list is no longer read, only counted. */
const LISTED = 100;

/** The files that an action leaves alone, each with the reason. */
export function LeftFiles({ title, files }: { title: string; files?: Schema["LeftFile"][] }) {
  if (!files?.length) return null;
  return (
    <Section title={title}>
      <Card>
        {files.slice(0, LISTED).map(({ path, reason }) => (
          <div class="row left-file" key={path}>
            <span class="row-text">
              <span>
                <Exact text={path} />
              </span>
              <span class="muted small">{reason}</span>
            </span>
          </div>
        ))}
        {files.length > LISTED && <div class="row muted">and {files.length - LISTED} more</div>}
      </Card>
    </Section>
  );
}
