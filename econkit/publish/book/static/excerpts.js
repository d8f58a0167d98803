// Sphinx cuts a search's excerpts from a page's bare text, in which σ² reads σ2 and a fraction
// loses its bar. These keep the formulas, and give away no solution.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return // it is only on the page of results
  const FORMULA = "\ufffc" // stands for one formula while the text is cut
  const UNSHOWN = "svg, script, style, noscript, button, .headerlink, .solution, .aside, .ways"
  const BEFORE = 100, LENGTH = 220 // characters

  const { query, _performSearch } = Search
  Search.query = words => query(words.replace(/scedast/gi, "skedast")) // as search.py spells it
  // A page is not listed as a whole if a place in it is listed.
  Search._performSearch = (...terms) => {
    const results = _performSearch(...terms)
    const placed = new Set(results.filter(([, , anchor]) => anchor).map(([page]) => page))
    return results.filter(([page, , anchor]) => anchor || !placed.has(page))
  }

  Search.makeSearchSummary = (html, words, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html")
    const target = page.getElementById(anchor.slice(1)) ?? page.querySelector("article")
    const place = target.matches("strong") ? target.parentNode : target
    place.querySelectorAll(UNSHOWN).forEach(element => element.remove())
    place.querySelectorAll("td, th, br, div").forEach(element => element.after(" "))
    // What had a line to itself gets a full stop, or two equations would read as one.
    for (const line of place.querySelectorAll("h1, h2, h3, h4, .equation > span"))
      line.append(/[.,;:?]\s*$/.test(line.textContent) ? " " : ". ")
    const formulas = [...place.querySelectorAll("math")]
    formulas.forEach(formula => formula.replaceWith(FORMULA))

    const text = place.textContent.replace(/\s+/g, " ").trim()
    const found = [...words].map(word => text.toLowerCase().indexOf(word)).find(at => at >= 0) ?? 0
    // The cuts fall at spaces, so that no word or formula is halved.
    const start = text.lastIndexOf(" ", found - BEFORE) + 1
    const end = `${text} `.indexOf(" ", Math.min(start + LENGTH, text.length))
    const excerpt = `${start ? "… " : ""}${text.slice(start, end)}${end < text.length ? " …" : ""}`

    const shown = formulas.slice(text.slice(0, start).split(FORMULA).length - 1)
    const summary = Object.assign(document.createElement("p"), { className: "context" })
    const pieces = excerpt.split(FORMULA)
    summary.append(...pieces.flatMap((piece, at) => (at ? [shown[at - 1], piece] : [piece])))
    summary.querySelectorAll("math").forEach(formula => formula.removeAttribute("displaystyle"))
    summary.querySelectorAll("math *").forEach(symbol => symbol.classList.add("nohighlight"))
    return summary
  }
}, { capture: true }) // ahead of the listener with which Sphinx starts the search
