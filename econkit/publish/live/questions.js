// Looks up the feedback that verdicts.py worked out, and remembers answers in the browser.

import { NOT_A_NUMBER, Unclear, readNumber } from "./numbers.js"

const UNTRIED = "Answer the question above first. You will learn more if you commit yourself."

function lookUp({ edges, pieces, said }, answer) {
  if (!answer.trim()) throw new Unclear(edges ? NOT_A_NUMBER : "Choose one of the options.")
  if (!edges) return said[answer]
  const number = readNumber(answer)
  const below = edges.filter(edge => edge < number).length
  return said[pieces[2 * below + (edges[below] === number)]]
}

/** A browser may refuse storage, and then answers last only until the page is closed. */
function withStorage(work) {
  try {
    return work(localStorage)
  } catch {}
}

const keyPrefix = ({ dataset }) => `econkit ${JSON.stringify(dataset.course)} `

/** Keep back what is in a question's fold. Gives a function that says whether it has been tried. */
function guardAnswer(label) {
  const folds = [...document.querySelectorAll("details[data-answers]")]
  const fold = folds.find(fold => fold.dataset.answers === label)
  if (!fold) return () => {}
  const guard = Object.assign(document.createElement("div"), { className: "econkit-guard" })
  const reveal = Object.assign(document.createElement("button"), { textContent: "Show it anyway" })
  const tried = yes => fold.classList.toggle("econkit-untried", !yes)
  reveal.onclick = () => (tried(true), fold.querySelector("summary").focus())
  guard.append(Object.assign(document.createElement("p"), { textContent: UNTRIED }), reveal)
  fold.append(guard)
  return tried
}

function pose(form) {
  const verdicts = JSON.parse(form.dataset.verdicts)
  const [check, clear] = form.querySelectorAll(".econkit-answer button")
  const verdict = form.querySelector(".econkit-verdict")
  const field = form.elements.answer
  const key = keyPrefix(form) + form.dataset.label
  const tried = guardAnswer(form.dataset.label)

  function judge() {
    try {
      verdict.innerHTML = lookUp(verdicts, field.value)
    } catch (error) {
      if (!(error instanceof Unclear)) throw error
      verdict.textContent = error.message
      return
    }
    if (verdicts.edges && /[^\d\s.,+−–-]|\d\s*[+−–-]/.test(field.value)) // show what was worked out
      verdict.prepend(`That comes to ${+readNumber(field.value).toPrecision(6)}.`)
    withStorage(storage => storage.setItem(key, field.value))
    tried(true)
    clear.hidden = false
  }

  form.addEventListener("submit", event => {
    event.preventDefault()
    judge()
    verdict.scrollIntoView({ block: "nearest" })
  })
  form.addEventListener("input", () => verdict.replaceChildren())
  form.addEventListener("reset", () => {
    withStorage(storage => storage.removeItem(key))
    verdict.replaceChildren()
    tried(false)
    if (document.activeElement === clear) check.focus()
    clear.hidden = true
  })
  check.disabled = false
  tried(false)
  field.value = withStorage(storage => storage.getItem(key)) ?? ""
  if (field.value) judge()
}

function offerToForget(note) {
  const status = note.querySelector("span")
  status.textContent = withStorage(storage => (storage.removeItem("econkit"), true))
    ? "Your answers are kept in this browser, and sent nowhere."
    : "This browser allows no storage, so your answers last until you leave the page."
  note.querySelector("button").onclick = () => {
    if (!confirm("Clear your answers on every page of this course?")) return
    withStorage(storage => {
      const ours = Object.keys(storage).filter(key => key.startsWith(keyPrefix(note)))
      ours.forEach(key => storage.removeItem(key))
    })
    document.querySelectorAll(".econkit-question").forEach(form => form.reset())
    status.textContent = "Your answers have been cleared."
  }
  note.hidden = false
}

document.querySelectorAll(".econkit-question").forEach(pose)
document.querySelectorAll(".econkit-memory").forEach(offerToForget)
