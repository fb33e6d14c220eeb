// All that a game's pages need.

import "../house-rules.js";
import "../receipt.js";
import "../stepper.js";
import "./fields.js";
import "./follow.js";
import "./saving.js";
import "./table-photo.js";
