// Reads a number, or a little arithmetic, as people type it.

export const NOT_A_NUMBER = "Type one number, such as 0.25 or -1,5, or arithmetic, such as 3/8, 0.54*4 or sqrt(2)/2."
const NO_VALUE = "That has no value. Look for a division by zero, or a root or log of a negative number."
const UNPAIRED = "The brackets do not pair up. Each ( needs a )."
const UNITS = "Type the number alone, in the units that the question asks for."
const TWO_READINGS = "That can be read in two ways. Put * between the factors, and brackets round a divisor or a power."
const FUNCTIONS = new Map([["sqrt", Math.sqrt], ["exp", Math.exp], ["log", Math.log], ["ln", Math.log]])
const CONSTANTS = new Map([["e", Math.E], ["pi", Math.PI], ["π", Math.PI]])
const TOKEN = /[\d.,](?:[\d.,' ]*[\d.,])?(?:e[+-]?\d+)?|[a-z]+|\S/g
// Factors that touch, as in 100(e^2 - 1). With a space, 0.54 (0.05) may be an estimate and its error.
const TOUCHING = /([\d)])(?=[(√π]|sqrt|exp|ln|log|pi|e\^)/g
const UNWRITTEN_TIMES = "\u2062"

/** An answer that cannot be judged. Its message tells the reader what to type. */
export class Unclear extends Error {}

/** A number with a decimal point or comma, and perhaps with its thousands set apart. */
function readDecimal(text) {
  const grouped = mark => new RegExp(`^[1-9]\\d{0,2}(${mark}\\d{3})+([.,]\\d*)?$`).test(text)
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) {
    const [point, none] = [".", ""].map(mark => text.replace(",", mark))
    throw new Unclear(`That could be ${point} or ${none}. Type the one that you mean.`)
  }
  const simple = /^(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i
  const thousands = !simple.test(text) && [" ", "'", ",", "."].find(mark => grouped(`[${mark}]`))
  if (thousands && text.split(thousands).slice(1).every(group => /^\d{3}(\D|$)/.test(group)))
    text = text.replaceAll(thousands, "")
  if (!simple.test(text)) throw new Unclear(NOT_A_NUMBER)
  return Number(text.replace(",", "."))
}

/** Each rule reads one level of precedence, so that -2^2 is -4 and 2^3^2 is 512, as on paper. */
function calculate(tokens) {
  const take = (...wanted) => wanted.includes(tokens[0]) && tokens.shift()
  /** People disagree about 1/2(3) and e^2(3). */
  function alone(value) {
    if (tokens[0] === UNWRITTEN_TIMES) throw new Unclear(TWO_READINGS)
    return value
  }
  function sum() {
    let value = product()
    for (let sign; (sign = take("+", "-")); ) value += sign === "+" ? product() : -product()
    return value
  }
  function product() {
    let value = signed()
    for (let sign; (sign = take("*", "/", UNWRITTEN_TIMES)); )
      value = sign === "/" ? value / alone(signed()) : value * signed()
    return value
  }
  function signed() {
    return take("+", "-") === "-" ? -power() : power()
  }
  function power() {
    const base = atom()
    return take("^") ? base ** alone(signed()) : base
  }
  function atom() {
    const token = tokens.shift() ?? ""
    if (token === "√") return Math.sqrt(atom())
    if (FUNCTIONS.has(token) && tokens[0] === "(") return FUNCTIONS.get(token)(atom())
    if (token !== "(") return CONSTANTS.get(token) ?? readDecimal(token)
    const inside = sum()
    if (!take(")")) throw new Unclear(NOT_A_NUMBER)
    return inside
  }
  const value = sum()
  if (tokens.length) throw new Unclear(NOT_A_NUMBER)
  return value
}

export function readNumber(typed) {
  // NFKC turns ² into 2 and ½ into 1⁄2, so brackets first keep them apart from their neighbours.
  const text = typed.replace(/(⁻?[⁰¹²³⁴-⁹]+)|\p{No}/gu, (all, raised) => `${raised ? "^" : " "}(${all})`)
    .normalize("NFKC").toLowerCase().trim()
    .replace(/[−–—‐]/g, "-").replace(/[⁄÷]/g, "/").replaceAll("’", "'")
    .replaceAll("**", "^").replaceAll("×", "*").replace(/\s*([-+])\s*/g, "$1")
    .replace(/([\d)])\s*x/g, "$1*").replace(/^[=≈]|\p{Sc}/gu, "").replace(/per ?cent$/, "%")
  if (text.split("(").length !== text.split(")").length) throw new Unclear(UNPAIRED)
  if (/[\d)] *(?!pi$)[a-z]{2}[a-z .]*$/.test(text)) throw new Unclear(UNITS)
  const sum = text.replace(/%$/, "").replace(TOUCHING, `$1${UNWRITTEN_TIMES}`)
  const number = calculate(sum.match(TOKEN) ?? [])
  if (!Number.isFinite(number)) throw new Unclear(NO_VALUE)
  if (!text.endsWith("%")) return number
  throw new Unclear(
    `Leave out the % sign. Type ${+number.toPrecision(12)} if the question asks for a ` +
      `percentage, and ${+(number / 100).toPrecision(12)} if it asks for a share or a probability.`,
  )
}
