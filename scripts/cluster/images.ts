// Builds gskit and the images that the cluster tests need, and prints their names.
import { connectEngine } from "../../targets/drivers/container/engine.ts";
import setUp from "../testing/global-setup.ts";
import { buildRunnerImage, RUNNER_IMAGE } from "./runner-image.ts";

await setUp();
await buildRunnerImage((await connectEngine(process.env)).docker);
console.log(RUNNER_IMAGE, "gskit-test/reference", "gskit-test/faulty", "gskit-test/distroless");
