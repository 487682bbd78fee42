// The live page: it asks for frames, the status and the charts, and sends the user's wishes.
const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((e) => [e.id, e]));
const token = new URLSearchParams(location.search).get("token");
const viewer = new Viewer(ui.field);
let state = "starting", hasEnded = false, framesSeen = 0;
let outbox = Promise.resolve(), unsent = 0, lastSent = 0;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function ask(method, path, values = {}) {
  const reply = await fetch(`${path}?${new URLSearchParams({ token, ...values })}`, { method });
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

function notify(text, isAlarming = true) {
  ui.notice.classList.toggle("alert", isAlarming);
  ui.notice.textContent = text;
  ui.notice.hidden = !text;
}

// In order, one at a time. `values` is called only when its turn has come.
function send(path, values = () => ({})) {
  unsent++;
  outbox = outbox.then(() => ask("POST", path, values())).catch((error) => notify(error.message))
    .finally(() => { unsent--; lastSent = performance.now(); });
}

// Until the run ends. A tab that nobody sees asks for nothing, so it costs the run nothing.
async function repeat(action, pause) {
  while (!hasEnded) {
    try {
      if (!document.hidden) await action();
      if (pause || document.hidden) await sleep(pause || 200);
    } catch {
      if (hasEnded) return;
      setState("no answer", "The run has ended, or the connection is lost.");
      await sleep(1000);
    }
  }
}

function setState(next, remark = "") {
  if (next === state) return;
  ui.state.textContent = state = next;
  ui.pause.textContent = state === "paused" ? "Resume" : "Pause";
  const isSteered = ["starting", "running", "paused"].includes(state);
  for (const control of document.querySelectorAll("button, select, input"))
    control.disabled = !isSteered;
  if (state === "finished") ui.done.value = 1;
  if (!isSteered) ui.figures.textContent = ui.measured.textContent = "";
  notify(remark, state === "failed" || state === "no answer");
}

function parseFrame(buffer) {
  const bytes = new Uint8Array(buffer);
  let start = bytes.indexOf(0) + 1;
  const frame = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start - 1)));
  const plane = () => bytes.subarray(start, (start += frame.columns * frame.rows));
  frame.shades = plane();
  frame.cover = frame.covered ? plane() : null;
  frame.flow = new Int16Array(buffer.slice(start));
  return frame;
}

async function showFrame() {
  const reply = await ask("GET", "frame", { after: viewer.frame?.number ?? 0 });
  if (reply.status === 204) return;
  const frame = parseFrame(await reply.arrayBuffer());
  viewer.show(frame);
  framesSeen++;
}

function showWorkers(workers) {
  ui.workers.replaceChildren(...workers.map(({ name, task, busy }) => {
    const box = document.createElement("div"), share = `${Math.round(100 * busy)}%`;
    const resting = state !== "running";
    box.textContent = resting ? `${name}: resting` : `${name}: ${share}, ${task}`;
    box.style.setProperty("--busy", resting ? "0%" : share);
    return box;
  }));
}

function offerControls() {
  const { dataset } = ui.scene.selectedOptions[0], drawable = "drawable" in ui.about.dataset;
  ui.depth.parentNode.hidden = !("movable" in dataset);
  ui.streamlines.parentNode.hidden = !("flow" in dataset);
  ui.tool.parentNode.hidden = !drawable;
  ui.brush.parentNode.hidden = !ui.tool.value;
  ui.field.classList.toggle("drawable", ui.tool.value !== "");
}

// Another viewer may have changed the choice.
function adopt(shown) {
  if (document.activeElement !== ui.scene) ui.scene.selectedIndex = shown.scene;
  if (document.activeElement !== ui.rate) ui.rate.value = shown.rate;
  ui.depth.value = shown.depth;
  ui.streamlines.checked = shown.streamlines;
  offerControls();
}

async function showStatus() {
  const asked = performance.now(), status = await (await ask("GET", "status")).json();
  setState(status.state, status.ending);
  showWorkers(status.workers);
  hasEnded = "ending" in status;
  if (hasEnded) return showCharts();
  ui.done.value = status.done;
  const pace = status.left ? [`${status.rate} updates/s`, `${status.left} left`] : [];
  ui.figures.textContent = [`${Math.floor(100 * status.done)}%`, status.moment, ...pace].join(" · ");
  if (!unsent && lastSent < asked) adopt(status.shown);
}

// The run has drawn these, and escaped their text.
async function showCharts() {
  ui.charts.innerHTML = await (await ask("GET", "charts")).text();
}

function sendChoice() {
  offerControls();
  if (sendChoice.queued) return;
  sendChoice.queued = true;
  send("show", () => {
    sendChoice.queued = false;
    return { scene: ui.scene.selectedIndex, depth: ui.depth.value,
             streamlines: +ui.streamlines.checked, rate: ui.rate.value || 0 };
  });
}

function chooseScene() {
  const { depth, vertical } = ui.scene.selectedOptions[0].dataset;
  if (vertical !== String(+viewer.frame?.y.label.startsWith("z"))) ui.depth.value = depth;
  sendChoice();
}

function followPointer() {
  let last = null;
  const strokeTo = (event) => {
    const { x } = viewer.frame, [x0, y0] = last, [x1, y1] = (last = viewer.locate(event));
    const radius = ui.brush.value * (x.high - x.low) / viewer.area.width, solid = ui.tool.value;
    send("draw", () => ({ x0, y0, x1, y1, radius, solid }));
  };
  ui.field.onpointerdown = (event) => {
    if (!ui.tool.value || ui.tool.disabled || !viewer.frame || event.button !== 0) return;
    ui.field.setPointerCapture(event.pointerId);
    last = viewer.locate(event);
    strokeTo(event);
  };
  ui.field.onpointermove = (event) => last && unsent < 2 && strokeTo(event);
  ui.field.onpointerup = (event) => last && strokeTo(event);
  ui.field.onlostpointercapture = () => (last = null);
}

function measureFrames() {
  let since = performance.now();
  return () => {
    const now = performance.now(), rate = 1000 * framesSeen / (now - since);
    const text = `${rate < 1 ? "under 1" : rate.toFixed(0)} a second`;
    ui.measured.textContent = state === "running" ? text : "";
    [since, framesSeen] = [now, 0];
  };
}

ui.scene.append(ui.scenes.content);
ui.scene.selectedIndex = 0;
ui.depth.value = ui.scene.options[0].dataset.depth;
ui.scene.onchange = chooseScene;
ui.depth.oninput = ui.streamlines.onchange = ui.rate.onchange = sendChoice;
ui.tool.onchange = offerControls;
ui.pause.onclick = () => send(state === "paused" ? "resume" : "pause");
ui.stop.onclick = () => send("stop");
offerControls();
followPointer();
repeat(showFrame, 0);
repeat(showStatus, 250);
repeat(showCharts, 1000);
repeat(measureFrames(), 2000);
