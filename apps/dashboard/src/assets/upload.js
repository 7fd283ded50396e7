// The form for a new delivery: takes files that are dropped anywhere on the page, and sends them one by one.

const form = document.getElementById('deliver');
const chooser = form.elements.files;
const chosen = document.getElementById('chosen');
const invitation = [...chosen.childNodes];
const sent = document.getElementById('sent');
const sourceNote = document.getElementById('source-note');
/** Once the reader has said what the delivery holds, no profile changes that. */
let hasSaidWhatItHolds = false;

/** @returns {HTMLOptionElement | undefined} The known source that the name means, as the server will take it. */
function knownSource() {
  const keyOf = (name) => name.normalize('NFC').toLowerCase().replace(/\s/g, '');
  const name = form.elements.source.value.trim() || 'default';
  const known = [...document.getElementById('sources').options];
  return known.find(({ value }) => value === name) ?? known.find(({ value }) => keyOf(value) === keyOf(name));
}

function isCompleteByProfile() {
  return knownSource()?.hasAttribute('data-complete') ?? false;
}

function usualHolding() {
  return isCompleteByProfile() ? 'complete' : 'changes';
}

function showSource() {
  const [name, known] = [form.elements.source.value.trim(), knownSource()];
  const notes = [
    name && !known && `“${name}” is a new source.`,
    name && known && known.value !== name && `This means the source “${known.value}”.`,
    isCompleteByProfile() && 'Its profile says that each delivery holds all of its records.',
  ].filter(Boolean);
  sourceNote.textContent = notes.join(' ');
  sourceNote.hidden = notes.length === 0;
  if (!hasSaidWhatItHolds) form.elements.holds.value = usualHolding();
}

/** These can be out of sight, so they hold for one sending only. */
function forgetMoreChoices() {
  form.elements.replace.checked = false;
  form.elements.encoding.value = '';
}

function showChosen() {
  const names = [...chooser.files].map(({ name }) => name);
  chosen.replaceChildren(...(names.length > 0 ? [names.join(', ')] : invitation));
  form.classList.toggle('filled', names.length > 0);
}

/**
 * @param {HTMLButtonElement} button
 * @returns {Record<string, string | boolean>}
 */
function choices(button) {
  const { source, holds, replace, encoding } = form.elements;
  return {
    source: source.value,
    operation: holds.value === 'deletions' ? 'DELETE' : 'UPSERT',
    // Left to the profile, a list of deletions or a file of rejects is not taken for the whole source.
    complete: holds.value === 'complete' && !isCompleteByProfile(),
    partial: holds.value !== 'complete',
    replace: replace.checked,
    encoding: encoding.value.trim(),
    dryRun: button.value === 'preview',
  };
}

/**
 * Unlike `fetch`, XMLHttpRequest tells how much has been sent.
 * @param {File} file
 * @param {Record<string, string | boolean>} choices
 * @param {HTMLProgressElement} progress
 * @returns {Promise<string>} The address of the upload's page.
 */
function send(file, choices, progress) {
  return new Promise((resolve, reject) => {
    if (file.size > Number(form.dataset.mostBytes)) throw new Error(form.dataset.tooLarge);
    const request = new XMLHttpRequest();
    request.open('POST', `/api/uploads?${new URLSearchParams({ name: file.name, ...choices })}`);
    request.setRequestHeader('content-type', 'application/octet-stream');
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded }) => {
      progress.value = loaded / Math.max(file.size, 1);
    };
    request.onerror = () => reject(new Error('It could not be sent. The server may be away, or it may be a folder.'));
    request.onload = () => {
      if (request.status === 202) resolve(`/uploads/${request.response.id}`);
      else reject(new Error(request.response?.error ?? `The server answered ${request.status}.`));
    };
    request.send(file);
  });
}

/**
 * @param {string} name
 * @param {object} properties
 * @returns {HTMLElement}
 */
function element(name, properties = {}) {
  return Object.assign(document.createElement(name), properties);
}

/**
 * @param {File} file
 * @param {Record<string, string | boolean>} choices
 * @returns {Promise<string | undefined>} The address of the upload's page, unless it failed.
 */
async function sendAndShow(file, choices) {
  const item = sent.appendChild(element('li', { textContent: file.name }));
  const progress = item.appendChild(element('progress', { ariaLabel: `Sending ${file.name}` }));
  item.scrollIntoView({ block: 'nearest' });
  try {
    const href = await send(file, choices, progress);
    item.replaceChildren(element('a', { href, textContent: file.name }), ' was received.');
    return href;
  } catch (error) {
    progress.replaceWith(element('p', { className: 'notice bad', textContent: error.message }));
    return undefined;
  }
}

/** @param {Event} event */
function askBeforeLeaving(event) {
  event.preventDefault();
}

/** @param {boolean} isSending */
function setSending(isSending) {
  for (const button of form.elements.action) button.disabled = isSending;
  if (isSending) addEventListener('beforeunload', askBeforeLeaving);
  else removeEventListener('beforeunload', askBeforeLeaving);
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const files = [...chooser.files].sort((a, b) => (a.name < b.name ? -1 : 1));
  const asked = choices(event.submitter);
  const pages = [];
  sent.replaceChildren();
  if (!asked.partial && files.length > 1) {
    const textContent = 'Each of these files would delete the others’ records. Pack them into one archive.';
    return sent.append(element('li', { className: 'notice bad', textContent }));
  }
  setSending(true);
  for (const file of files) pages.push(await sendAndShow(file, asked));
  setSending(false);
  if (!pages.every(Boolean)) return;
  chooser.value = '';
  forgetMoreChoices();
  showChosen();
  if (pages.length === 1) location.assign(pages[0]);
});

chooser.addEventListener('change', showChosen);
form.elements.source.addEventListener('input', showSource);
form.querySelector('fieldset').addEventListener('click', () => {
  hasSaidWhatItHolds = true;
});
addEventListener('pageshow', () => {
  // After Back, the browser has put in what was chosen before.
  const isRestored = performance.getEntriesByType('navigation')[0]?.type === 'back_forward';
  hasSaidWhatItHolds ||= isRestored && form.elements.holds.value !== usualHolding();
  forgetMoreChoices();
  showChosen();
  showSource();
});

document.addEventListener('dragover', (event) => {
  if (!event.dataTransfer.types.includes('Files')) return;
  event.preventDefault();
  form.classList.add('over');
});
document.addEventListener('dragleave', () => form.classList.remove('over'));

// Dropping only chooses: the source and the kind of delivery are still to be said.
document.addEventListener('drop', (event) => {
  form.classList.remove('over');
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  chooser.files = event.dataTransfer.files;
  showChosen();
  form.elements.source.focus();
});
