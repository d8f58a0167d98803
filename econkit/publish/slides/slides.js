// Shows one slide at a time, fits it to the screen, and keeps each poll's count of hands.
"use strict"
;(() => {
  const slides = [...document.querySelectorAll(".slide")]
  const menu = document.querySelector("nav select")
  const SWIPE = 60 // pixels
  const SMALLEST = 9 // pixels, for printed output
  let at = 0

  function show() {
    at = Math.max(0, Math.min(slides.length, parseInt(location.hash.slice(1)) || 1) - 1)
    slides.forEach((slide, place) => slide.classList.toggle("current", place === at))
    menu.selectedIndex = at
    slides[at].focus({ preventScroll: true })
    fit()
  }

  function go(place) {
    // Replacing the address leaves the Back button for leaving the slides.
    history.replaceState(counts, "", `#${Math.max(0, Math.min(slides.length - 1, place)) + 1}`)
    show()
  }

  /** Give a style's variable the largest value in a range at which nothing overflows. */
  function largest(body, name, low, high) {
    const boxes = [body, ...body.querySelectorAll(".shown, .equation, .scrolls, pre")]
    const overflows = () =>
      body.scrollHeight > body.clientHeight || boxes.some(box => box.scrollWidth > box.clientWidth)
    for (let round = 0, value = high; round < 8 && low < high; round++, value = (low + high) / 2) {
      body.style.setProperty(name, value)
      overflows() ? (high = value) : (low = value)
    }
    body.style.setProperty(name, low)
    return low
  }

  /** Printed lines break only if they would be too small to read whole, since columns must line up. */
  function keepLinesWhole(printed) {
    printed.style.cssText = "white-space: pre"
    const share = (printed.clientWidth - 2) / printed.scrollWidth // both widths are rounded
    const size = share * parseFloat(getComputedStyle(printed).fontSize)
    const shrinks = printed.scrollWidth > printed.clientWidth && share >= 0.5 && size >= SMALLEST
    printed.style.cssText = shrinks ? `--print: ${size}px` : ""
  }

  function fit() {
    const body = slides[at].querySelector(".body")
    if (body.querySelector(".econkit-live")) return largest(body, "--plot", 8, 40)
    body.style.setProperty("--scale", 1)
    body.style.setProperty("--shown", 1)
    body.querySelectorAll(".shown pre.printed").forEach(keepLinesWhole)
    // A tall table gives up its measures of fit before it gets too small to read.
    body.classList.remove("brief")
    if (body.querySelector(".shown") && largest(body, "--shown", 0.62, 1) < 0.8) {
      body.classList.add("brief")
      largest(body, "--shown", 0.62, 1)
    }
    largest(body, "--scale", 0.6, 1)
  }

  function switchTheme() {
    const { dataset } = document.body
    const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches
    const isDark = dataset.theme === "auto" ? prefersDark : dataset.theme === "dark"
    dataset.theme = isDark ? "light" : "dark"
  }

  const next = () => go(at + 1)
  const previous = () => go(at - 1)
  const KEYS = {
    ArrowRight: next, ArrowDown: next, PageDown: next, " ": next,
    ArrowLeft: previous, ArrowUp: previous, PageUp: previous,
    Home: () => go(0),
    End: () => go(slides.length - 1),
    Escape: () => slides[at].focus(),
    d: switchTheme,
    f: () => document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.(),
    t: () => slides[at].querySelector(".try")?.toggleAttribute("open"),
  }

  /** A control keeps the keys that work it. A clicker's Page Up and Page Down always turn. */
  function belongsToControl({ target, key }) {
    if (key.startsWith("Page") || key === "Escape") return false
    if (target.matches("[type=range]")) return /^(Arrow|Home|End)/.test(key)
    return target.matches("select") || (key === " " && target.matches("button, summary"))
  }

  addEventListener("keydown", event => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key
    const action = key === " " && event.shiftKey ? previous : KEYS[key]
    if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return
    event.preventDefault()
    action()
  })
  addEventListener("click", ({ target, detail }) => {
    KEYS[target.dataset.key]?.()
    // After a click of the mouse, the space bar still turns the slide.
    if (detail && target.matches("button, summary")) slides[at].focus({ preventScroll: true })
  })
  menu.addEventListener("change", () => go(menu.selectedIndex))

  let start = null
  addEventListener("touchstart", ({ touches, target }) => {
    const sideways = target.closest(".equation, .scrolls, pre")
    const isBusy = target.closest("input, select") || sideways?.scrollWidth > sideways?.clientWidth
    start = touches.length === 1 && !isBusy && visualViewport.scale <= 1 ? touches[0] : null
  })
  addEventListener("touchend", ({ changedTouches: [end] }) => {
    if (!start) return
    const across = end.clientX - start.clientX
    if (Math.abs(across) > Math.max(SWIPE, 2 * Math.abs(end.clientY - start.clientY)))
      across < 0 ? next() : previous()
  })

  // The counts are kept with this tab's history, so they survive a reload and reach no other class.
  const counts = history.state ?? {}
  for (const poll of document.querySelectorAll(".poll .options")) {
    const fields = [...poll.querySelectorAll("input")]
    const label = poll.dataset.poll
    const tally = () => {
      const hands = (counts[label] = fields.map(field => Math.max(0, parseInt(field.value) || 0)))
      const total = hands.reduce((a, b) => a + b, 0)
      history.replaceState(counts, "")
      for (const list of document.querySelectorAll(`[data-poll="${CSS.escape(label)}"]`))
        [...list.children].forEach((option, place) => {
          const share = total && `${Math.round((100 * hands[place]) / total)}%`
          option.style.setProperty("--share", share || "0%")
          option.querySelector("output")?.replaceChildren(share || "")
        })
    }
    fields.forEach((field, place) => (field.value = counts[label]?.[place] || ""))
    poll.addEventListener("input", tally)
    poll.addEventListener("click", ({ target }) => {
      if (!target.dataset.add) return
      const field = target.parentNode.querySelector("input")
      field.value = Math.max(0, (parseInt(field.value) || 0) + +target.dataset.add)
      tally()
    })
    tally()
  }

  // A longer caption takes its room from the plot.
  const captions = new ResizeObserver(() => requestAnimationFrame(fit))
  document.querySelectorAll(".econkit-caption").forEach(caption => captions.observe(caption))
  addEventListener("hashchange", () => (history.replaceState(counts, ""), show()))
  for (const type of ["resize", "load"]) addEventListener(type, fit)
  document.fonts.addEventListener("loadingdone", fit)
  show()
})()
