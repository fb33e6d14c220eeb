// A photo of the table that was taken from a game's page leads on to its round, once it has been read.

import { uploads } from "../uploads.js";

uploads.addEventListener("read", ({ detail: { url, own } }) => own && location.assign(url));
