// Looks up the feedback that verdicts.py worked out, and remembers answers in the browser.

const NOT_A_NUMBER = "Type one number, such as 0.25, -1,5 or 2/3. Work out any formula first."
const UNTRIED = "Answer the question above first. You will learn more if you commit yourself."

/** An answer that cannot be judged. Its message tells the reader what to type. */
class Unclear extends Error {}

/** A number with a decimal point or comma, and perhaps with its thousands set apart. */
function readDecimal(text) {
  const grouped = mark => new RegExp(`^[+-]?[1-9]\\d{0,2}(${mark}\\d{3})+([.,]\\d*)?$`).test(text)
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    const [point, none] = [".", ""].map(mark => text.replace(",", mark))
    throw new Unclear(`That could be ${point} or ${none}. Type the one that you mean.`)
  }
  const simple = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i
  const thousands = !simple.test(text) && [" ", "'", ",", "."].find(mark => grouped(`[${mark}]`))
  if (thousands && text.split(thousands).slice(1).every(group => /^\d{3}(\D|$)/.test(group)))
    text = text.replaceAll(thousands, "")
  if (!simple.test(text)) throw new Unclear(NOT_A_NUMBER)
  return Number(text.replace(",", "."))
}

function readNumber(typed) {
  // NFKC turns ½ into 1⁄2, so a whole number before it has to be kept apart.
  const text = typed.replace(/(\d)(?=\p{No})/gu, "$1?").normalize("NFKC").trim()
    .replace(/[−–—‐]/g, "-").replace(/[⁄÷]/g, "/").replace("’", "'")
    .replace(/\s*([-+/%])\s*/g, "$1")
  const parts = text.replace(/%$/, "").split("/")
  const [top, bottom = 1] = parts.map(readDecimal)
  const number = top / bottom
  if (parts.length > 2 || !Number.isFinite(number)) throw new Unclear(NOT_A_NUMBER)
  if (!text.endsWith("%")) return number
  throw new Unclear(
    `Leave out the % sign. Type ${+number.toPrecision(12)} if the question asks for a ` +
      `percentage, and ${+(number / 100).toPrecision(12)} if it asks for a share or a probability.`,
  )
}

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
    withStorage(storage => storage.setItem(key, field.value))
    tried(true)
    clear.hidden = false
  }

  form.addEventListener("submit", event => (event.preventDefault(), judge()))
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
