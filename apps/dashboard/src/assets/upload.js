// The form for a new delivery: takes files that are dropped anywhere on the page, and sends them one by one.

const form = document.getElementById('deliver');
const chooser = form.elements.files;
const chosen = document.getElementById('chosen');
const invitation = [...chosen.childNodes];
const sent = document.getElementById('sent');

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
  const { source, holds, partial, replace, force } = form.elements;
  return {
    source: source.value,
    operation: holds.value === 'deletions' ? 'DELETE' : 'UPSERT',
    complete: holds.value === 'complete',
    partial: partial.checked,
    replace: replace.checked,
    force: force.checked,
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
  if (asked.complete && files.length > 1) {
    const textContent = 'Each of these files would delete the others’ records. Pack them into one archive.';
    return sent.append(element('li', { className: 'notice bad', textContent }));
  }
  setSending(true);
  for (const file of files) pages.push(await sendAndShow(file, asked));
  setSending(false);
  if (!pages.every(Boolean)) return;
  chooser.value = '';
  showChosen();
  if (pages.length === 1) location.assign(pages[0]);
});

chooser.addEventListener('change', showChosen);
addEventListener('pageshow', showChosen);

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
