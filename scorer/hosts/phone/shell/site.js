// Where the site lives. Several sites may share an origin, so whatever is stored is named after SITE.

export const SITE = new URL("../", import.meta.url).href;
export const APP = `${SITE}app/`;
