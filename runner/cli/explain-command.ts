import { renderExplanation, renderIndex, renderProfile } from "../../reports/explain.ts";
import { rules } from "../../suites/index.ts";
import { UsageError } from "../../suites/model/errors.ts";
import { profileNames } from "../../suites/model/profiles.ts";
import { rulesNamed } from "../options/selection.ts";
import { nearest } from "../options/values.ts";
import { lookOf } from "./terminal.ts";

function pagesFor(name: string): string[] {
  const look = lookOf(process.stdout);
  if (!name) return [renderIndex(rules, look)];
  const profiles = profileNames.filter((each) => [each, `profile/${each}`, "profile", "profiles"].includes(name));
  if (profiles.length > 0) return profiles.map((profile) => renderProfile(profile, look));
  const meant = !rules.some(({ id }) => id.includes(name)) && nearest(name.replace("k8s", "kubernetes"), profileNames);
  if (meant) throw new UsageError(`There is no rule or profile "${name}". Did you mean ${meant}?`);
  return rulesNamed(name, "").map((rule) => renderExplanation(rule, look));
}

export function runExplain(name: string | undefined): void {
  process.stdout.write(pagesFor(name?.trim().toLowerCase() ?? "").join("\n"));
}
