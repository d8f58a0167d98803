// Holds an explorer's frames, and shows the one for the controls' values. Python draws them all.
//
// A setting is an array: the seed, then each slider's value or menu's index.
// A frame is {setting, marks: [the SVG of each panel], caption: HTML}.

const HELD = 300 // frames; those least recently shown make room
const REACH = 8 // frames to look ahead along the control in the hand, and twice that in a drag
const BATCH = 4 // settings in one request
const REQUESTS = 4 // under way at once, besides those for a frame that is needed now
const DRAG = 120 // ms between moves, below which the hand is dragging
const PATIENCE = 1500 // ms, after which a missing frame is explained

const keyOf = setting => setting.map(number => +number.toFixed(12)).join()
const afterPaint = work => requestAnimationFrame(() => setTimeout(work, 10))

/**
 * Bring to life the HTML of `Film.html()`, which is already in `root`. This needs no kernel.
 *
 * ranges: {min, max, step} for each control.
 * load(settings, needed): a promise of frames, for at least the first of the settings. `needed`
 *   says that the reader is waiting for it.
 * excuse(late): what to tell the reader, if anything. `late` says that a frame has failed to come.
 */
export function play(root, { ranges, load, excuse }) {
  const part = name => root.querySelector(`.econkit-${name}`)
  const [picture, caption, notice] = ["picture", "caption", "notice"].map(part)
  const panels = root.querySelectorAll(".marks")
  const frames = new Map()
  const requests = new Set()
  // The control that moved last, which way, when, and in a drag how many steps go to a frame.
  let hand = { control: 0, direction: 0, time: -Infinity, stride: 0 }
  let wanted, shown, ahead, pause, worry

  const held = setting => frames.get(keyOf(setting))
  const missing = setting =>
    !held(setting) && ![...requests].some(keys => keys.includes(keyOf(setting)))

  function keep(frame) {
    frames.delete(keyOf(frame.setting))
    frames.set(keyOf(frame.setting), frame)
    if (frames.size > HELD) frames.delete(frames.keys().next().value)
  }

  /** The setting that is some steps along one control, in a list: empty if that is off its end. */
  function neighbour(control, steps, stride = 1) {
    const { min, max, step } = ranges[control]
    const place = Math.round((wanted[control + 1] - min) / step / stride) + steps
    const value = min + place * stride * step
    return value < min || value > max + step / 2 ? [] : [wanted.with(control + 1, value)]
  }

  /** The settings that the hand may reach next, the likeliest first. */
  function nearby() {
    const { control, direction, stride } = hand
    const along = far => (direction ? neighbour(control, direction * far, stride || 1) : [])
    const onward = Array.from({ length: stride ? 2 * REACH : REACH }, (_, far) => along(far + 1))
    const beside = ranges.flatMap((_, other) => [neighbour(other, 1), neighbour(other, -1)])
    const settings = (stride ? onward : [along(1), along(-1), ...onward, ...beside]).flat()
    return [...new Map(settings.map(setting => [keyOf(setting), setting])).values()]
  }

  /** A quick drag passes more settings than can be drawn. The last one held stands in for them. */
  function lastPassed() {
    for (let back = 1; back < 4 * REACH * hand.stride; back++) {
      const [frame] = neighbour(hand.control, -hand.direction * back).map(held)
      if (frame) return frame
    }
  }

  function explain(late) {
    const words = excuse(late)
    if (notice.textContent !== words) notice.textContent = words
    root.classList.toggle("econkit-stalled", Boolean(words))
  }

  function show(standIn) {
    if (held(wanted)) {
      clearTimeout(worry)
      explain(false)
    }
    const frame = held(wanted) ?? lastPassed() ?? standIn
    if (!frame || frame === shown) return
    keep((shown = frame))
    panels.forEach((panel, place) => (panel.innerHTML = frame.marks[place]))
    caption.innerHTML = `<p>${frame.caption}</p>`
    picture.setAttribute("aria-label", caption.textContent)
  }

  async function request(settings, needed = false) {
    const keys = Object.assign(settings.map(keyOf), { needed })
    requests.add(keys)
    const answer = await load(settings, needed).catch(() => [])
    requests.delete(keys)
    answer.forEach(keep)
    // The hand may have moved on from a frame that it needed, but that is nearer than the last.
    show(needed ? answer[0] : undefined)
    // After a failure, nothing more is asked until the hand moves.
    if (answer.length) afterPaint(ask)
  }

  /** Ask for the frame that is needed now, and when it has come, for a few at a time near it. */
  function ask() {
    if (!hand.stride && !held(wanted)) {
      // It gets a request of its own, even if it is among those that are waiting to be drawn ahead.
      const asked = [...requests].some(keys => keys.needed && keys[0] === keyOf(wanted))
      if (!asked && requests.size < REQUESTS + 3) request([wanted], true)
      return
    }
    // In a drag, the farthest frames can wait until there are enough of them to fill a request.
    const due = hand.stride ? ahead.slice(0, 2 * REACH - BATCH + 1) : ahead
    while (requests.size < REQUESTS && due.some(missing))
      request(ahead.filter(missing).slice(0, BATCH))
  }

  function follow(setting) {
    const control = ranges.findIndex((_, other) => setting[other + 1] !== wanted[other + 1])
    if (control < 0) return (hand.stride = 0)
    const steps = (setting[control + 1] - wanted[control + 1]) / ranges[control].step
    const time = performance.now()
    const gap = time - hand.time
    // Aim at one frame for each move. Powers of two reuse each other's frames as the pace changes.
    const pace = 2 ** Math.max(Math.floor(Math.log2(Math.abs(steps) + 0.5)), 0)
    const dragging = gap < DRAG && control === hand.control
    hand = { control, direction: Math.sign(steps), time, gap, stride: dragging ? pace : 0 }
  }

  /** Show the frame for this setting, at once if it is held. */
  function go(setting) {
    if (wanted) follow(setting)
    wanted = setting
    ahead = nearby()
    clearTimeout(pause)
    // When the next move is overdue, the drag is over, and the exact frame is needed.
    if (hand.stride) pause = setTimeout(go, 30 + 2 * hand.gap, setting)
    clearTimeout(worry)
    worry = setTimeout(() => {
      explain(true)
      requests.clear() // they may have been lost, so the next move asks again
    }, PATIENCE)
    show()
    held(wanted) && !hand.stride ? afterPaint(ask) : ask()
  }

  const enlarge = root.querySelector("[name=fullscreen]")
  enlarge.hidden = !document.fullscreenEnabled
  enlarge.onclick = () => {
    if (document.fullscreenElement) document.exitFullscreen()
    else root.closest(".econkit").requestFullscreen()
  }
  return { go, keep }
}

// The rest joins `play` to a notebook's ipywidgets and kernel.

const REST = 300 // ms without a move, after which the notebook's saved picture is renewed
const LULL = 60 // ms without a move, after which the kernel is told the controls' values
const STOPPED = "The kernel has restarted or stopped. Run this cell again to use the controls."
const SILENT = "Waiting for the kernel. If no other cell is running, run this cell again."

/** Keys belong to the control, except those that save, run the cell or leave it. */
function guardKeys(box, signal) {
  const ours = ({ ctrlKey, metaKey, shiftKey, key }) =>
    !(ctrlKey || metaKey || key === "Escape" || (shiftKey && key === "Enter"))
  // Notebook 7 sees a key before the box does, but leaves alone an element that is marked.
  const tell = event =>
    box.contains(event.target) &&
    event.target.toggleAttribute("data-lm-suppress-shortcuts", ours(event))
  addEventListener("keydown", tell, { capture: true, signal })
  box.addEventListener("keydown", event => ours(event) && event.stopPropagation())
}

/** The number in "−0.5", "2,5" or "1,000", or NaN. ipywidgets alone would read NaN, 2 and 1. */
function numberIn(text) {
  const plain = text.replace(/[\s%]/g, "").replace("−", "-")
  const thousands = /^-?[1-9]\d{0,2}(,\d{3})+$/.test(plain)
  return Number(plain.replaceAll(",", thousands ? "" : ".") || NaN)
}

/** What is typed in a slider's readout replaces its number, on Enter or on leaving it. */
function mendReadout(readout) {
  let edited = false
  const select = () => getSelection().selectAllChildren(readout)
  for (const type of ["focus", "click"]) readout.addEventListener(type, select)
  readout.addEventListener("input", () => (edited = true))
  // This comes before ipywidgets reads the text, which it does only on Enter.
  readout.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return
    readout.textContent = numberIn(readout.textContent)
    edited = false
  })
  const enter = { key: "Enter", keyCode: 13, bubbles: true }
  readout.addEventListener("blur", () => {
    if (edited) readout.dispatchEvent(new KeyboardEvent("keydown", enter))
  })
}

/** Give an ipywidgets slider a name for screen readers, and the keys after any click on it. */
function mendSlider(slider) {
  const name = slider.querySelector(".widget-label").textContent
  const readout = slider.querySelector(".widget-readout")
  const handle = slider.querySelector(".slider-container [tabindex]")
  handle.setAttribute("aria-label", name)
  // The value is read out as 0.3, and not as 0.30000000000000004.
  function tidy() {
    const value = keyOf([+handle.getAttribute("aria-valuetext")])
    for (const word of ["aria-valuetext", "aria-valuenow"])
      if (handle.getAttribute(word) !== value) handle.setAttribute(word, value)
  }
  if (handle.hasAttribute("aria-valuetext")) {
    new MutationObserver(tidy).observe(handle, { attributeFilter: ["aria-valuetext"] })
    tidy()
  }
  readout.setAttribute("role", "textbox")
  readout.setAttribute("aria-label", name)
  mendReadout(readout)
  // Otherwise the notebook keeps the focus, and takes the next key for a command such as Cut.
  function grasp(event) {
    if (event.target === readout) return
    event.preventDefault()
    handle.focus({ preventScroll: true })
  }
  slider.addEventListener("mousedown", grasp, true)
}

/**
 * ipywidgets reports each move to the kernel, and the traffic holds up the frame. So the report
 * waits for a lull.
 */
function reportInLulls(controls, signal) {
  const unsent = new Map()
  let timer
  function report() {
    unsent.forEach(send => send())
    unsent.clear()
  }
  for (const control of controls) {
    const send = Object.getPrototypeOf(control).save_changes
    control.save_changes = (...details) => {
      unsent.set(control, () => send.apply(control, details))
      clearTimeout(timer)
      timer = setTimeout(report, LULL)
    }
  }
  // Any key, click or change of focus may be about to run a cell that reads the controls.
  for (const type of ["keydown", "pointerdown", "pointerup", "focusout"])
    addEventListener(type, report, { capture: true, signal })
}

async function render({ model, el }) {
  el.innerHTML = model.get("html")
  el.classList.add("econkit-screen")
  const ids = model.get("control_ids")
  const controls = await Promise.all(ids.map(id => model.widget_manager.get_model(id)))
  const isMenu = control => control.has("index")
  const setting = () => [model.get("seed"), ...controls.map(c => c.get(isMenu(c) ? "index" : "value"))]
  const live = () => controls.every(control => control.comm_live)

  const removal = new AbortController()
  reportInLulls(controls, removal.signal)

  const replies = new Map()
  const player = play(el, {
    ranges: controls.map(control =>
      isMenu(control)
        ? { min: 0, max: control.get("_options_labels").length - 1, step: 1 }
        : control.attributes,
    ),
    load: (settings, needed) =>
      new Promise(resolve => {
        const id = Math.random()
        replies.set(id, resolve)
        model.send(needed ? { id, needed: settings[0] } : { id, ahead: settings })
      }),
    excuse: late => (!live() ? STOPPED : late ? SILENT : ""),
  })

  let unsaved
  function save() {
    if (!unsaved) return
    unsaved = clearTimeout(unsaved)
    if (live()) model.send({ resting: setting() })
  }
  function move() {
    player.go(setting())
    clearTimeout(unsaved)
    unsaved = setTimeout(save, REST)
  }
  function give() {
    player.keep(model.get("given"))
    player.go(setting())
  }

  model.on("msg:custom", ({ id, frames }) => {
    replies.get(id)?.(frames)
    replies.delete(id)
  })
  model.on("change:given", give)
  model.on("change:seed", move)
  for (const control of controls) control.on("change:value change:index comm_live_update", move, el)
  el.querySelector("[name=resample]")?.addEventListener("click", () => {
    model.set("seed", model.get("seed") + 1)
    model.save_changes()
  })
  give()

  // This view and those of the controls join their box only after this function has returned.
  ;(function findBox() {
    const box = el.closest(".econkit")
    const ready = box?.querySelectorAll(".widget-label").length === controls.length
    if (!ready) return removal.signal.aborted || requestAnimationFrame(findBox)
    guardKeys(box, removal.signal)
    box.querySelectorAll(".widget-hslider").forEach(mendSlider)
    // A hand on its way to the Save button, or to Ctrl+S, need not wait for the timer.
    for (const type of ["pointerleave", "focusout"]) box.addEventListener(type, save)
    box.addEventListener("keydown", event => (event.ctrlKey || event.metaKey) && save())
  })()

  return () => {
    removal.abort()
    controls.forEach(control => control.off(null, null, el))
  }
}

export default { render }
