// Keeps a page up to date: it is fetched again, and each `data-live` part that the server has changed is replaced.

const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const PATIENCE_MS = 15_000;
const RETRY_MS = 3000;

/** Each part as the server last sent it. Comparing with the page itself would undo what the reader has opened. */
const served = new Map([...document.querySelectorAll('[data-live]')].map((part) => [part.id, part.innerHTML]));

/** @param {ParentNode} part */
function showLocalTimes(part) {
  for (const time of part.querySelectorAll('time')) time.textContent = MOMENT.format(new Date(time.dateTime));
}

/** @param {Element} fresh */
function renew(fresh) {
  const part = document.getElementById(fresh.id);
  if (served.get(fresh.id) === fresh.innerHTML) return;
  served.set(fresh.id, fresh.innerHTML);
  showLocalTimes(fresh);
  patch(part, fresh);
}

/**
 * Changes only what differs, so that the focus, a selection and a click under way all survive.
 * @param {Node} node
 * @param {Node} fresh
 */
function patch(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node instanceof HTMLDetailsElement && fresh instanceof HTMLDetailsElement) fresh.open = node.open;
  const isAlike = node instanceof Element && node.cloneNode().isEqualNode(fresh.cloneNode());
  if (!isAlike) return node.replaceWith(fresh);
  const [children, freshChildren] = [[...node.childNodes], [...fresh.childNodes]];
  for (const child of children.slice(freshChildren.length)) child.remove();
  for (const [index, child] of freshChildren.entries()) {
    if (children[index]) patch(children[index], child);
    else node.append(child);
  }
}

/** @returns {Promise<number>} The milliseconds until the next time, or 0 for a page that will change no more. */
async function refresh() {
  const response = await fetch(location.href, {
    headers: { accept: 'text/html' },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.redirected) {
    location.replace(response.url);
    return 0;
  }
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  // The session has ended, and this address now shows what the public sees.
  if (page.getElementById('front-page')) {
    location.reload();
    return 0;
  }
  const focused = document.activeElement.getAttribute('href');
  for (const fresh of page.querySelectorAll('[data-live]')) renew(fresh);
  if (focused && document.activeElement === document.body) {
    [...document.links].find((link) => link.getAttribute('href') === focused)?.focus({ preventScroll: true });
  }
  if (document.title !== page.title) {
    document.title = page.title;
    document.getElementById('announcer').textContent = page.title;
  }
  return Number(page.querySelector('main').dataset.refresh);
}

async function keepUpToDate() {
  for (let waitMs = Number(document.querySelector('main').dataset.refresh); waitMs > 0; ) {
    await new Promise((resolve) => setTimeout(resolve, waitMs));
    if (document.hidden) continue;
    const nextMs = await refresh().catch(() => undefined);
    document.getElementById('offline').hidden = nextMs !== undefined;
    waitMs = nextMs ?? RETRY_MS;
  }
}

// A double click must not ask for two undos.
for (const form of document.querySelectorAll('form.question')) {
  let sentAt = Number.NEGATIVE_INFINITY;
  form.addEventListener('submit', (event) => {
    if (event.timeStamp - sentAt < RETRY_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

for (const zone of document.querySelectorAll('input[name=zone]')) zone.value = MOMENT.resolvedOptions().timeZone;

showLocalTimes(document);
keepUpToDate();
