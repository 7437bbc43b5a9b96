const lacking = process.env.GSKIT_LACKS?.split(",") ?? [];

/** Whether `npm test` found that this machine cannot offer one of these. */
export function lacks(...needs: ("engine" | "adjacent" | "registry" | "ps" | "go" | "openssl")[]): boolean {
  return needs.some((need) => lacking.includes(need));
}
