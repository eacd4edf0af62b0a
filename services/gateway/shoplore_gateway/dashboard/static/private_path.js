// On loopback a sign-in works only under its private path: see private_path.py. This remembers the path, in
// storage that no other port can read, so that a plain address such as an AI client's link leads back to it.
"use strict";

{
  const [here] = location.pathname.match(/^\/s\/[0-9a-f]{32}(?=\/)/) ?? [""];
  if ("signedIn" in document.currentScript.dataset) {
    if (here) localStorage.privatePath = here;
  } else if (localStorage.privatePath && localStorage.privatePath !== here) {
    const page = location.pathname.slice(here.length);
    location.replace(localStorage.privatePath + page + location.search + location.hash);
  }
}
