// Joins `play` to a page's own inputs, and to the files of frames that frames.py wrote.
// Here a setting is the sample's number, then each control's place among its stops.

import { play } from "../../widgets/screen.js"

const FRAMES = new URL("../frames/", document.currentScript.src)
const FILES_HELD = 24 // for each explorer
const LOADING = "This setting has not loaded. Check your connection, then move a control."

// Each file is a script that calls this with its frames, as zipped JSON in base 64.
globalThis.econkitFrames = text => (document.currentScript.packed = text)

async function fetchFrames(src) {
  const script = Object.assign(document.createElement("script"), { src })
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(script, { onload, onerror }))
  }).finally(() => script.remove())
  const letters = atob(script.packed)
  const bytes = new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place))
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))
  const frames = await new Response(text).json()
  return new Map(frames.map(frame => [frame.setting.join(), frame]))
}

/** A slider jumps to a finger as it lands. If the finger then scrolls the page, put it back. */
function ignoreScrolling(slider) {
  let before
  slider.addEventListener("pointerdown", () => (before = slider.value))
  slider.addEventListener("pointercancel", () => {
    slider.value = before
    slider.dispatchEvent(new Event("input"))
  })
}

function enliven(box) {
  const { folder, tile, samples } = JSON.parse(box.dataset.reel)
  const inputs = [...box.querySelectorAll("input, select")]
  const resample = box.querySelector("[name=resample]")
  const files = new Map()
  let sample = 0

  const setting = (seed = sample) => [seed, ...inputs.map(input => +input.value)]
  const nameOf = setting => setting.map((place, axis) => Math.floor(place / tile[axis])).join("-")
  const atHand = setting => files.get(nameOf(setting))?.frames?.get(setting.join())

  async function frameAt(setting) {
    const name = nameOf(setting)
    const file = files.get(name) ?? { coming: fetchFrames(new URL(`${folder}/${name}.js`, FRAMES)) }
    files.delete(name)
    files.set(name, file)
    if (files.size > FILES_HELD) files.delete(files.keys().next().value)
    file.frames = await file.coming.catch(error => {
      files.delete(name)
      throw error
    })
    if (box.ariaBusy === "true" && atHand(wanted)) show()
    return file.frames.get(setting.join())
  }
  const prepare = setting => frameAt(setting).catch(() => {})

  const player = play(box.querySelector(".econkit-screen"), {
    ranges: inputs.map(input => ({ min: 0, max: +(input.max ?? input.length - 1), step: 1 })),
    load: settings => Promise.all(settings.map(frameAt)),
    excuse: late => (late ? LOADING : ""),
  })
  let wanted = setting()
  box.querySelector(".econkit-picture").ariaLabel = box.querySelector(".econkit-caption").textContent
  const opening = {
    setting: wanted,
    marks: [...box.querySelectorAll(".marks")].map(panel => panel.innerHTML),
    caption: box.querySelector(".econkit-caption p").innerHTML,
  }

  /** Until the right frame has come, the stylesheet hides the one that is there. */
  function show() {
    wanted = setting()
    const frame = atHand(wanted) ?? (wanted.join() === opening.setting.join() && opening)
    box.setAttribute("aria-busy", !frame)
    frame ? player.keep(frame) : prepare(wanted)
    player.go(wanted)
  }

  for (const input of inputs) {
    input.disabled = false
    input.addEventListener("input", show)
    if (!input.dataset.shown) continue
    const shown = JSON.parse(input.dataset.shown)
    const readOut = () => {
      input.parentNode.querySelector("b").textContent = shown[input.value]
      input.setAttribute("aria-valuetext", shown[input.value])
    }
    input.addEventListener("input", readOut)
    readOut()
    ignoreScrolling(input)
  }
  if (resample) {
    const count = () => (resample.textContent = `New sample (${sample + 1} of ${samples})`)
    const prepareNext = () => prepare(setting((sample + 1) % samples))
    resample.addEventListener("click", () => {
      sample = (sample + 1) % samples
      count(), show(), prepareNext()
    })
    for (const type of ["pointerenter", "focus"]) resample.addEventListener(type, prepareNext)
    count()
  }

  // One file comes when the explorer is in sight, and its neighbours when a hand is near.
  const watcher = new IntersectionObserver(sightings => {
    if (!sightings.some(sighting => sighting.isIntersecting)) return
    watcher.disconnect()
    prepare(wanted)
  })
  watcher.observe(box)
  const controls = box.querySelector(".econkit-inputs")
  for (const type of ["pointerenter", "focusin"])
    controls.addEventListener(type, show, { once: true })
  box.classList.add("econkit-ready")
}

document.querySelectorAll(".econkit-live").forEach(enliven)
