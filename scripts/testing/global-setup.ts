import { buildTestImages } from "./images.ts";
import { lacks } from "./needs.ts";

export default async function setUp(): Promise<void> {
  await import("../build.ts");
  if (!lacks("engine")) await buildTestImages();
}
