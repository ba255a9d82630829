// Whatever comes from a message or a model reaches the page through `fill`, and so as text.

const POLL_MS = 1000;
const HISTORY = 60;
const RATE_POLLS = 5;
const MOST_BARS = 5;
const STATES = { ok: "running", waiting: "waiting for Kafka", stalled: "stalled" };
const TONES = [
  ["good", /^(p\+?|pos|positive)$/i],
  ["bad", /^(n\+?|neg|negative)$/i],
  ["plain", /^(neu|neutral|none)$/i],
];

const form = document.querySelector("form");
const cards = new Map();
let latestQuestion = 0;

const number = (options) => new Intl.NumberFormat("en", options).format;
const compact = number({ notation: "compact", maximumFractionDigits: 1 });
const whole = number({ maximumFractionDigits: 0 });
const percent = number({ style: "percent" });
const count = (n) => (n < 10 || n >= 1e6 ? compact(n) : whole(n));
const sum = (counts) => Object.values(counts).reduce((total, n) => total + n, 0);
const tone = (label) => TONES.find(([, names]) => names.test(label))?.[0] ?? "other";
const ranked = (counts) => Object.entries(counts).sort(([, a], [, b]) => b - a);
const slot = (element, name) => element.querySelector(`[data-slot="${name}"]`);

function fill(element, contents) {
  for (const [name, content] of Object.entries(contents)) {
    slot(element, name).replaceChildren(...[content].flat());
  }
  return element;
}

function make(template, contents, label = "") {
  const element = document.getElementById(template).content.firstElementChild.cloneNode(true);
  element.dataset.tone = tone(label);
  return fill(element, contents);
}

function bar(name, share, figure = percent(share), label = name) {
  const row = make("bar", { name, figure }, label);
  row.title = name;
  slot(row, "fill").style.width = `${100 * share}%`;
  return row;
}

function shareBars(counts) {
  const total = sum(counts) || 1;
  const rows = ranked(counts);
  const rest = rows.length > MOST_BARS ? rows.splice(MOST_BARS - 1) : [];
  const bars = rows.map(([label, n]) => bar(label, n / total));
  if (!rest.length) return bars;
  const share = sum(rest.map(([, n]) => n)) / total;
  return [...bars, bar(`${rest.length} others`, share, percent(share), "none")];
}

async function call(path, options) {
  // The page's own address may hold a password, and fetch takes none.
  const reply = await fetch(new URL(path, location.origin + location.pathname), options);
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.detail, { cause: "refused" });
  return body;
}

const explain = (error) =>
  error.cause === "refused" ? error.message : "The worker does not answer.";

function addCard(name) {
  const element = make("pipeline", { name });
  document.getElementById("pipelines").append(element);
  form.elements.pipeline.add(new Option(name, name));
  cards.set(name, { element, history: [] });
}

function showPipeline(status) {
  if (!cards.has(status.pipeline)) addCard(status.pipeline);
  const { element, history } = cards.get(status.pipeline);
  const now = { at: performance.now() / 1000, answered: sum(status.messages), ...status };
  // A worker that restarts counts from zero again.
  if (now.answered < history.at(-1)?.answered) history.length = 0;
  const then = history.at(-RATE_POLLS) ?? history[0];
  now.rate = then && (now.answered - then.answered) / (now.at - then.at);
  history.push(now);
  while (now.at - history[0].at > HISTORY) history.shift();

  const before = new Map(Object.entries(history[0].labels));
  const recent = Object.fromEntries(
    Object.entries(now.labels).map(([label, n]) => [label, n - (before.get(label) ?? 0)]),
  );
  element.dataset.state = now.state;
  fill(element, {
    state: STATES[now.state],
    models: now.models.join(", "),
    rate: then ? count(now.rate) : "–",
    behind: now.lag_seconds >= 1 ? `Lag, ${count(now.lag_seconds)} s` : "Lag",
    lag: count(now.lag_messages),
    answered: count(now.answered),
    dead: count(now.messages.dead_letter ?? 0),
    period: sum(recent) ? "Recent labels" : "Labels since the start",
    shares: shareBars(sum(recent) ? recent : now.labels),
  });
  drawRates(element, history.filter(({ rate }) => rate !== undefined));
}

function drawRates(element, history) {
  const top = 1.2 * Math.max(1, ...history.map(({ rate }) => rate));
  const [first, last] = [history[0]?.at, history.at(-1)?.at];
  const points = history.map(({ at, rate }) => [
    (HISTORY * (at - first)) / (last - first || 1),
    10 - (10 * rate) / top,
  ]);
  const floor = [[points.at(-1)?.[0] ?? 0, 10], [0, 10]];
  element.querySelector("polyline").setAttribute("points", points.join(" "));
  element.querySelector("polygon").setAttribute("points", [...points, ...floor].join(" "));
}

function verdictOf({ label, confidence, scores, members, evidence, model, ...marks }) {
  const weighed = ({ word, weight }) =>
    bar(word, weight / evidence[0].weight, weight.toFixed(2), label);
  const about = [marks.format, marks.truncated && "sampled", model];
  const contents = {
    label,
    confidence: percent(confidence) + (marks.uncertain ? ", but uncertain" : " sure"),
    about: about.filter(Boolean).join(" · "),
    scores: shareBars(scores),
    members: Object.entries(members).map(([member, vote]) =>
      make("vote", { member, label: vote }, vote),
    ),
    evidence: evidence.length ? evidence.map(weighed) : "No word stood out.",
  };
  return make("verdict", contents, label);
}

async function ask() {
  const question = ++latestQuestion;
  const body = JSON.stringify({ ...Object.fromEntries(new FormData(form)), explain: true });
  const answer = await call("classify", { method: "POST", body }).then(verdictOf, (error) =>
    make("note", { note: explain(error) }),
  );
  if (question === latestQuestion) document.getElementById("answer").replaceChildren(answer);
}

async function poll() {
  const trouble = document.getElementById("trouble");
  const problem = await call("status", { signal: AbortSignal.timeout(10 * POLL_MS) }).then(
    (pipelines) => pipelines.forEach(showPipeline),
    explain,
  );
  // A screen reader would read the alert again each time that it is written.
  if (trouble.textContent !== (problem ?? "")) trouble.textContent = problem ?? "";
  document.body.classList.toggle("stale", Boolean(problem));
  setTimeout(poll, POLL_MS);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  ask();
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
poll();
