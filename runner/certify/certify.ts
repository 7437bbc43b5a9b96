import manifest from "../../package.json" with { type: "json" };
import { type Certificate, CLAIMS, type Claim, nameOfCertified } from "../../suites/model/certificate.ts";
import { RunError, UsageError } from "../../suites/model/errors.ts";
import { shifted } from "../../suites/model/merged.ts";
import type { Result, RuleResult, Status } from "../../suites/model/result.ts";
import type { Options } from "../api/options.ts";
import { chaosOne } from "../chaos/run.ts";
import { checkHere } from "../check.ts";
import { couldNotRun } from "../check-all.ts";
import type { Watchers } from "../context.ts";
import { discover } from "../discover.ts";
import { type Source, sourcesOf } from "../options/sources.ts";
import { overallVerdict } from "../policy.ts";
import { type Prepared, prepare } from "../prepared.ts";

import type { Adapter } from "./adapter.ts";
import { type Circumstances, CONTRACT, optionsFor, rulesFor } from "./contract.ts";

/** Unlike in --repeat, a doubt outranks a warning, since a warning certifies. */
const BEST_FIRST: readonly Status[] = ["skip", "pass", "warn", "inconclusive", "fail"];

async function prepareFor(
  adapter: Adapter,
  claims: readonly Claim[] | undefined,
  circumstances: Circumstances,
  more: Options = {},
): Promise<Prepared> {
  const [source] = await sourcesOf({ ...optionsFor(adapter.launch, claims, circumstances), ...more, config: "none" });
  return prepare(source as Source);
}

async function findClaims(prepared: Prepared, watchers: Watchers): Promise<Claim[]> {
  const { ready, protocols } = await discover(prepared, watchers);
  const found = (Object.keys(CLAIMS) as Claim[]).filter((claim) => protocols.some(({ subject }) => subject === claim));
  return ready?.protocol === "grpc" ? ["grpc"] : ["http", ...found];
}

/** `later` with each rule at its worst. A rule that was worse in `earlier` keeps the runs that show it. */
function worstOf(earlier: Result | undefined, later: Result): Result {
  const isWorse = (rule: RuleResult | undefined, than: RuleResult): rule is RuleResult =>
    rule !== undefined && BEST_FIRST.indexOf(rule.status) > BEST_FIRST.indexOf(than.status);
  if (!earlier || !later.rules.some((rule, index) => isWorse(earlier.rules[index], rule))) return later;
  const rules = later.rules.map((rule, index) => {
    const before = earlier.rules[index];
    return isWorse(before, rule) ? shifted(before, later.runs.length) : rule;
  });
  return { ...later, rules, runs: [...later.runs, ...earlier.runs], verdict: overallVerdict(rules, false) };
}

function certificateOf(
  adapter: Adapter,
  claims: readonly Claim[],
  result: Result,
  repetitions: number,
  campaign?: Result,
): Certificate {
  const { framework, version, variant, notes, launch } = adapter;
  const { sent = 0, lost = 0 } = campaign?.requests ?? {};
  return {
    certificateVersion: 1,
    certified: result.verdict === "pass",
    contractVersion: CONTRACT.version,
    gskitVersion: manifest.version,
    issuedAt: new Date().toISOString(),
    framework,
    ...(version && { frameworkVersion: version }),
    ...(variant && { variant }),
    ...(result.target.imageId && { imageDigest: result.target.imageId }),
    ...(launch.command?.length && { command: launch.command as string[] }),
    protocols: claims,
    repetitions,
    ...(campaign?.chaos && { chaos: { seed: CONTRACT.chaos.seed, runs: campaign.chaos.runs, sent, lost } }),
    rules: result.rules
      .filter(({ id }) => rulesFor(claims).includes(id))
      .map(({ id, status, summary }) => ({
        id,
        status,
        summary,
        ...(status !== "pass" && notes[id] && { note: notes[id] }),
      })),
  };
}

/** Chaos can only make a rule worse, and its own runs are kept only where it does. */
function withCampaign(contract: Result, campaign: Result): Result {
  const rules = campaign.rules.map(
    (rule): RuleResult =>
      rule.status === "pass" || rule.status === "skip"
        ? { ...rule, status: "skip" }
        : { ...rule, summary: `Under chaos: ${rule.summary}` },
  );
  return worstOf({ ...campaign, rules }, contract);
}

/** Holds one adapter to the contract. One that cannot be built or started gets a result that says so. */
export async function certify(adapter: Adapter, circumstances: Circumstances, watchers: Watchers): Promise<Result> {
  const beganAt = performance.now();
  let claims = adapter.claims;
  let result: Result | undefined;
  let campaign: Result | undefined;
  let repetitions = 0;
  let prepared = await prepareFor(adapter, claims, circumstances);
  try {
    claims ??= await findClaims(prepared, watchers);
    prepared = await prepareFor(adapter, claims, circumstances);
    // After the first run, by the id of the image, so that all judge the same one and it is built once.
    const pinned = (more: Options = {}): Promise<Prepared> => {
      const { command, env } = adapter.launch;
      return prepareFor(
        { ...adapter, launch: { image: result?.target.imageId, command, env } },
        claims,
        circumstances,
        more,
      );
    };
    for (; repetitions < CONTRACT.repetitions && (result?.verdict ?? "pass") === "pass"; repetitions++)
      result = worstOf(result, await checkHere(result ? await pinned() : prepared, watchers));
    if (result?.verdict === "pass") {
      campaign = await chaosOne(
        await pinned({ ...CONTRACT.chaos.options, require: [] }),
        { seed: CONTRACT.chaos.seed, replay: undefined, onlyFinds: true },
        watchers,
      );
      watchers.signal.throwIfAborted();
      result = withCampaign(result, campaign);
    }
  } catch (error) {
    if (watchers.signal.aborted || !(error instanceof RunError || error instanceof UsageError)) throw error;
    result = couldNotRun(prepared, error, 0);
  }
  const judged = result as Result;
  const certificate = certificateOf(adapter, claims ?? [], judged, repetitions, campaign);
  const name = nameOfCertified(certificate);
  // The contract says what is covered, so what else went untested is beside the point.
  return {
    ...judged,
    target: { ...judged.target, id: name, name },
    untested: [],
    certificate,
    durationMs: Math.round(performance.now() - beganAt),
  };
}
