// A reapply uses the saved profile, so it is not offered while the boxes say something else.

const form = document.getElementById('draft');
const reapply = document.querySelector('#reapply button');

/** @param {boolean} isUnsaved */
function offerReapplyUnless(isUnsaved) {
  if (!reapply) return;
  reapply.hidden = isUnsaved;
  document.getElementById('unsaved').hidden = !isUnsaved;
}

function checkForUnsavedChanges() {
  const isTyped = [...form.querySelectorAll('textarea')].some((box) => box.value !== box.defaultValue);
  offerReapplyUnless(isTyped || form.hasAttribute('data-unsaved'));
}

form.addEventListener('input', checkForUnsavedChanges);
addEventListener('pageshow', checkForUnsavedChanges);
checkForUnsavedChanges();
