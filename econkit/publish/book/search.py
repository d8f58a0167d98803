"""What the search knows of a section: its words, and the terms and questions that it sets out."""

import re

from bs4 import BeautifulSoup
from sphinx import addnodes

UNSEARCHED = "svg, .solution, .aside, .ways"
TERM = re.compile(r"\w[\w' –-]{1,40}")  # a sentence in bold has punctuation, or is longer
SCRIPTS = {
    "msup": str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"),
    "msub": str.maketrans("0123456789ijt", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₜ"),
    "mover": str.maketrans("ˆ˜¯", "\u0302\u0303\u0304"),  # these sit on the letter before them
}


def as_text(heading: str) -> str:
    """A result's title can hold no MathML, so $R^2$ is written there as R²."""
    soup = BeautifulSoup(heading, "html.parser")
    for kind, characters in SCRIPTS.items():
        for script in soup.select(f"{kind} > :last-child"):
            script.string = script.get_text().translate(characters)
    return " ".join(soup.get_text().split())


def searchable(html: str) -> str:
    return " ".join(_spellings(_without(html, f"math, {UNSEARCHED}").get_text(" ")))


def index_of(html: str, anchor: str) -> addnodes.index:
    """A search for a term in bold, or for a question by its number, leads straight to it."""
    soup = _without(html, UNSEARCHED)
    places = {bold.get_text(): anchor for bold in soup.select("strong")}
    places = {term: place for term, place in places.items() if TERM.fullmatch(term)}
    for title in soup.select(".card[id] > h4"):
        assert title.parent
        places[title.get_text().replace(";", ",")] = str(title.parent["id"])
    entries = [
        ("single", spelling, place, "main", None)
        for name, place in places.items()
        for hyphen in "- "
        for spelling in _spellings(re.sub("[-–]", hyphen, name))
    ]
    return addnodes.index(entries=list(dict.fromkeys(entries)))


def _spellings(text: str) -> list[str]:
    """Half of all books write "heteroscedastic"."""
    return sorted({text, text.replace("skedast", "scedast")})


def _without(html: str, selector: str) -> BeautifulSoup:
    soup = BeautifulSoup(html, "html.parser")
    for element in soup.select(selector):
        element.extract()
    return soup
