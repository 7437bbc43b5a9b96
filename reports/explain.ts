import { type Profile, type ProfileName, profiles } from "../suites/model/profiles.ts";
import type { Rule } from "../suites/model/rule.ts";
import { capitalise, formatDuration } from "../suites/model/words.ts";
import { labelled, paletteOf } from "./layout.ts";
import type { Look } from "./look.ts";

const RECEIVERS = {
  first: "the first process (PID 1)",
  all: "every process",
  "all-awaited": "every process, and each is waited for",
};

export function renderIndex(rules: readonly Rule[], look: Look): string {
  const width = Math.max(...rules.map(({ id }) => id.length)) + 2;
  const line = (name: string, text: string): string => labelled(paletteOf(look).bold(name.padEnd(width)), text, look);
  return [
    ...rules.map(({ id, requirement }) => line(id, requirement)),
    "",
    "Profiles, for --profile:",
    ...Object.entries(profiles).map(([name, { title, signal, graceMs }]) =>
      line(name, `${title}: ${signal}, then ${formatDuration(graceMs)}.`),
    ),
    "",
    "For more: gskit explain RULE, or gskit explain PROFILE",
    "",
  ].join("\n");
}

export function renderProfile(name: ProfileName, look: Look): string {
  const profile: Profile = profiles[name];
  const { title, signal, honoursImage, receivers, graceMs, longestGraceMs, routingLagMs, secondSignal, skips, remark } =
    profile;
  const { bold, dim } = paletteOf(look);
  const row = (label: string, text: string): string => labelled(`  ${dim(label.padEnd(15))}`, text, look);
  return [
    `${bold(name)}: ${title}`,
    row(
      "Signal",
      honoursImage ? `The image's STOPSIGNAL, or ${signal}.` : `${signal}, whatever the image's STOPSIGNAL.`,
    ),
    row("Sent to", `${capitalise(RECEIVERS[receivers])}.`),
    row(
      "Grace period",
      `${formatDuration(graceMs)}${longestGraceMs ? `, and at most ${formatDuration(longestGraceMs)}` : ""}.`,
    ),
    row("Routing lag", routingLagMs > 0 ? `${formatDuration(routingLagMs)}.` : "None."),
    row(
      "Second signal",
      secondSignal === "ignored"
        ? "Must be ignored, as with --second-signal ignored."
        : "signal/second" in skips
          ? "Not sent."
          : "Must end the drain.",
    ),
    ...Object.entries(skips).map(([id, why]) => row("Skips", `${id}, unless required. ${why}`)),
    row("Note", remark),
    "",
  ].join("\n");
}

export function renderExplanation({ id, requirement, method, blockedBy, causes }: Rule, look: Look): string {
  const { bold, dim } = paletteOf(look);
  const row = (label: string, text: string): string => labelled(`  ${dim(label.padEnd(8))}`, text, look);
  return [
    bold(id),
    row("Holds", requirement),
    row("Test", method),
    ...(blockedBy.length > 0 ? [row("Skipped", `When ${blockedBy.join(" or ")} fails.`)] : []),
    ...Object.values(causes).flatMap(({ cause, fix }) => ["", row("Cause", cause), row("Fix", fix)]),
    "",
  ].join("\n");
}
