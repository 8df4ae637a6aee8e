/** Draws the icons and starts the playground, or says why it cannot. */

import {
  BrickWall,
  CircleDot,
  createIcons,
  Download,
  Droplet,
  Eraser,
  FolderOpen,
  Footprints,
  Hand,
  Link,
  Maximize,
  Minus,
  Plus,
  Redo2,
  SlidersHorizontal,
  Spline,
  Square,
  TreePine,
  Undo2,
  X,
} from "lucide";
import { withText } from "./dom.js";
import { complain, messageOf } from "./notice.js";

const tools = { Hand, Square, Footprints, BrickWall, TreePine, Droplet, CircleDot, Spline, Eraser };
const actions = { Undo2, Redo2, FolderOpen, Download, Link, SlidersHorizontal, Minus, Maximize, Plus, X };
createIcons({ icons: { ...tools, ...actions } });

// Such as a lack of memory, after which a button would otherwise just do nothing.
addEventListener("error", ({ error }) => error && complain("That did not work.", error));
addEventListener("unhandledrejection", ({ reason }) => complain("That did not work.", reason));

try {
  await (await import("./start.js")).start();
} catch (error) {
  const message = withText("p", `The playground cannot start. ${messageOf(error)}`);
  document.body.append(Object.assign(message, { className: "fatal", role: "alert" }));
}
