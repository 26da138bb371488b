// What the page says of itself: a toast for an event, and a banner or a form for as long as a state lasts.

const TOAST_TIME = 10000;
let toastTimer;

const sentence = (message) => message[0].toUpperCase() + message.slice(1) + (message.endsWith(".") ? "" : ".");

function toast(...content) {
  fill("toast", content);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill("toast"), TOAST_TIME);
}

function askForToken(needed) {
  const changed = $("login").hidden === needed;
  $("login").hidden = !needed;
  $("main").hidden = needed;
  if (needed && changed) $("token").focus();
}

// attempt runs action, and shows its failure.
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (error instanceof NeedsToken) askForToken(true);
    else toast(el("span", {}, sentence(error.message)));
  }
}

async function signIn() {
  try {
    await backend.signIn($("token").value);
  } catch (error) {
    return fill("refusal", error instanceof NeedsToken ? "That is not this server's token." : error.message);
  }
  $("token").value = "";
  fill("refusal");
  askForToken(false);
  await arrive();
}
