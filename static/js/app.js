// Every page loads this, so whatever waits on this phone is sent and spoken of wherever its owner goes.

import "./in-app.js";
import "./uploads.js";
import "./waiting.js";

document.documentElement.classList.add("scripted");
