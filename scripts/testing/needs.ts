const lacking = process.env.GSKIT_LACKS?.split(",") ?? [];

type Need = "engine" | "adjacent" | "registry" | "ps" | "go" | "openssl" | "compose" | "chromium" | "time";

/** Whether `npm test` found that this machine cannot offer one of these. */
export function lacks(...needs: Need[]): boolean {
  return needs.some((need) => lacking.includes(need));
}
