// Sends chosen or dropped files a few at a time, with progress, so that one failure loses little.
(() => {
  const form = document.querySelector("form[data-upload]");
  if (!form) return;

  const MOST_FILES = 20, MOST_BYTES = 50e6, ASK_EVERY_MS = 2000;
  const drop = form.querySelector(".drop"), input = form.elements.files;
  const progress = form.querySelector(".upload-progress");
  const outcome = form.querySelector(".upload-outcome");
  let waiting = [], busy = false, latest = 0;

  const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
  const bytes = (items) => items.reduce((sum, { file }) => sum + file.size, 0);
  const isDocument = ({ path }) => /\.(pdf|docx|html?|md|txt|zip)$/i.test(path);
  const isManifest = ({ path }) => /^[^/]*\.(csv|xlsx)$|manifest[^/]*\.(csv|xlsx)$/i.test(path);

  function notice(kind, lines) {
    if (!lines.length) return [];
    const box = document.createElement(lines.length > 1 ? "ul" : "p");
    box.className = `notice ${kind}`;
    if (lines.length === 1) box.textContent = lines[0];
    else for (const line of lines) box.appendChild(document.createElement("li")).textContent = line;
    return [box];
  }

  function show({ summary, reading, failures = [], refusals = [], warnings = [] }) {
    const tone = failures.length ? "warning" : reading ? "" : "success";
    const drawn = document.createElement("div");
    drawn.append(
      ...notice(tone, summary ? [summary] : []),
      ...notice("error", [...failures, ...refusals]),
      ...notice("warning", warnings),
    );
    // Unchanged notices are left in place, or a screen reader would announce them again.
    if (drawn.innerHTML !== outcome.innerHTML) outcome.replaceChildren(...drawn.children);
  }

  // A file can still fail after it is uploaded, so poll until all have been read.
  async function follow(url, total, turn = ++latest) {
    if (turn !== latest) return;
    if (!total.added && !total.known && !total.described) return show(total);
    const data = new FormData();
    data.append("new", total.new_ids.join(" "));
    data.append("known", total.known_ids.join(" "));
    data.append("described", total.described);
    const { status, response } = await post(`${url}outcome/`, data);
    if (turn !== latest) return;
    const received = `${count(total.added + total.known, "file")} received.`;
    const now = status === 200 && response ? response : { summary: received, reading: true };
    show({ ...total, ...now });
    const refused = status >= 400 && status < 500;
    if (now.reading && !refused) setTimeout(follow, ASK_EVERY_MS, url, total, turn);
  }

  function post(url, data, onProgress) {
    return new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open("POST", url);
      request.responseType = "json";
      request.setRequestHeader("Accept", "application/json");
      request.setRequestHeader("HX-Request", "true"); // so that a lapsed sign-in is a 401
      const token = document.cookie.match(/(?:^|; )shockbook_csrf=([^;]+)/)?.[1];
      request.setRequestHeader("X-CSRFToken", token);
      request.upload.onprogress = onProgress;
      request.onloadend = () => resolve(request);
      request.send(data);
    });
  }

  function cause(status) {
    if (status === 401 || status === 403) return "your sign-in has expired. Sign in and try again";
    if (status === 503) return "Shockbook is busy with another job. Try again in a moment";
    if (status === 413) return "the server takes no upload this large";
    return status ? `the server failed (error ${status})` : "Shockbook did not answer";
  }

  function batches(items) {
    const made = [];
    for (const item of items.filter((item) => !isManifest(item))) {
      const last = made.at(-1);
      if (last?.length < MOST_FILES && bytes([...last, item]) <= MOST_BYTES) last.push(item);
      else made.push([item]);
    }
    // A manifest that comes alone is matched against the whole corpus, so it goes last.
    const manifests = items.filter(isManifest);
    if (made.length === 1) made[0].push(...manifests);
    else if (manifests.length) made.push(manifests);
    return made;
  }

  async function send(url, items, total) {
    const [bar, words] = progress.children;
    let sent = 0, files = 0;
    bar.max = bytes(items) || 1;
    for (const batch of batches(items)) {
      const data = new FormData();
      for (const { file, path } of batch) {
        data.append("files", file);
        data.append("paths", path);
      }
      words.textContent = `Uploading: ${files} of ${count(items.length, "file")} done.`;
      const { status, response } = await post(url, data, (event) => {
        bar.value = sent + (bytes(batch) * event.loaded) / event.total;
      });
      const lost = batch.map(({ path }) => `${path} was not uploaded: ${cause(status)}.`);
      const result = status === 200 && response ? response : { refusals: lost };
      for (const [key, value] of Object.entries(result)) {
        total[key] = Array.isArray(value) ? [...total[key], ...value] : total[key] + value;
      }
      sent += bytes(batch);
      files += batch.length;
      follow(url, total);
      htmx.trigger(document.body, "uploaded");
    }
  }

  // Leaves out the files that the server would only refuse or skip.
  function sift(items, total) {
    const seen = items.filter(({ path }) => !/(^|\/)(\.|__MACOSX\/)/.test(path));
    // The server knows a saved page's folder only if the page comes in the same request.
    const pages = new Set(seen.map(({ path }) => path.replace(/\.html?$/i, "_files/")));
    const isPart = ({ path }) => pages.has(path.match(/^.*_files\/(?!.*\.(pdf|docx)$)/i)?.[0]);
    const isOther = (item) => isPart(item) || !(isDocument(item) || isManifest(item));
    const skipped = seen.filter((item) => item.path.includes("/") && isOther(item));
    if (skipped.length) total.warnings.push(`Skipped ${count(skipped.length, "other file")}.`);
    const largest = Number(drop.dataset.largestMb);
    const large = seen.filter((i) => i.file.size > largest * 1e6 && !/\.zip$/i.test(i.path));
    const excess = `The file is larger than the limit of ${largest.toLocaleString("en")} MB.`;
    total.refusals.push(...large.map(({ path }) => `${path}: ${excess}`));
    return seen.filter((item) => !skipped.includes(item) && !large.includes(item));
  }

  async function sendWaiting(url) {
    const total = {
      added: 0, known: 0, described: 0, new_ids: [], known_ids: [], refusals: [], warnings: [],
    };
    busy = true;
    progress.hidden = false;
    while (waiting.length) await send(url, sift(waiting.splice(0), total), total);
    busy = false;
    progress.hidden = true;
    follow(url, total);
    return total;
  }

  function take(items) {
    waiting.push(...items);
    if (busy) return;
    if (form.dataset.upload === "now") sendWaiting(form.action);
    else outcome.replaceChildren(...notice("", [`${count(waiting.length, "file")} to upload.`]));
  }

  async function* filesIn(entry) {
    if (entry.isFile) {
      const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
      yield { file, path: entry.fullPath.slice(1) };
      return;
    }
    const reader = entry.createReader();
    const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await next(); some.length; some = await next()) {
      for (const inner of some) yield* filesIn(inner);
    }
  }

  input.addEventListener("change", () => {
    take([...input.files].map((file) => ({ file, path: file.name })));
    input.value = "";
  });

  // The whole window accepts a drop, or a near miss would make the browser open the PDF instead.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.add("over");
  });
  document.addEventListener("dragleave", () => drop.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.remove("over");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const items = [];
    try {
      for (const [entry, file] of dropped.map((i) => [i.webkitGetAsEntry(), i.getAsFile()])) {
        if (entry?.isDirectory) for await (const item of filesIn(entry)) items.push(item);
        else items.push({ file, path: file.name });
      }
      take(items);
    } catch (error) {
      show({ refusals: [`The folder could not be read: ${error.message}`] });
    }
  });

  // On the home page the corpus is created first.
  form.addEventListener("submit", async (event) => {
    if (!waiting.length && !busy) return;
    event.preventDefault();
    if (busy) return;
    const data = new FormData(form);
    data.delete("files");
    data.delete("csrfmiddlewaretoken");
    busy = true;
    const { status, response } = await post(form.action, data);
    busy = false;
    if (!response?.upload) return show(response ?? { refusals: [`Not done: ${cause(status)}.`] });
    sessionStorage.setItem("uploaded", JSON.stringify(await sendWaiting(response.upload)));
    location.assign(response.next);
  });

  const earlier = JSON.parse(sessionStorage.getItem("uploaded"));
  if (earlier) follow(form.action, earlier);
  sessionStorage.removeItem("uploaded");
  window.addEventListener("beforeunload", (event) => busy && event.preventDefault());
})();
