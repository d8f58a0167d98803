// Keys, fetches and swapping. The server writes all the HTML, and its data- attributes say what
// each control does: `key` presses it, `go` is an address, and `do` is an action for the ledger.

const $ = (selector) => document.querySelector(selector)
const all = (selector, within = document) => [...within.querySelectorAll(selector)]
const isField = (element) => element.matches("input, textarea")

const WINDOW = crypto.randomUUID().replaceAll("-", "").slice(0, 12)
const OUTBOX = `econkit ${document.body.dataset.pile} `
const SUBJECT = ["work", "question", "answer", "automatic", "maximum", "seen"]
const PAUSE = 400 // milliseconds without typing, after which a comment is saved
const POLL = 1500

const queue = [] // the first job is the one in hand
const drafts = new Map() // comments that have been typed and not yet sent
const trail = [] // the addresses that Back returns to
let undo = [] // earlier marks of the answer in view
let count = 0 // this window's actions so far
let stuck = false // a save has failed, and is being tried again
let lost = false // the server did not answer the last time
let prefix = "" // the first key of two
let timer

// Everything happens in turn, so a key acts on the page that the key before it led to.
async function inTurn(job, byHand = true) {
  if (queue.push({ job, byHand }) > 1) return
  for (; queue.length; queue.shift()) {
    try {
      const work = queue[0].job()
      if (work instanceof Promise) await work
    } catch (error) {
      queue.length = 1 // the keys behind it were meant for a page that has not come
      say(error.message)
    }
  }
}

function say(text, calm = false) {
  Object.assign($("#message"), { textContent: text, hidden: !text, className: calm ? "calm" : "" })
}

function status(text) {
  const line = $("#status")
  if (line.dataset.state !== text) line.textContent = line.dataset.state = text
}

async function trouble(response) {
  if (response?.status === 503) return response.text()
  if (response?.status === 403) return "Open the address that econkit mark printed last."
  return response ? "The server's terminal says why." : "Run econkit mark again."
}

// Saving. The browser keeps an action until the ledger has it, and a new window sends what is left.

const slot = (action) => OUTBOX + [action.window, action.do, action.work, action.question].join(" ")

function actionAt(element, details) {
  const shown = element.closest("[data-seen]").dataset
  const subject = Object.fromEntries(SUBJECT.map((name) => [name, shown[name] ?? ""]))
  const action = { ...subject, ...details, window: WINDOW, count: ++count }
  localStorage.setItem(slot(action), JSON.stringify(action))
  return action
}

function post(action, keepalive = false) {
  const headers = { "X-XSRFToken": document.body.dataset.xsrf }
  const body = JSON.stringify(action)
  return fetch("view", { method: "POST", headers, body, keepalive }).catch(() => null)
}

async function save(action) {
  status("Saving…")
  let response = await post(action)
  while (!(response?.ok || response?.status === 422)) {
    stuck = true
    queue.length = 1
    status("Not saved")
    say(`Your last change is not saved, and this page will keep trying. ${await trouble(response)}`)
    await new Promise((resume) => setTimeout(resume, POLL))
    response = await post(action)
  }
  stuck = false
  if (JSON.parse(localStorage.getItem(slot(action)))?.count === action.count) {
    localStorage.removeItem(slot(action))
  }
  const text = await response.text()
  status(!response.ok ? "Not saved" : drafts.size ? "Saving…" : "Saved")
  if (!response.ok) throw new Error(`Not saved. ${text}`)
  say(text, true)
}

async function saveDrafts() {
  for (const [key, action] of drafts) {
    drafts.delete(key)
    await save(action)
  }
}

function commentChanged(box) {
  const action = actionAt(box, { do: "comment", value: box.value })
  drafts.set(slot(action), action)
  if (!stuck) status("Saving…")
  clearTimeout(timer)
  timer = setTimeout(() => inTurn(saveDrafts, false), PAUSE)
}

async function act(control, details) {
  const { do: verb, item = "", value = "", then } = control.dataset
  const was = $("#marks")?.dataset.was
  const action = actionAt(control, { do: verb, item, value, ...details })
  await saveDrafts()
  await save(action)
  if (["tick", "untick", "set", "type"].includes(verb)) undo.push(was)
  document.activeElement.blur()
  await show(then)
}

// Showing

const here = () => $("#bar").dataset.address ?? location.search
const isTyping = () =>
  drafts.size || $(".item-form") || document.activeElement.matches("input, textarea, #reuse *")

async function show(address = here(), polling = false) {
  const query = new URLSearchParams(address)
  query.delete("token")
  query.set("showing", $("#bar").dataset.reading ?? "")
  if (polling) query.set("state", $("#bar").dataset.state ?? "")
  const response = await fetch(`view?${query}`).catch(() => null)
  if (lost) say("")
  lost = !response?.ok
  if (lost) throw new Error(`The page cannot be brought up to date. ${await trouble(response)}`)
  const fresh = document.createElement("template")
  fresh.innerHTML = await response.text()
  if (response.status === 204 || (polling && isTyping())) return
  for (const region of [...fresh.content.children]) swap(region, polling)
  if (here() !== location.search) history.replaceState(null, "", here())
  $(".item-form input")?.select()
}

function swap(region, polling) {
  const old = $(`#${region.id}`)
  if (region.id === "comment" && (drafts.size || old.contains(document.activeElement))) return
  if (region.id !== "main") return patch(old, region)
  const scrolled = all("#main, #reference, #answer").map((box) => [box.id, box.scrollTop])
  const folds = all("#reference > details")
  all("#reference > details", region).forEach((fold, n) => (fold.open = folds[n]?.open ?? true))
  patch(old, region)
  undo = []
  if (polling) for (const [id, top] of scrolled) $(`#${id}`)?.scrollTo(0, top)
  else {
    for (const box of [window, ...all(".scroll")]) box.scrollTo(0, 0)
    $(".here")?.scrollIntoView()
  }
}

// What has not changed stays as it is, and so is not laid out or scrolled afresh.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return
  const sameFrame =
    old.matches(".marking, #reference, #panel, .scroll") &&
    old.cloneNode().isEqualNode(fresh.cloneNode()) &&
    old.children.length === fresh.children.length
  if (!sameFrame) return old.replaceWith(fresh)
  const replacements = [...fresh.children]
  Array.from(old.children).forEach((child, n) => patch(child, replacements[n]))
}

async function go(address, remember = true) {
  const spot = () => here().replace(/&?(names|whole|item)=[^&]*/g, "")
  const from = spot()
  await saveDrafts()
  document.activeElement.blur() // or Enter would press a button that was clicked earlier
  await show(address)
  say("")
  status("Saved")
  if (remember && from !== spot()) trail.push(from)
}

// Controls

function press(control) {
  const { go: address, back, text, ask } = control.dataset
  if (address) return go(address)
  if (text) return reuse(text)
  if (control.dataset.do) return (!ask || confirm(ask)) && act(control)
  if (back !== undefined) {
    const names = new URLSearchParams(here()).get("names") ?? ""
    return trail.length && go(`${trail.pop()}&names=${names}`, false)
  }
  if (!isField(control)) return control.click()
  control.focus()
  if (control.form) control.select()
  else control.selectionStart = control.value.length
}

async function leaveComment() {
  document.activeElement.blur()
  await saveDrafts()
  await show()
}

function reuse(text) {
  const box = $("#comment textarea")
  const lines = box.value.split("\n")
  // The words that were typed to find the comment give way to it.
  if (box.dataset.sought && text.toLowerCase().includes(box.dataset.sought)) lines.pop()
  const before = lines.join("\n").trim()
  if (!before.includes(text)) box.value = `${before}\n\n${text}`.trim()
  commentChanged(box)
  return leaveComment()
}

function submit(form) {
  form.elements.value.dataset.sent = form.elements.value.value
  form.elements.value.select() // ready to be typed over, if it is refused
  return act(form, Object.fromEntries(new FormData(form)))
}

// Apart from Escape and Enter, a key comes here only if it was pressed before its field was ready.
function keyInField(field, key) {
  if (key === "Escape") {
    if (!field.form) return leaveComment()
    field.form.reset()
    field.blur()
    return command(key)
  }
  if (key === "Enter" && field.form) return submit(field.form)
  if (key === "Tab") field.nextElementSibling?.select?.()
  if (key === "Backspace") document.execCommand("delete")
  if (key === "Enter") document.execCommand("insertText", false, "\n")
  if (key.length === 1) document.execCommand("insertText", false, key)
}

function command(key) {
  const focus = document.activeElement
  if (isField(focus)) return keyInField(focus, key)
  const step = { ArrowDown: 1, ArrowUp: -1 }[key]
  const comments = all("#reuse button:not([hidden])")
  if (comments.includes(focus)) {
    if (step) return comments[comments.indexOf(focus) + step]?.focus()
    if (key === "Enter") return press(focus)
    if (/^\d$/.test(key)) return comments[key - 1] && press(comments[key - 1])
    focus.blur()
  }
  if (step) for (const box of [$("#answer") ?? $("#main"), window]) box.scrollBy(0, 120 * step)
  const name = prefix + (key.length === 1 ? key.toLowerCase() : key)
  prefix = name === "e" ? name : ""
  if (name === "r") return comments[0]?.focus()
  if (name === "u" && undo.length) {
    return save(actionAt($("#marks"), { do: "set", value: undo.pop() })).then(() => show())
  }
  const control = all("[data-key]").find(({ dataset }) => dataset.key.split(" ").includes(name))
  return control && press(control)
}

function isForBrowser({ key, target }) {
  if (isField(target)) return !(key === "Escape" || (key === "Enter" && target.form))
  if (key === "Enter") return target.matches("button:not([data-text]), summary")
  return [" ", "Tab", "Backspace"].includes(key) || (key === "Escape" && $(":popover-open"))
}

addEventListener("keydown", (event) => {
  const { key, target } = event
  const held = event.ctrlKey || event.metaKey || event.altKey
  if ((held && !event.getModifierState("AltGraph")) || event.isComposing) return
  if (target.matches("select") || !/^(.|Enter|Escape|Tab|Backspace|Arrow\w+)$/.test(key)) return
  const behind = !stuck && queue.some((turn) => turn.byHand)
  if (!behind && isForBrowser(event)) return
  event.preventDefault()
  // A key that is held down must not race through the class, or tick and untick.
  if (stuck || (event.repeat && (behind || !key.startsWith("Arrow")))) return
  inTurn(() => command(key))
})

addEventListener("click", (event) => {
  if (event.target.closest(".markup a")) event.preventDefault()
  const control = event.target.closest("[data-go], [data-back], [data-text], button[data-do]")
  if (control && !stuck) inTurn(() => press(control))
})

addEventListener("submit", (event) => {
  event.preventDefault()
  inTurn(() => submit(event.target))
})

addEventListener("change", ({ target }) => {
  if (target.matches("select")) inTurn(() => go(target.value))
  if (target.matches("[data-at-once]") && ![target.dataset.sent, target.defaultValue].includes(target.value)) {
    const action = actionAt(target, { do: "type", value: target.value })
    inTurn(() => save(action).then(() => show()))
  }
})

addEventListener("input", ({ target }) => {
  if (!target.matches("textarea")) return
  commentChanged(target)
  const sought = (target.dataset.sought = target.value.split("\n").at(-1).trim().toLowerCase())
  for (const button of all("#reuse button")) {
    button.hidden = !button.dataset.text.toLowerCase().includes(sought)
  }
})

addEventListener("pagehide", () => drafts.forEach((action) => post(action, true)))
addEventListener("beforeunload", (event) => stuck && event.preventDefault())

const poll = () => queue.length || inTurn(() => saveDrafts().then(() => show(here(), true)), false)
addEventListener("focus", poll)
setInterval(poll, POLL)

inTurn(async () => {
  const left = Object.keys(localStorage).filter((key) => key.startsWith(OUTBOX))
  const actions = left.map((key) => JSON.parse(localStorage.getItem(key)))
  status("Saved")
  for (const action of actions.sort((one, other) => one.count - other.count)) {
    await save(action).catch((error) => say(error.message))
  }
  await show()
})
