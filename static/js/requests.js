// Adds the CSRF token to requests, and shows a banner when an htmx request fails.
(() => {
  const banner = document.getElementById("failure");

  function show(message, signedOut = false) {
    banner.querySelector("span").textContent = message;
    banner.querySelector("a").hidden = !signedOut;
    banner.hidden = false;
  }

  // Signing in again changes the token, so it is read from the cookie each time.
  function csrfToken() {
    return document.cookie.match(/(?:^|; )shockbook_csrf=([^;]+)/)?.[1];
  }

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb === "get" || !csrfToken()) return;
    detail.headers["X-CSRFToken"] = csrfToken();
    delete detail.parameters.csrfmiddlewaretoken;
  });

  document.addEventListener("submit", ({ target }) => {
    const field = target.elements.csrfmiddlewaretoken;
    if (field && csrfToken()) field.value = csrfToken();
  }, true);

  // The server makes nothing twice, but the reply to a second click would hide that to the first.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("form[method=post]:not([hx-post]) button");
    if (event.detail > 1 && button?.type === "submit") event.preventDefault();
  });

  document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
    if (xhr.status === 401) {
      show("You have been signed out, so that was not saved. What you typed is still here.", true);
    } else if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) {
      show(xhr.responseText);
    } else if (xhr.status === 403) {
      show("That was not saved: your role does not allow it, or your sign-in has expired.", true);
    } else {
      show(`That did not work (error ${xhr.status}) and was not saved. Try again.`);
    }
  });

  for (const event of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(event, () =>
      show("Shockbook did not answer, so that may not have been saved. Is it still running?"));
  }

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.successful && detail.requestConfig.verb !== "get") banner.hidden = true;
  });
  banner.querySelector("button").addEventListener("click", () => (banner.hidden = true));
})();
