import type { Address } from "../../suites/model/target.ts";

const USUAL_PORTS = [80, 8080, 3000, 8000, 5000, 4000, 8888, 50051];
/** Metrics, debuggers and admin pages, which often open first, and TLS, which often lacks its certificate in a test. */
const SIDE_PORTS = [443, 1936, 2019, 2112, 5005, 6060, 8404, 8443, 9090, 9091, 9100, 9229, 9464, 9901, 9990];

function rankOf({ origin, servicePort, preferred }: Address): number {
  if (origin === "given" || preferred) return 0;
  const usual = USUAL_PORTS.includes(servicePort) ? USUAL_PORTS.indexOf(servicePort) : USUAL_PORTS.length;
  return 1 + usual + (origin === "seen" ? 100 : 0) + (SIDE_PORTS.includes(servicePort) ? 1000 : 0);
}

/** The likeliest to be the application's own port. */
export function likeliest<T extends { readonly address: Address }>(answers: readonly T[]): T | undefined {
  return answers.toSorted((a, b) => rankOf(a.address) - rankOf(b.address))[0];
}

/** How long after `best` answered a likelier port is still worth waiting for. */
export function patienceMs(best: Address, silent: readonly Address[]): number {
  if (best.origin === "given") return 0;
  const others = silent.filter(({ servicePort }) => servicePort !== best.servicePort);
  const rivals = others.filter((other) => rankOf(other) < rankOf(best));
  const promiseUnkept = best.origin === "seen" && rivals.some(({ origin }) => origin === "declared");
  if (promiseUnkept || (SIDE_PORTS.includes(best.servicePort) && (best.origin === "seen" || rivals.length > 0)))
    return 8000;
  if (rivals.some(({ origin }) => origin === "declared")) return 2000;
  if (best.origin === "seen" && !USUAL_PORTS.includes(best.servicePort)) return 500;
  // Just long enough to be able to name the other ports that answer.
  return others.length > 0 ? 100 : 0;
}
