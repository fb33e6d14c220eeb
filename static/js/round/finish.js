// The receipt of a draft. It is not shown while a photo is still missing from a pile.

import "../receipt.js";
import { draftUrl } from "./page.js";
import { unsentPhotos } from "./unsent-photos.js";

if ((await unsentPhotos(draftUrl)).length) location.replace(draftUrl);
