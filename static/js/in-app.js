// KakaoTalk and Naver open links in browsers of their own, where a download or a certificate warning may be a dead
// end. At those two places this offers to open the page in the phone's real browser.

import { showMessage } from "./messages.js";

const inKakaoTalk = /KAKAOTALK/i.test(navigator.userAgent);

export const inApp = inKakaoTalk || /NAVER\(inapp/i.test(navigator.userAgent);

// None of these ways out is documented, so the message also names the app's own menu.
function wayOut(url) {
  if (inKakaoTalk) return `kakaotalk://web/openExternal?url=${encodeURIComponent(url)}`;
  const { protocol, host, pathname, search } = new URL(url);
  if (!/Android/i.test(navigator.userAgent)) return `x-safari-${url}`;
  return `intent://${host}${pathname}${search}#Intent;scheme=${protocol.slice(0, -1)};end`;
}

export function offerRealBrowser(url = location.href) {
  if (inApp) showMessage("in-app", { url: wayOut(url) });
}

document.addEventListener("click", ({ target }) => target.closest("a[download]") && offerRealBrowser());

const secureLink = document.querySelector("#go-secure a");
if (secureLink && !isSecureContext) offerRealBrowser(secureLink.href);
